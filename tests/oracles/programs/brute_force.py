"""The verdict on a pair, by running both sides on every input."""

from itertools import product

from tests.oracles.programs.integers import Undefined
from tests.oracles.programs.simulator import Simulator, TooLong
from tests.oracles.programs.subgroups import UNSPECIFIED, Open


def outcome(function, arguments, size, trip_limit):
    """What each lane shows, or else `Undefined` or `TooLong`."""
    try:
        return Simulator(size, trip_limit).run(function, arguments)
    except (Undefined, TooLong) as ending:
        return type(ending)


def _every_input(types, size):
    values = [product([None, *range(2**t.width)], repeat=t.length or 1) for t in types]
    for rows in product([None, *product(*values)], repeat=size):  # None is an inactive lane
        if any(rows):
            yield {lane: row for lane, row in enumerate(rows) if row}


def _allows(source, target):
    if any(UNSPECIFIED in value for value in (*source, *target)):
        raise Open
    return len(source) == len(target) and all(
        mine in (None, theirs)
        for values in zip(source, target, strict=True)
        for mine, theirs in zip(*values, strict=True)
    )


def verdict_by_brute_force(source, target, size, trip_limit):
    verdict = "vacuous"
    for arguments in _every_input([v.type for v in source[0].arguments], size):
        before = outcome(source, arguments, size, trip_limit)
        if before is Undefined:
            continue
        after = before if before is TooLong else outcome(target, arguments, size, trip_limit)
        if after is TooLong:
            verdict = "bounded"
        elif after is Undefined or not all(_allows(before[n], after[n]) for n in arguments):
            return "refuted"
        elif verdict == "vacuous":
            verdict = "proved"
    return verdict
