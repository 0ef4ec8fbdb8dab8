"""How the op inside a `vector.mask` learns of the mask."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from semantics.execution.run import Run
from semantics.readings import Assumption
from semantics.values import Int, Lanes, Scalar, scalars_of

MASKED_RESULT = Assumption(
    "masked-result",
    "An element that vector.mask turns off is poison in a gather, and in an outer product without "
    "an accumulator.",
)


@dataclass
class _Masking:
    mask: Lanes = ()
    passthru: Lanes = ()


@contextmanager
def masked_by(run: Run, mask: Lanes, passthru: Lanes = ()) -> Iterator[None]:
    masking = run.state(_Masking)
    masking.mask, masking.passthru = mask, passthru
    yield
    masking.mask = masking.passthru = ()


def region_passthru(run: Run) -> list[Scalar] | None:
    passthru = run.state(_Masking).passthru
    return scalars_of(passthru[run.lane]) if passthru else None


def region_mask(run: Run) -> list[Int] | None:
    """The bits of the mask around the op, in row-major order, if there is one."""
    mask = run.state(_Masking).mask
    return [bit for bit in scalars_of(mask[run.lane]) if isinstance(bit, Int)] if mask else None
