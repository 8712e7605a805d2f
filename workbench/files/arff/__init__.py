"""WEKA's ARFF."""
