"""Putting a mutant into this process."""

import gc
import sys
from collections import defaultdict
from importlib.machinery import SourceFileLoader
from types import CodeType, FunctionType

PACKAGES = ("semantics", "rewrites", "proofs", "tests", "docs")


def live_functions():
    gc.unfreeze()  # the tests freeze what they import, which hides it from `get_objects`
    by_file = defaultdict(list)
    for found in gc.get_objects():
        if type(found) is FunctionType:
            by_file[found.__code__.co_filename].append(found)
    return by_file


def _codes(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def swap_in(mutant, functions):
    """Give the live functions their mutated code. False if their closures would not fit it."""
    path = mutant.path.resolve()
    old = list(_codes(compile(path.read_bytes(), path, "exec", dont_inherit=True)))
    new = list(_codes(mutant.compiled()))
    if [code.co_freevars for code in old] != [code.co_freevars for code in new]:
        return False
    mutated = dict(zip(old, new, strict=True))
    for function in functions[str(path)]:
        function.__code__ = mutated[function.__code__]
    return True


def load_on_next_import(mutant):
    for name in [name for name in sys.modules if name.partition(".")[0] in PACKAGES]:
        del sys.modules[name]
    load, path = SourceFileLoader.get_code, str(mutant.path.resolve())

    def load_mutant(loader, name):
        return mutant.compiled() if loader.path == path else load(loader, name)

    SourceFileLoader.get_code = load_mutant
