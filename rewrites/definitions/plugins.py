"""Python plugins. Each is run once in a process, into a registry of its own."""

import inspect
import sys
import traceback
from dataclasses import dataclass
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path

from rewrites.definitions.library import BadDefinition
from semantics.execution.registry import OpSemantics, Registry, builtin_registry
from semantics.ir import Location

ENTRY_POINT_GROUP = "mlir_refine.dialects"


@dataclass(frozen=True)
class Plugin:
    file: str
    added: Registry

    def location_of(self, op: OpSemantics) -> Location:
        code = getattr(inspect.unwrap(op.apply), "__code__", None)
        is_here = code and Path(code.co_filename).resolve() == Path(self.file).resolve()
        return Location(self.file, code.co_firstlineno if code and is_here else 1)


@cache
def plugin_at(file: str) -> Plugin:
    spec = spec_from_file_location(f"_mlir_refine_plugin_{len(sys.modules)}", file)
    assert spec
    return _run(spec, file)


@cache
def installed_plugins() -> tuple[Plugin, ...]:
    from importlib.metadata import entry_points  # slow to import, and few runs get here

    plugins = []
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            spec = find_spec(entry.module)
        except Exception:  # importing the package around it can raise anything
            spec = None
        if spec is None or spec.origin is None:
            place = Location(f"the entry point {entry.name}", 1)
            raise BadDefinition(place, f"cannot import {entry.module}")
        plugins.append(_run(spec, spec.origin))
    return tuple(plugins)


def _run(spec: ModuleSpec, file: str) -> Plugin:
    assert spec.loader
    builtin = builtin_registry()
    sys.modules[spec.name] = module = module_from_spec(spec)
    with builtin.extended() as copy:
        try:
            spec.loader.exec_module(module)
        except (Exception, SystemExit) as error:
            place = Location(file, _line_of(error, str(spec.origin)))
            raise BadDefinition(place, f"{type(error).__name__}: {error}") from None
    added = Registry(
        {name: op for name, op in copy.ops.items() if name not in builtin.ops},
        copy.function_attributes - builtin.function_attributes,
        copy.input_makers[len(builtin.input_makers) :],
    )
    return Plugin(file, added)


def _line_of(error: BaseException, file: str) -> int:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    return (lines[-1] if lines else getattr(error, "lineno", None)) or 1
