"""The `math` dialect, and the `llvm` intrinsics that mean the same."""
