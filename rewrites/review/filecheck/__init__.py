"""CHECK lines, read as data."""
