"""What each command reads. This side only names the work: MLIR is imported in the workers."""

import os
import pickle
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

import rewrites
from rewrites.claim import BadInput, Claim, Listing, Pair
from rewrites.limits import MAX_FILE_BYTES
from semantics.ir import Location

StrPath: TypeAlias = str | os.PathLike[str]

CATALOG = Path(rewrites.__file__).with_name("catalog")
STDIN = "<stdin>"
_PASSES = "rewrites.passes"
_SHORTEST_LAUNCH = 2.0  # seconds; a brief --timeout must still let mlir-opt start


@dataclass(frozen=True)
class PackedPair:
    """A pair on its way from a reader to a prover. Unpickling it in between would be waste."""

    label: str
    source_listing: Listing | None
    target_listing: Listing | None
    standalone: str
    pickled: bytes


@dataclass(frozen=True)
class PackedClaim:
    claim: Claim  # without its pairs
    pairs: tuple[PackedPair, ...]


@dataclass(frozen=True)
class Reading:
    """A call that yields claims, by name."""

    file: str
    module: str
    function: str
    arguments: tuple[object, ...]
    mlir_opt: str | None = None

    @property
    def runs_passes(self) -> bool:
        return self.module == _PASSES

    def __call__(self) -> Iterator[PackedClaim | BadInput]:
        for found in getattr(import_module(self.module), self.function)(*self.arguments):
            if isinstance(found, Claim):
                found = PackedClaim(replace(found, pairs=()), tuple(map(_pack, found.pairs)))
            yield found


Input: TypeAlias = Reading | BadInput


def _pack(pair: Pair) -> PackedPair:
    pickled = pickle.dumps(Pair(pair.source, pair.target, pair.label))
    return PackedPair(
        pair.label, pair.source_listing, pair.target_listing, pair.standalone, pickled
    )


def of_text(text: str, file: str) -> Reading:
    return Reading(file, "rewrites.files", "claims_in_text", (text, file))


def of_files(paths: Iterable[StrPath]) -> list[Input]:
    inputs: list[Input] = []
    for path in _expand(paths):
        if _is_stream(path):
            text = _read(path)
            inputs.append(text if isinstance(text, BadInput) else of_text(text, _name(path)))
        else:
            inputs.append(Reading(str(path), "rewrites.files", "claims_in_file", (path,)))
    return inputs


def of_catalog(name: str) -> list[Input]:
    """The folders whose name holds `name`, or else the files whose path does."""
    files = sorted(CATALOG.glob("*/*.mlir"))
    chosen = [file for file in files if name in file.parent.name] or [
        file for file in files if name in file.relative_to(CATALOG).as_posix()
    ]
    if not chosen:
        folders = ", ".join(sorted({file.parent.name for file in files}))
        raise ValueError(f"nothing in the catalogue is named '{name}': choose from {folders}")
    here = Path.cwd()
    return of_files(f.relative_to(here) if f.is_relative_to(here) else f for f in chosen)


def of_comparison(before: StrPath, after: StrPath) -> list[Input]:
    paths = (Path(before), Path(after))
    return [Reading(str(before), "rewrites.compare", "claims_from_comparison", paths)]


def of_passes(
    paths: Iterable[StrPath], mlir_opt: str | None, flags: Sequence[str] | None, timeout: float
) -> list[Input]:
    if mlir_opt is not None and not shutil.which(mlir_opt):
        raise ValueError(f"cannot run '{mlir_opt}': no such program")
    rest = (mlir_opt, tuple(flags) if flags else None, max(timeout, _SHORTEST_LAUNCH))
    return [
        Reading(str(path), _PASSES, "claims_from_passes", (path, *rest), mlir_opt)
        for path in _expand(paths)
    ]


def of_patch(patch: StrPath, checkout: StrPath | None) -> list[Input]:
    tree = None if checkout is None else Path(checkout)
    if tree and not tree.is_dir():
        raise ValueError(f"the checkout '{tree}' is not a folder")
    text, file = _read(Path(patch)), _name(Path(patch))
    if isinstance(text, BadInput):
        return [text]
    return [Reading(file, "rewrites.review", "claims_from_patch", (text, file, tree))]


def _expand(paths: Iterable[StrPath]) -> list[Path]:
    """Each file once, with a folder standing for the .mlir files under it."""
    files: list[Path] = []
    for name in paths:
        if name == "":  # an unset shell variable must not stand for the current folder
            raise ValueError("a path is empty")
        path = Path(name)
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
            files += sorted(file for file in path.rglob("*.mlir") if not file.is_dir())
        else:
            files.append(path)
    return list(dict.fromkeys(files))


def _is_stream(path: Path) -> bool:
    """Standard input and the shell's `<(...)` are open in this process only."""
    return str(path) in ("-", "/dev/stdin") or path.match("/dev/fd/*")


def _name(path: Path) -> str:
    return STDIN if str(path) == "-" else str(path)


def _read(path: Path) -> str | BadInput:
    """Enough of the text for the reader to refuse it, should it be binary or too large."""
    is_stdin = str(path) == "-"
    source = 0 if is_stdin else path
    try:
        with open(source, encoding="utf-8", errors="surrogateescape", closefd=not is_stdin) as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        return BadInput(Location(_name(path), 1), f"cannot read the file: {error.strerror}")
