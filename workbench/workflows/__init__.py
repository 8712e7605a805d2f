"""A module for each command: it reads the data, does the job, and returns a record."""
