"""Giving many cases to one of MLIR's programs at once."""

import shutil
import subprocess

OPT_22, RUNNER_22 = shutil.which("mlir-opt-22"), shutil.which("mlir-runner-22")
CRASH = "crash"  # in place of a case's answers

_MARKER = "\n// -----\n"


class Crashed(Exception):
    pass


def apart_from_crashes(run, items):
    """What `run` gives for each item. A batch that crashes is halved, to find the culprits."""
    try:
        return run(items) if items else []
    except Crashed:
        if len(items) == 1:
            return [CRASH]
    half = len(items) // 2
    return apart_from_crashes(run, items[:half]) + apart_from_crashes(run, items[half:])


def transformed(opt, flags, modules):
    """Each module after the passes: empty if MLIR refuses it, CRASH if MLIR crashes on it."""

    def run(batch):
        options = ["--split-input-file", "--mlir-disable-threading", "--mlir-print-local-scope"]
        done = subprocess.run(
            [opt, *options, *flags], input=_MARKER.join(batch), capture_output=True, text=True
        )
        if done.returncode < 0:
            raise Crashed
        outputs = done.stdout.split(_MARKER.strip())
        assert len(outputs) == len(batch), done.stderr
        return [output.strip() for output in outputs]

    return apart_from_crashes(run, modules)
