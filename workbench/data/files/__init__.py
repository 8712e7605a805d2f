"""ARFF and CSV, in and out."""
