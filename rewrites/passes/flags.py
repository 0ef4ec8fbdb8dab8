"""Which flags reach mlir-opt. Those of a RUN line come from a stranger."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rewrites.mlir.module import Module
from rewrites.mlir.tool import Tool
from rewrites.text import SPLIT_MARKER, InputError

# These say how a test is checked or printed. We choose that ourselves.
_DROPPED = re.compile(
    r"allow-unregistered-dialect|verify-(?:diagnostics|roundtrip|each)|output-split-marker"
    r"|emit-bytecode(?:-version)?|dump-pass-pipeline|debug(?:-only)?|color|stats"
    r"|mlir-(?:print-(?!ir-tree-dir)[\w-]+|elide-[\w-]+|pretty-debuginfo|use-nameloc-as-prefix"
    r"|timing(?:-display)?|pass-statistics(?:-display)?|output-format|disable-threading"
    r"|disable-diagnostic-notes|diagnostic-verbosity-level|pass-pipeline-local-reproducer)"
    r"|remark-(?:format|policy)|remarks-filter[\w-]*|elide-resource-data-from-bytecode"
)
_SETUP = ("load-dialect-plugin", "load-pass-plugin", "irdl-file")
_TAKES_A_VALUE = (
    "pass-pipeline",
    "p",
    "o",
    "debug-only",
    "mlir-print-ir-after",
    "mlir-print-ir-before",
    "mlir-elide-elementsattrs-if-larger",
    *_SETUP,
)
_UNSAFE_PASS = re.compile(
    r"(?<![\w-])(?:snapshot-op-locations|gpu-module-to-binary|gpu-lower-to-\w+-pipeline|sparsifier"
    r"|gpu-to-(?:cubin|hsaco)|transform-preload-library)(?![\w-])"
)
_UNSAFE_NAME = re.compile(
    r"-to$|(?:^|-)(?:o|l|opts|cmd|plugins?|files?|filename|paths?|dirs?|directory|toolkit"
    r"|reproducer|dump|output)(?:-|$)"
)
_HARMLESS_OPTIONS = ("dump-alias-sets", "dump-notifications", "dump-tile-live-ranges")
_PASS_OPTION = re.compile(r"(?<![\w-])([\w-]++)\s*=")


@dataclass(frozen=True)
class Stage:
    """One call of mlir-opt."""

    passes: tuple[str, ...]
    split_marker: str | None = None
    setup: tuple[str, ...] = ()
    verifies_diagnostics: bool = False


def trusted_stage(arguments: Sequence[str]) -> Stage:
    """The flags that the user typed: anything goes that leaves us the output."""
    passes, setup, marker, verifies = [], [], None, False
    for name, value, flag in _flags(arguments):
        if name == "split-input-file":
            marker = value or SPLIT_MARKER
        elif name == "verify-diagnostics":
            verifies = True
        elif name == "o" and value != "-":
            raise InputError(f"refused {flag}: it writes a file")
        elif name in _SETUP:
            setup.append(flag)
        elif name != "o" and not _DROPPED.fullmatch(name):
            passes.append(flag)
    return Stage(tuple(passes), marker, tuple(setup), verifies)


def untrusted_stage(arguments: Sequence[str], tool: Tool) -> Stage:
    """Only passes get through: mlir-opt has thousands of other flags, and many write files."""
    stage = trusted_stage(arguments)
    known_passes = tool.abilities.passes
    for name, value, flag in _flags(stage.setup + stage.passes):
        is_pass = name in known_passes or name in ("pass-pipeline", "p")
        names = [
            option for option in _PASS_OPTION.findall(value) if option not in _HARMLESS_OPTIONS
        ]
        names += [] if is_pass else [name]
        if unsafe := _UNSAFE_PASS.search(f"{name} {value}"):
            raise InputError(
                f"refused {flag}: {unsafe[0]} may start a program, or read or write a file "
                "(if you trust the test, give the passes after `--`)"
            )
        if any(map(_UNSAFE_NAME.search, names)):
            raise InputError(f"refused {flag}: it may load code, or read or write a file")
        if known_passes and not is_pass:
            raise InputError(f"refused {flag}: it is not a pass of {tool.name}{tool.hint}")
    return stage


def scripted_pass(module: Module) -> InputError | None:
    """A transform script can name any pass, which would get around the checks above."""
    for op in module.top.descendants():
        if op.name == "transform.apply_registered_pass":
            line = module.outline.line_of(module.outline.offset(*op.position))
            return InputError(f"refused {op.name}: it may run a pass that writes a file", line)
    return None


def _flags(arguments: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Each flag's name, its value, and both as one argument."""
    remaining = iter(arguments)
    for argument in remaining:
        if argument.startswith("@"):
            raise InputError(f"refused {argument}: it reads more flags from a file")
        if not re.match(r"--?[^-]", argument) or "\0" in argument:
            raise InputError(
                f"refused {argument!r}: only flags and the test itself may be given "
                "(a pass is written --NAME, and options of mlir-refine go before the --)"
            )
        name, equals, value = argument.lstrip("-").partition("=")
        if not equals and name in _TAKES_A_VALUE:
            value = next(remaining, "")
            argument = f"{argument}={value}"
        yield name, value, argument
