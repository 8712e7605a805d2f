"""What can be learnt about a table from fitted models."""
