"""Standard output and error, which may be a terminal, a closed pipe or a full disk."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TextIO

from proofs.reports.phrases import counted, visible
from proofs.reports.style import Style, log_text
from proofs.run.runner import Runner

_QUIET_SECONDS = 1.0  # a run that ends sooner needs no progress bar


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def stdout_style(verbose: bool) -> Style:
    if not _is_terminal(sys.stdout):
        return Style(verbose=verbose)
    colour = not os.environ.get("NO_COLOR")
    return Style(colour, shutil.get_terminal_size().columns, verbose, on_terminal=True)


def write_stdout(text: str) -> bool:
    """Whether all of it was written."""
    if sys.stdout is None:
        return False
    try:
        sys.stdout.buffer.write(text.encode(sys.stdout.encoding, "backslashreplace"))
        sys.stdout.buffer.flush()
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            complain(f"cannot write the report: {error.strerror}")
        # Python flushes once more as it exits, which would fail again, aloud.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True


def complain(message: str, place: str = "mlir-refine") -> None:
    remark(f"{place}: error: {message}")


def remark(text: str) -> None:
    """One line on standard error."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(log_text([visible(text)]), end="", file=sys.stderr)


@contextmanager
def progress_bar(runner: Runner) -> Iterator[Callable[[], None]]:
    """Gives the function that keeps the bar up to date."""
    show_at = time.monotonic() + _QUIET_SECONDS if _is_terminal(sys.stderr) else float("inf")
    update: Callable[[], None] | None = None

    def tick() -> None:
        nonlocal update
        if update:
            update()
        elif time.monotonic() > show_at:
            update = _show_bar(runner, shown)

    with ExitStack() as shown:
        yield tick


def _show_bar(runner: Runner, shown: ExitStack) -> Callable[[], None]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (BarColumn(), MofNCompleteColumn(), "{task.description}", TimeElapsedColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = shown.enter_context(bar).add_task("pairs", total=None)

    def update() -> None:
        if subjects := runner.exploring:
            variants = counted(sum(subject.variants for subject in subjects), "variant")
            failures = sum(bool(each.result) for subject in subjects for each in subject.findings)
            description = f"functions explored: {variants}, {failures} refuted"
            done = sum(subject.is_done for subject in subjects)
            bar.update(task, completed=done, total=len(subjects), description=description)
            return
        description = (
            f"pairs, {counted(runner.inputs_left, 'file')} to read"
            if runner.inputs_left
            else "pairs"
        )
        # While files are being read the total is not known, and the bar must not look finished.
        total = runner.pairs_found + bool(runner.inputs_left)
        bar.update(task, completed=runner.pairs_decided, total=total, description=description)

    return update
