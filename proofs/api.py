"""The commands as functions. A bad option raises ValueError; bad input is in the report."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from proofs.result import Report
from proofs.run import inputs
from proofs.run.inputs import Loader, StrPath
from proofs.run.options import Options
from proofs.run.runner import Runner
from rewrites.text import Text


class GateKeywords(TypedDict, total=False):
    """The fields of `Options` that decide which verdicts pass."""

    allow: Collection[str]
    fail_on: Collection[str]
    baseline: str | Path | None


class Keywords(GateKeywords, total=False):
    """The fields of `Options`."""

    timeout: float
    jobs: int | None
    memory: int
    readings: Sequence[str]
    subgroup_sizes: Sequence[int]
    define: Sequence[str | Path]
    unroll: int
    tolerance: str | float | None
    strategies: bool
    solvers: Sequence[str]
    cross_check: bool
    dump_smt: str | Path | None
    shard: tuple[int, int]
    repair: bool


def _run(loaders: Sequence[Loader], options: Options) -> Report:
    return Runner(loaders, options, warm=True).finish()


def check(*paths: StrPath, mlir_opt: str | None = None, **options: Unpack[Keywords]) -> Report:
    """Check each @src and @tgt pair in these files and folders."""
    return _run(inputs.of_files(paths, mlir_opt), Options(**options))


def check_text(
    text: str, file: str = "<text>", *, mlir_opt: str | None = None, **options: Unpack[Keywords]
) -> Report:
    """Check each @src and @tgt pair in this MLIR text, which the report calls `file`."""
    return _run([inputs.of_source(Text(text, file), mlir_opt)], Options(**options))


def suite(name: str = "", **options: Unpack[Keywords]) -> Report:
    """Check the bundled catalogue, or the part of it with this name."""
    return _run(inputs.of_catalog(name), Options(**options))


def compare(
    before: StrPath, after: StrPath, *, mlir_opt: str | None = None, **options: Unpack[Keywords]
) -> Report:
    """Check each function of `after` against the one of the same name in `before`."""
    return _run(inputs.of_comparison(before, after, mlir_opt), Options(**options))


def opt(
    *paths: StrPath,
    mlir_opt: str | None = None,
    flags: Sequence[str] | None = None,
    against: str | None = None,
    explore: bool = False,
    variants: int | None = None,
    seed: int | None = None,
    **options: Unpack[Keywords],
) -> Report:
    """Check each function before and after the passes in `flags`, or else in its RUN lines."""
    chosen = Options(against=against, explore=explore, variants=variants, seed=seed, **options)
    return _run(inputs.of_passes(paths, mlir_opt, flags, chosen), chosen)


def check_definitions(
    *tests: StrPath, mlir_opt: str | None = None, **options: Unpack[Keywords]
) -> Report:
    """Compare the ops in `define` with their folders, at the types that these tests use too."""
    chosen = Options(**options)
    return _run(inputs.of_definitions(tests, mlir_opt, chosen), chosen)


def review(
    patch: StrPath,
    checkout: StrPath | None = None,
    *,
    mlir_opt: str | None = None,
    generalize: bool = False,
    **options: Unpack[Keywords],
) -> Report:
    """Check the tests that a patch adds against their CHECK lines."""
    chosen = Options(generalize=generalize, **options)
    return _run(inputs.of_patch(patch, checkout, mlir_opt), chosen)


def generalize(*paths: StrPath, **options: Unpack[Keywords]) -> Report:
    """Check each pair with symbolic constants in place of its literals, and seek repairs."""
    chosen = Options(**options)
    return _run(inputs.of_examples(paths, chosen), chosen)


def merge(*reports: Report | StrPath, **options: Unpack[GateKeywords]) -> Report:
    """One report from several, or from their JSON files. With options it is judged again."""
    from proofs.run import merging  # its JSON reader is slow to import

    return merging.merge(reports, Options(**options))
