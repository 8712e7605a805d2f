"""From a table to a learning problem: the class, the predictors, and which rows may test which."""
