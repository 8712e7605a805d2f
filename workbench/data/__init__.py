"""A table in memory, and the views of it that schemes learn from."""
