"""The meanings that users give to their own ops.

`loading` finds them, in MLIR (`reading`) and in Python (`plugins`), and makes a `Library`.
`binding` fits that to one pair, for the prover.
"""
