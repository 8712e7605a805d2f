"""Whole jobs, each returning a plain record."""
