"""What changes the rows or the columns before a classifier sees them."""
