"""What each command does, from parsed arguments to an exit status."""

import shlex
import signal
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path

from proofs.cli import output
from proofs.cli.terminal import complain, progress_bar, write_stdout
from proofs.result import Report
from proofs.run import inputs
from proofs.run.options import Options
from proofs.run.runner import Runner

_BAD_USAGE = 2


def execute(arguments: Namespace, words: Sequence[str]) -> int:
    if arguments.command == "ops":
        from proofs.cli.ops import listing

        return 0 if write_stdout(listing(arguments.format)) else _BAD_USAGE
    try:
        given = {field.name: vars(arguments).get(field.name) for field in fields(Options)}
        options = Options(**{name: value for name, value in given.items() if value is not None})
        if arguments.command == "merge":
            return _merge(arguments, options)
        loaders = _inputs(arguments, options)
        files = (each for one in loaders for each in one.arguments if isinstance(each, Path))
        output.prepare(arguments, files)
        runner = Runner(loaders, options)
    except (ValueError, OSError) as error:
        complain(str(error))
        return _BAD_USAGE
    with _stopping(runner) as signals:
        with progress_bar(runner) as tick:
            report = runner.finish(tick)
        report = replace(report, command=shlex.join(["mlir-refine", *words]))
        saved = output.save(arguments, report, options, runner.claims)
    shown = output.show(arguments, report)
    return 128 + signals[0] if signals else _exit_status(report, saved and shown)


def _merge(arguments: Namespace, options: Options) -> int:
    from proofs.run.merging import merge  # its JSON reader is slow to import

    output.prepare(arguments, map(Path, arguments.paths))
    report = merge(arguments.paths, options)
    saved = output.save(arguments, report, options)
    return _exit_status(report, output.show(arguments, report) and saved)


def _exit_status(report: Report, is_delivered: bool) -> int:
    return report.exit_status if is_delivered or report.exit_status == 1 else _BAD_USAGE


def _inputs(arguments: Namespace, options: Options) -> list[inputs.Loader]:
    match arguments.command:
        case "check":
            return inputs.of_files(arguments.paths, arguments.mlir_opt)
        case "generalize":
            return inputs.of_examples(arguments.paths, options)
        case "check-definitions":
            return inputs.of_definitions(arguments.paths, arguments.mlir_opt, options)
        case "suite":
            return inputs.of_catalog(arguments.name)
        case "compare":
            return inputs.of_comparison(arguments.before, arguments.after, arguments.mlir_opt)
        case "opt":
            program, flags = arguments.mlir_opt, arguments.flags
            return inputs.of_passes(arguments.paths, program, flags, options)
    return inputs.of_patch(arguments.patch, arguments.checkout, arguments.mlir_opt)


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
