"""The ways in which a function can fail to get a meaning."""

from semantics.ir import Location


class Unsupported(Exception):
    """An op, type or attribute has no semantics. The executor fills in a missing location."""

    def __init__(self, kind: str, name: str, location: Location | None = None) -> None:
        super().__init__(f"{kind} {name}")
        self.name = name
        self.location = location


class NeedsEveryElement(Exception):
    """One element cannot stand for a whole vector or tensor here: run again with all of them."""


class NeedsVscale(Unsupported):
    """No one run speaks for every `vscale` here: run again with some."""
