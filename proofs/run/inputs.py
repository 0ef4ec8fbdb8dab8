"""What each command reads. This side only names the work: MLIR is imported in the workers."""

import os
import pickle
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

import rewrites
from proofs.run.options import Options
from rewrites.claim import BadInput, Claim, Explorable, Found, Listing, Pair, Unchecked
from rewrites.definitions.library import Library
from rewrites.targets import with_target
from rewrites.text import InputError, Source, Text, read_text

StrPath: TypeAlias = str | os.PathLike[str]

CATALOG = Path(rewrites.__file__).with_name("catalog")
STDIN = "<stdin>"
_SUFFIXES = (".mlir", ".mlirbc")
_FOLDING = "rewrites.definitions.folding"
_PASSES = "rewrites.passes"
_EXPLORE = "rewrites.explore.original"
_SHORTEST_LAUNCH = 2.0  # seconds; a brief --timeout must still let mlir-opt start


@dataclass(frozen=True)
class PackedPair:
    """A pair on its way from a reader to a prover. Unpickling it in between would be waste."""

    label: str
    source_listing: Listing | None
    target_listing: Listing | None
    standalone: str
    pickled: bytes
    is_extra: bool = False


@dataclass(frozen=True)
class PackedClaim:
    claim: Claim  # without its pairs
    pairs: tuple[PackedPair, ...]


@dataclass(frozen=True)
class Loader:
    """A call that yields the claims of one input. It is named here, and made in a worker."""

    module: str
    function: str
    arguments: tuple[object, ...]  # the first is the source that is read
    if_empty: str  # why, should it yield nothing
    mlir_opt: str | None = None
    old: "Loader | None" = None  # the same input, through the program named by --against
    definitions: Library = field(default_factory=Library)  # those that --define names

    @property
    def file(self) -> str:
        return str(self.arguments[0])

    @property
    def runs_passes(self) -> bool:
        return self.module in (_PASSES, _EXPLORE, _FOLDING)

    def __call__(self) -> Iterator[PackedClaim | BadInput | Unchecked | Explorable]:
        for found in self._with_definitions(self._found()):
            if isinstance(found, Claim):
                found = with_target(found)
                yield PackedClaim(replace(found, pairs=()), tuple(map(packed, found.pairs)))
            else:
                yield found

    def _with_definitions(
        self, found: Iterable[Found | Explorable]
    ) -> Iterator[Found | Explorable]:
        told = set()  # a bad definition is met by every claim that uses it
        for each in found:
            if isinstance(each, Claim) and (self.definitions or each.definitions):
                from rewrites.definitions.claims import with_given_definitions

                each = with_given_definitions(each, self.definitions)
                if isinstance(each, BadInput):
                    if each in told:
                        continue
                    told.add(each)
            yield each

    def _found(self) -> Iterable[Found | Explorable]:
        function = getattr(import_module(self.module), self.function)
        found: Iterable[Found | Explorable] = function(*self.arguments)
        if self.old is None:
            return found
        from rewrites.passes.against import compared

        return compared(found, self.old._found())


def packed(pair: Pair) -> PackedPair:
    pickled = pickle.dumps(Pair(pair.source, pair.target, pair.label))
    return PackedPair(
        pair.label,
        pair.source_listing,
        pair.target_listing,
        pair.standalone,
        pickled,
        pair.is_extra,
    )


def of_source(source: Source, mlir_opt: str | None = None) -> Loader:
    _require_program(mlir_opt)
    if_empty = "no @src and @tgt pair was found"
    return Loader("rewrites.files.claims", "claims_in_file", (source, mlir_opt), if_empty, mlir_opt)


def of_files(paths: Iterable[StrPath], mlir_opt: str | None = None) -> list[Loader]:
    return [of_source(_source(path), mlir_opt) for path in _expand(paths)]


def of_examples(paths: Iterable[StrPath], options: Options) -> list[Loader]:
    """The general form of each pair in these files."""
    return [
        replace(
            loader,
            module="proofs.repair.tasks",
            function="general_claims",
            arguments=(loader.arguments[0], options),
        )
        for loader in of_files(paths)
    ]


def of_catalog(name: str) -> list[Loader]:
    """The folders whose name holds `name`, or else the files whose path does."""
    files = _expand([CATALOG])
    chosen = [file for file in files if fnmatch(file.parent.name, f"*{name}*")] or [
        file for file in files if fnmatch(file.relative_to(CATALOG).as_posix(), f"*{name}*")
    ]
    if not chosen:
        folders = ", ".join(sorted({file.parent.name for file in files}))
        raise ValueError(f"nothing in the catalogue is named '{name}': choose from {folders}")
    here = Path.cwd()
    return of_files(f.relative_to(here) if f.is_relative_to(here) else f for f in chosen)


