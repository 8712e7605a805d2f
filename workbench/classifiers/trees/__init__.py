"""Decision and regression trees: one flat form, one predictor and one printer, and the ways to grow them."""
