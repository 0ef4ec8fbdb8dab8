"""How large an input may be. Each limit is far above real use."""

MAX_FILE_BYTES = 16 * 2**20  # also bounds a chunk once its aliases are written out
MAX_NESTING = 100  # brackets of any kind; MLIR's parser recurses on them
MAX_INTEGER_WIDTH = 16_384
MAX_CONSTANT_ELEMENTS = 2**20  # of a constant that is not a splat
MAX_AGGREGATE_MEMBERS = 2**16  # of an array, nested ones included
MAX_INSTANCES = 100_000
