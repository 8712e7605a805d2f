"""Learners and their fitted models."""
