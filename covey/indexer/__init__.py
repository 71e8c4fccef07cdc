"""Documents -> an index, kept up to date with its sources."""
