"""Numerical building blocks that several schemes share."""
