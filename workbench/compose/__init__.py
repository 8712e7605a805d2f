"""Schemes made of schemes, and the saved predictor."""
