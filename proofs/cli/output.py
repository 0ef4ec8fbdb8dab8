"""Where a report goes: to standard output, and to the files that the options name."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from proofs.cli.terminal import complain, remark, stdout_style, write_stdout
from proofs.reports import catalog, render, text
from proofs.result import Report, Standing
from proofs.run import saving
from proofs.run.inputs import PackedClaim
from proofs.run.options import Options
from proofs.settings import Settings


def prepare(arguments: Namespace, inputs: Iterable[Path]) -> None:
    """Check the paths before the run, so that a wrong one does not cost its results."""
    inputs = list(inputs)
    for format, path in arguments.reports:
        if any(_same_file(path, each) for each in inputs):
            raise ValueError(f"the report {path} would replace an input")
        if format != "json" and _same_file(path, arguments.baseline):
            raise ValueError(f"the report {path} would replace the baseline")
    folders = [arguments.reproducers, vars(arguments).get("emit")]
    for folder in filter(None, folders + [path.parent for _, path in arguments.reports]):
        saving.make_folder(folder)


def _same_file(path: Path, other: Path | str | None) -> bool:
    return bool(other and path.is_file() and Path(other).exists() and path.samefile(other))


def save(
    arguments: Namespace,
    report: Report,
    options: Options,
    claims: Sequence[tuple[PackedClaim, Settings]] = (),
) -> bool:
    """Whether every file was written. One that fails does not stop the others."""
    writers: list[tuple[Path, Callable[[Path], None]]] = []
    for format, path in arguments.reports:
        if _same_file(path, arguments.baseline) and not _can_replace_its_baseline(report):
            remark(
                f"The baseline {path} is kept: only a run without failures or warnings replaces it."
            )
        else:
            writers.append((path, partial(saving.write_atomically, text=render(report, format))))
    if folder := arguments.reproducers:
        write = partial(saving.write_reproducers, results=report.results, unroll=options.unroll)
        writers.append((folder, write))
    if folder := vars(arguments).get("emit"):
        writers.append((folder, partial(saving.write_pairs, claims=claims)))
    saved = True
    for path, writer in writers:
        try:
            writer(path)
        except OSError as error:
            complain(f"cannot write {path}: {error.strerror}")
            saved = False
    return saved


def _can_replace_its_baseline(report: Report) -> bool:
    """Otherwise a retry would pass, or a proof would be forgotten because of a timeout."""
    return report.ok and all(result.standing is not Standing.WARNING for result in report.results)


def show(arguments: Namespace, report: Report) -> bool:
    """Whether all of it reached standard output."""
    style = stdout_style(arguments.verbose)
    if arguments.format != "text":
        output = render(report, arguments.format)
    elif arguments.command == "suite" and not arguments.verbose:
        output = (catalog.render if arguments.name else catalog.overview)(report, style)
    else:
        output = text.render(report, style, with_bad_inputs=False)
    printed = write_stdout(output)
    for bad in report.bad_inputs:
        complain(bad.message, str(bad.location))
    if arguments.format != "text":
        for sentence in filter(None, (report.notice, *report.gaps)):
            remark(sentence)
    return printed
