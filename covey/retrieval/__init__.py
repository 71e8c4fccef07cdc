"""A query -> ranked Hits."""
