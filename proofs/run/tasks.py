"""The calls that run in a proving worker. They import late, to keep the main process light."""

import pickle
import re
import subprocess
import time
from collections.abc import Iterator

from proofs.decision import Decision
from proofs.explore.messages import Message
from proofs.run.options import Options
from proofs.settings import Settings

PRELOAD = ("proofs.prover", __name__)
FOR_DEFINITIONS = ("rewrites.definitions.instances", "iree.compiler.ir")


def prove(pickled_pair: bytes, settings: Settings) -> tuple[Decision, float]:
    """The decision, and the seconds that it took."""
    from proofs.prover import decide

    started = time.monotonic()
    return decide(pickle.loads(pickled_pair), settings), time.monotonic() - started


def explore(pickled_original: bytes, options: Options) -> Iterator[Message]:
    from proofs.explore.search import explore

    return explore(pickled_original, options)


def installed_versions() -> dict[str, str]:
    from importlib.metadata import version

    from proofs import solvers

    return {**solvers.versions(), "mlir": f"iree-base-compiler {version('iree-base-compiler')}"}


def mlir_opt_version(program: str) -> dict[str, str]:
    banner = subprocess.run([program, "--version"], capture_output=True, check=False).stdout
    found = re.search(rb"version ([\w.+-]+)", banner)
    return {"mlir-opt": found[1].decode() if found else "unknown"}
