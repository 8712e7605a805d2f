"""What an attribute, or a subset of attributes, is worth."""
