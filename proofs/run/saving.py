"""Files that a run leaves behind. Each appears whole or not at all."""

import os
import re
import zlib
from collections.abc import Iterable
from pathlib import Path

from proofs.reports.phrases import visible
from proofs.result import Result
from proofs.run.inputs import PackedClaim
from proofs.settings import Settings
from rewrites.claim import Claim
from semantics.readings import Switch
from semantics.tolerance import Tolerance

_LONGEST_STEM = 100


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"cannot make the folder {folder}: {error.strerror}") from error


def write_atomically(path: Path, text: str) -> None:
    data = text.encode(errors="backslashreplace")
    is_descriptor = path.match("/dev/std*") or path.match("/dev/fd/*")
    if is_descriptor or (path.exists() and not path.is_file()):  # these must not be replaced
        with path.open("ab") as device:
            device.write(data)
        return
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def file_stem(origin: Claim | Result, label: str) -> str:
    """A safe name that differs from pair to pair, and not from run to run."""
    words = (Path(origin.location.file).stem, origin.name, label)
    readable = re.sub(r"\W+", "-", "-".join(words), flags=re.ASCII).strip("-")
    identity = ascii((str(origin.location), origin.pass_flags, origin.name, label))
    if isinstance(origin, Result) and origin.variant:
        identity += origin.source_hash
    return f"{readable[:_LONGEST_STEM] or 'pair'}-{zlib.crc32(identity.encode()):08x}"


def write_reproducers(folder: Path, results: Iterable[Result], unroll: int) -> None:
    for result in results:
        if result.counterexample and result.standalone:
            size = result.counterexample.subgroup_size
            header = _header(
                result, result.label, result.switches, (size,) if size else (), result.tolerance
            )
            if unroll != Settings.unroll:
                header += f"// Check it with --unroll {unroll}.\n"
            path = folder / f"{file_stem(result, result.label)}.mlir"
            write_atomically(path, header + result.standalone)
        if result.lit_test:
            write_atomically(folder / f"{file_stem(result, result.label)}.test", result.lit_test)


def write_pairs(folder: Path, claims: Iterable[tuple[PackedClaim, Settings]]) -> None:
    for packed, settings in claims:
        sizes = settings.subgroup_sizes
        sizes = () if sizes == Settings.subgroup_sizes else sizes
        for pair in (pair for pair in packed.pairs if pair.standalone):
            header = _header(packed.claim, pair.label, settings.switches, sizes, settings.tolerance)
            path = folder / f"{file_stem(packed.claim, pair.label)}.mlir"
            write_atomically(path, header + pair.standalone)


def _header(
    origin: Claim | Result,
    label: str,
    switches: frozenset[Switch],
    sizes: tuple[int, ...],
    tolerance: Tolerance | None,
) -> str:
    what = f"{origin.name} of {origin.location}"
    if label:
        what += f", at {label}"
    if origin.pass_flags:
        what += f", before and after {' '.join(origin.pass_flags)}"
    lines = [f"WHY: {visible(what)}", *(f"READING: {switch}" for switch in sorted(switches))]
    if tolerance:
        lines.append(f"TOLERANCE: {tolerance}")
    if sizes:
        lines.append(f"SUBGROUP-SIZE: {', '.join(map(str, sizes))}")
    return "".join(f"// {line}\n" for line in lines)
