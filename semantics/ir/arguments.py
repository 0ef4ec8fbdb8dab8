"""The attributes that restrict an argument."""

NOUNDEF = "llvm.noundef"
UNIFORM = "refine.uniform"
CONSTANT = "refine.constant"
