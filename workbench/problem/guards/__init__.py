"""What would flatter a score. Each guard looks at the table once, before any scheme runs, and returns a finding."""
