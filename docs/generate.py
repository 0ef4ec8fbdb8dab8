"""Writes the two pages that come from the code: `python docs/generate.py`. A test checks them."""

import sys
from collections import defaultdict
from importlib import import_module
from pathlib import Path

from semantics.execution.registry import builtin_registry
from semantics.floats.formats import FORMATS
from semantics.readings import SWITCH_MEANINGS, Assumption

GENERATED = "<!-- Written by docs/generate.py. -->"


def _code(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def ops_page() -> str:
    groups: dict[str, dict[tuple[str, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, op in builtin_registry().ops.items():
        dialect, _, rest = name.partition(".")
        groups[dialect][tuple(sorted(op.flags))].append(rest)
    count = len(builtin_registry().ops)
    lines = [
        "# Supported ops",
        "",
        GENERATED,
        "",
        f"These {count} ops have semantics; `mlir-refine ops` lists them too. Any other",
        "op of a real dialect is [opaque](calls.md#opaque-ops). An attribute that is neither",
        "listed beside its op nor a [hint](calls.md#attributes) is `unsupported`.",
        "",
        "Types: integers of any width and signedness, `index`, vectors, tensors, `llvm` and",
        f"`spirv` structs and arrays, shapes, sizes and witnesses, and {_code(list(FORMATS))}.",
    ]
    for dialect, by_flags in groups.items():
        lines += ["", f"## {dialect}", "", "| Ops | Attributes |", "|---|---|"]
        lines += [
            f"| {_code(ops)} | {_code(list(flags))} |" for flags, ops in sorted(by_flags.items())
        ]
    return "\n".join(lines) + "\n"


def readings_page() -> str:
    builtin_registry()
    import_module("semantics.execution.executor")  # no dialect imports it, and it has readings
    modules = [module for name, module in sys.modules.items() if name.startswith("semantics.")]
    assumptions = {
        value.name: value.meaning
        for module in modules
        if ".gcn" not in module.__name__
        for value in vars(module).values()
        if isinstance(value, Assumption)
    }
    lines = [
        "# Readings",
        "",
        GENERATED,
        "",
        "MLIR leaves much unsaid. Each gap that we fill is a named assumption, and a report names",
        "those that its verdict rests on. The AMDGPU ops have [their own](amdgpu.md).",
        "",
        "| Assumption | Reading |",
        "|---|---|",
        *(
            f"| `{name}` | {meaning.replace('*', '&ast;')} |"
            for name, meaning in sorted(assumptions.items())
        ),
        "",
        "## Switches",
        "",
        "`--reading NAME` or a `// READING: NAME` line sets a switch, and `no-NAME` unsets it. A",
        "refutation that one switch would remove says so. `opt`, `compare` and `review` start with",
        "`nans-equal` and `spirv-poison` set, because MLIR's ordinary lowerings assume them, and",
        "with `varying-kernel-arguments`, because a pattern fires on any value.",
        "",
        "| Switch | When set |",
        "|---|---|",
        *(f"| `{switch}` | {meaning} |" for switch, meaning in SWITCH_MEANINGS.items()),
    ]
    return "\n".join(lines) + "\n"


PAGES = {"ops.md": ops_page, "readings.md": readings_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(), encoding="utf-8")
