"""The small language of WHERE lines and computed constants, such as `width(!A) - width(!B)`.

`syntax` reads and prints it. `types` evaluates what depends only on a family's instance. What
depends on a function's arguments becomes MLIR ops: see `functions` and `lowering`.
"""
