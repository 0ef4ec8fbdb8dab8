"""Variants of a test function, a few edits away from it, and what the passes make of them.

`draft` is the function in a form that can be edited, `edits` lists what can be done to it,
`schedule` picks the variants to try, and `trials` takes them through mlir-opt in batches.
"""
