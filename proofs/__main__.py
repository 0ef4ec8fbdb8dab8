import sys

from _mlir_refine import main

sys.exit(main())
