"""Which shard checks what."""

import zlib
from pathlib import Path

from proofs.result import Missing
from rewrites.claim import Claim


def in_shard(item: Claim | Missing, shard: tuple[int, int]) -> bool:
    """By name rather than position, so that a new test moves no other out of its baseline."""
    key = ascii((Path(item.location.file).name, item.pass_flags, item.name))
    return _falls_to(key + item.source_hash, shard)


def explores(claim: Claim, shard: tuple[int, int]) -> bool:
    """One shard explores all of a file, since its functions share one finding for each cause."""
    return _falls_to(ascii((Path(claim.location.file).name, claim.pass_flags)), shard)


def _falls_to(key: str, shard: tuple[int, int]) -> bool:
    number, total = shard
    return zlib.crc32(key.encode()) % total == number - 1
