"""The sample data sets, installed as `workbench.datasets`."""
