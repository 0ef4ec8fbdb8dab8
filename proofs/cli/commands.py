"""What each command does, from parsed arguments to an exit status."""

import shlex
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

from proofs.cli.terminal import complain, progress_bar, stdout_style, write_stdout
from proofs.reports import render, text
from proofs.result import Report
from proofs.run import inputs, saving
from proofs.run.options import Options
from proofs.run.runner import Runner

_BAD_USAGE = 2


def execute(arguments: Namespace, words: Sequence[str]) -> int:
    if arguments.command == "ops":
        from proofs.cli.ops import listing

        return 0 if write_stdout(listing(arguments.format)) else _BAD_USAGE
    try:
        given = {field.name: getattr(arguments, field.name) for field in fields(Options)}
        options = Options(**{name: value for name, value in given.items() if value is not None})
        loaders = _inputs(arguments, options)
        _spare_inputs(arguments, loaders)
        _make_folders(arguments)
        runner = Runner(loaders, options)
    except (ValueError, OSError) as error:
        complain(str(error))
        return _BAD_USAGE
    with _stopping(runner) as signals:
        with progress_bar(runner) as tick:
            report = runner.finish(tick)
        report = replace(report, command=shlex.join(["mlir-refine", *words]))
        saved = _save(arguments, runner, report, options)
    printed = _print(arguments, report)
    if signals:
        return 128 + signals[0]
    return report.exit_status if (saved and printed) or report.exit_status == 1 else _BAD_USAGE


def _inputs(arguments: Namespace, options: Options) -> list[inputs.Loader]:
    match arguments.command:
        case "check":
            return inputs.of_files(arguments.paths, arguments.mlir_opt)
        case "suite":
            return inputs.of_catalog(arguments.name)
        case "compare":
            return inputs.of_comparison(arguments.before, arguments.after, arguments.mlir_opt)
        case "opt":
            program, flags = arguments.mlir_opt, arguments.flags
            return inputs.of_passes(arguments.paths, program, flags, options.timeout)
    return inputs.of_patch(arguments.patch, arguments.checkout, arguments.mlir_opt)


def _spare_inputs(arguments: Namespace, loaders: Sequence[inputs.Loader]) -> None:
    for _, path in arguments.reports:
        given = (each for one in loaders for each in one.arguments if isinstance(each, Path))
        if path.is_file() and any(each.exists() and path.samefile(each) for each in given):
            raise ValueError(f"the report {path} would replace an input")


def _make_folders(arguments: Namespace) -> None:
    """Before the run, so that a wrong path does not cost its results."""
    folders = [arguments.reproducers, vars(arguments).get("emit")]
    for folder in filter(None, folders + [path.parent for _, path in arguments.reports]):
        saving.make_folder(folder)


@contextmanager
def _stopping(runner: Runner) -> Iterator[list[int]]:
    """Within this block a signal ends the run early, and cannot tear a report file."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        runner.interrupt()

    wanted = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # not under nohup
        wanted.append(signal.SIGHUP)
    before = {number: signal.signal(number, stop) for number in wanted}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _save(arguments: Namespace, runner: Runner, report: Report, options: Options) -> bool:
    """Whether every file was written. One that fails does not stop the others."""
    writers: list[tuple[Path, Callable[[Path], None]]] = [
        (path, partial(saving.write_atomically, text=render(report, format)))
        for format, path in arguments.reports
    ]
    if folder := arguments.reproducers:
        write = partial(saving.write_reproducers, results=report.results, unroll=options.unroll)
        writers.append((folder, write))
    if folder := vars(arguments).get("emit"):
        writers.append((folder, partial(saving.write_pairs, claims=runner.claims)))
    saved = True
    for path, writer in writers:
        try:
            writer(path)
        except OSError as error:
            complain(f"cannot write {path}: {error.strerror}")
            saved = False
    return saved


def _print(arguments: Namespace, report: Report) -> bool:
    style = stdout_style(arguments.verbose)
    if arguments.format != "text":
        output = render(report, arguments.format)
    elif arguments.command == "suite" and not arguments.verbose:
        from proofs.reports import catalog

        output = catalog.render(report, style)
    else:
        output = text.render(report, style, with_bad_inputs=False)
    printed = write_stdout(output)
    for bad in report.bad_inputs:
        complain(bad.message, str(bad.location))
    if report.notice and arguments.format != "text":
        print(report.notice, file=sys.stderr)
    return printed
