"""Tables in memory and in files, and the views of them that schemes learn from."""
