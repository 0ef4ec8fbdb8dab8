"""The `llvm` ops and intrinsics that have no twin in `arith`, `math`, `cf` or `ub`."""