def of_comparison(before: StrPath, after: StrPath, mlir_opt: str | None = None) -> list[Loader]:
    _require_program(mlir_opt)
    arguments = (_source(Path(before)), _source(Path(after)), mlir_opt)
    if_empty = "no function is defined in both files"
    return [
        Loader("rewrites.changes.compare", "claims_from_comparison", arguments, if_empty, mlir_opt)
    ]


def of_passes(
    paths: Sequence[StrPath], mlir_opt: str | None, flags: Sequence[str] | None, options: Options
) -> list[Loader]:
    _require_program(mlir_opt)
    _require_program(options.against)
    if isinstance(flags, str):
        raise ValueError(f"flags must be a list, such as {flags.split()}")
    how = (tuple(flags) if flags else None, max(options.timeout, _SHORTEST_LAUNCH))
    named = set(map(Path, paths))  # a folder also holds tests of other programs, and their inputs

    def loader(source: Source, program: str | None, is_named: bool, explores: bool) -> Loader:
        call = (_EXPLORE, "claims_and_originals") if explores else (_PASSES, "claims_from_passes")
        arguments = (source, program, *how, is_named)
        return Loader(*call, arguments, "no function was given to a pass", program)

    loaders = []
    for path in _expand(paths):
        source = _source(path)
        new = loader(source, mlir_opt, path in named, options.explore)
        # A path that is mistyped is so for both programs, and must not pass for an old fault.
        if options.against and (source is not path or os.path.isfile(path)):  # noqa: PTH113
            new = replace(new, old=loader(source, options.against, False, False))
        loaders.append(new)
    return loaders


def of_definitions(
    tests: Sequence[StrPath], mlir_opt: str | None, options: Options
) -> list[Loader]:
    _require_program(mlir_opt)
    if not options.define:
        raise ValueError("name the definitions to check with --define")
    sources, timeout = list(map(_source, _expand(tests))), max(options.timeout, _SHORTEST_LAUNCH)
    arguments = (str(options.define[0]), options.definitions, sources, mlir_opt, timeout)
    return [
        Loader(_FOLDING, "claims_from_folding", arguments, "no defined op was folded", mlir_opt)
    ]


def of_patch(patch: StrPath, checkout: StrPath | None, mlir_opt: str | None = None) -> list[Loader]:
    _require_program(mlir_opt)
    tree = None if checkout is None else Path(checkout)
    if tree and not tree.is_dir():
        raise ValueError(f"the checkout '{tree}' is not a folder")
    if_empty = "the patch adds or changes no MLIR test function"
    arguments = (_source(Path(patch)), tree, mlir_opt)
    return [Loader("rewrites.review", "claims_from_patch", arguments, if_empty, mlir_opt)]


def _require_program(mlir_opt: str | None) -> None:
    if mlir_opt is not None and not shutil.which(mlir_opt):
        why = "it is not an executable file" if Path(mlir_opt).exists() else "no such program"
        raise ValueError(f"cannot run '{mlir_opt}': {why}")


def _expand(paths: Iterable[StrPath]) -> list[Path]:
    """Each file once, with a folder standing for the MLIR files under it."""
    files: list[Path] = []
    for name in paths:
        if name == "":  # an unset shell variable must not stand for the current folder
            raise ValueError("a path is empty")
        path = Path(name)
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
            files += sorted(_files_under(path), key=lambda file: (file.parent, file.stem))
        else:
            files.append(path)
    return list(dict.fromkeys(files))


def _files_under(top: Path) -> Iterator[Path]:
    """Links to folders are followed, and each folder is entered once."""
    unreadable: list[OSError] = []
    entered: set[Path] = set()
    links = [top]  # they wait until the real folders are done, so that files keep their own paths
    for root in links:
        for name, subfolders, files in os.walk(root, onerror=unreadable.append):
            folder = Path(name)
            if folder.resolve() in entered:
                subfolders.clear()
                continue
            entered.add(folder.resolve())
            links += (folder / each for each in sorted(subfolders) if (folder / each).is_symlink())
            yield from (folder / file for file in files if file.lower().endswith(_SUFFIXES))
    yield from (Path(error.filename) for error in unreadable)  # reading it then says why


def _source(path: Path) -> Source:
    """Standard input and the shell's `<(...)` are open in this process only, so it reads them."""
    try:
        if str(path) == "-":
            return Text(read_text(0), STDIN)
        if str(path) == "/dev/stdin" or path.match("/dev/fd/*") or path.match("/proc/self/fd/*"):
            return Text(read_text(path), str(path))
    except InputError as error:
        raise ValueError(f"{path}: {error.message}") from error
    return path
