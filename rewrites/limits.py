"""How large an input may be. Each limit is far above real use."""

MAX_FILE_BYTES = 16 * 2**20  # also bounds a chunk once its aliases are written out
MAX_NESTING = 100  # brackets of any kind; MLIR's parser recurses on them
MAX_INTEGER_WIDTH = 16_384
MAX_CONSTANT_ELEMENTS = 2**20  # of a constant that is not a splat
MAX_AGGREGATE_MEMBERS = 2**16  # of an array, nested ones included
MAX_INSTANCES = 100_000
MAX_PASS_INSTANCES = 4_096  # of a family in a lit test, each of which goes through the passes
MAX_CALL_DEPTH = 128  # every call is inlined, so a deeper chain costs quadratic time
MAX_AFFINE_OPERATORS = 200  # in one expression
