"""The grouping algorithms. A new one is a file here and a line in `selection.METHODS`."""
