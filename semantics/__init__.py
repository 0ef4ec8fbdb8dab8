"""What does this function mean? The IR, values with poison, and the symbolic executor."""
