"""The `arith` dialect, and the `index` and `llvm` ops that mean the same."""
