"""Folds, metrics and significance, for anything that can be fitted."""
