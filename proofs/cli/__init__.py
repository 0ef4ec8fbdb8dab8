"""The `mlir-refine` command."""

import sys
from collections.abc import Sequence

from proofs.cli.arguments import parse


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    try:
        arguments = parse(words)
        from proofs.cli.commands import execute  # after `--help` has had its chance

        return execute(arguments, words)
    except KeyboardInterrupt:
        return 130
