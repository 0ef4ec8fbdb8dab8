"""Worker processes that can be killed: solvers and MLIR's parser hang, crash and eat memory."""
