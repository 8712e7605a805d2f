"""What each result looks like. These modules load without matplotlib, which only draws what they describe."""
