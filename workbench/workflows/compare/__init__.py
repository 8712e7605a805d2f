"""Many pipelines on many data sets."""
