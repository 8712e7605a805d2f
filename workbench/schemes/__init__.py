"""Options declared once, the grammar that spells them, and the registry of names."""
