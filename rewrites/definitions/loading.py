"""The library that `--define` names."""

from collections.abc import Iterable
from pathlib import Path

from rewrites.definitions.library import BadDefinition, Library
from rewrites.definitions.meanings import meanings_of
from rewrites.definitions.reading import definitions_in
from rewrites.files.constants import read_each
from rewrites.mlir.parsers import Parser
from rewrites.text import InputError
from semantics.ir import Location


def load(paths: Iterable[Path]) -> Library:
    """Raises BadDefinition."""
    library = Library()
    for path in paths:
        found = sum(map(_in_file, _files(path)), Library())
        if not found:
            raise BadDefinition(Location(str(path), 1), "this holds no definition")
        library += found
    meanings_of(library)
    return library


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = (file for file in sorted(path.rglob("*")) if file.suffix in (".mlir", ".py"))
    # Hidden folders hold such things as virtual environments, which must not be run.
    return [f for f in files if not any(part[0] in "._" for part in f.relative_to(path).parts)]


def _in_file(file: Path) -> Library:
    if file.suffix == ".py":
        return Library(plugins=(str(file),))
    library, parser = Library(), Parser()
    try:
        for module in read_each(parser.load(file).split(), parser):
            if isinstance(module, InputError):
                raise module
            library += definitions_in(module)
    except InputError as error:
        raise BadDefinition(Location(str(file), error.line or 1), error.message) from None
    return library
