"""Which shard checks what."""

import zlib
from pathlib import Path

from proofs.result import Missing
from rewrites.claim import Claim


def in_shard(item: Claim | Missing, shard: tuple[int, int]) -> bool:
    """By name rather than position, so that a new test moves no other out of its baseline."""
    number, total = shard
    key = ascii((Path(item.location.file).name, item.pass_flags, item.name))
    return zlib.crc32((key + item.source_hash).encode()) % total == number - 1
