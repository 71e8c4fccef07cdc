"""Files, folders and standard input, read as Documents. One module a format."""
