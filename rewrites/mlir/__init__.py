"""The one MLIR reader.

A real MLIR (`bundled`, or the user's `tool`) parses, verifies and prints generic form. `syntax`
cuts that into ops, and `module` makes the IR of them, with the lines and names of the user's text.
"""
