"""Attribute selection and classification with WEKA's numbers."""

__version__ = "0.1.0"
