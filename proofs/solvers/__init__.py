"""The SMT solvers."""

from importlib import metadata
from importlib.util import find_spec

_DISTRIBUTIONS = {"bitwuzla": "bitwuzla", "z3": "z3-solver"}


def is_installed(solver: str) -> bool:
    return find_spec(solver) is not None


def versions() -> dict[str, str]:
    return {
        name: metadata.version(wheel)
        for name, wheel in _DISTRIBUTIONS.items()
        if is_installed(name)
    }
