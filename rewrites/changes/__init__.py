"""A function before and after a change, whether a pass made it or a person."""
