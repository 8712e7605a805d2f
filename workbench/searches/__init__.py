"""Which subsets to try."""
