"""Where the command and its workers start.

Our packages have common names, so a user's own `proofs`, `rewrites` or `semantics` may come first
on the import path. This module has a name of its own, and sees to it that ours are imported.
"""

import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

_PACKAGES = ("proofs", "rewrites", "semantics")
_HOME = Path(__file__).parent


class _OwnPackages:
    """Putting our folder first on the path would let its other files hide the standard library."""

    @staticmethod
    def find_spec(name: str, *_: object, **__: object) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(_HOME)]) if name in _PACKAGES else None


def prefer_own_packages() -> None:
    sys.meta_path.insert(0, _OwnPackages())


def require_own_packages() -> None:
    """For the Python API, which must leave its caller's imports as they are."""
    for name in _PACKAGES:
        spec = find_spec(name)
        if spec and not (spec.origin and Path(spec.origin).parent.parent.samefile(_HOME)):
            raise ImportError(
                f"'{name}' at {spec.origin} hides the package of that name in mlir-refine: "
                "rename it, or use the mlir-refine command"
            )


def main() -> int:
    prefer_own_packages()
    from proofs import cli

    return cli.main()
