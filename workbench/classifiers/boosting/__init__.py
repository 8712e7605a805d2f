"""Gradient boosting: LightGBM grows the trees, and `wb` stores and runs them."""
