"""Refinement is reflexive and transitive, on generated programs with fast-math flags and NaNs."""

from typing import NamedTuple

from hypothesis import event

from tests.oracles.programs.sweeps import generated
from tests.pairs import pair, verdict

FLAGS = ("nnan", "ninf", "nsz", "contract", "reassoc", "arcp", "afn")
SWITCHES = ("nans-equal", "nsz-result")
# A NaN, a signalling NaN, infinity, -0 and 1, in a format with IEEE's specials and in one without.
CONSTANTS = {
    "f8E5M2": ("0x7E", "0xFD", "0x7C", "0x80", "1.0"),
    "f8E4M3FN": ("0x7F", "0xFF", "0x7E", "0x80", "1.0"),
}
BINARY = ("addf", "addf", "subf", "mulf", "mulf", "divf", "minnumf", "maxnumf", "minimumf")
FORMS = (
    *(f"@ = arith.{name} $0, $1 $flags : $type" for name in BINARY),
    *(f"@ = {name} $0 $flags : $type" for name in ("arith.negf", "math.absf", "math.exp")),
    "@ = math.copysign $0, $1 $flags : $type",
    "@ = math.fma $0, $1, $2 $flags : $type",
    "@c = arith.cmpf ult, $0, $1 $flags : $type; @ = arith.select @c, $1, $2 : $type",
    "@i = arith.bitcast $0 : $type to i8; @j = arith.addi @i, @i : i8;"
    "@ = arith.bitcast @j : i8 to $type",
)


class Line(NamedTuple):
    form: str
    operands: tuple
    flags: frozenset


def random_program(rng):
    lines = []
    for number in range(rng.randint(2, 4)):
        names = ["%a", "%b", "%k", *(f"%v{earlier}" for earlier in range(number))]
        operands = (names[-1] if number else "%a", rng.choice(names), rng.choice(names))
        flags = frozenset(flag for flag in FLAGS if rng.random() < 0.3)
        lines.append(Line(rng.choice(FORMS), operands, flags))
    return lines


def changed(rng, program):
    """Most often with fewer flags, so that chains of refinements are common."""
    position = rng.randrange(len(program))
    line = program[position]
    first, second, third = line.operands
    fewer = line._replace(flags=frozenset(f for f in sorted(line.flags) if rng.random() < 0.5))
    others = [
        line._replace(flags=line.flags | {rng.choice(FLAGS)}),
        line._replace(operands=(second, first, third)),
        line._replace(form=rng.choice(FORMS)),
    ]
    return [*program[:position], rng.choice([fewer] * 3 + others), *program[position + 1 :]]


def judge(rng):
    """The verdict on two programs, in a random format and under random readings."""
    type = rng.choice(["f8E5M2", "f8E5M2", "f8E4M3FN"])
    constant = f"%k = arith.constant {rng.choice(CONSTANTS[type])} : {type};"
    switches = [switch for switch in SWITCHES if rng.random() < 0.25]

    def body(program):
        text = constant
        for number, (form, operands, flags) in enumerate(program):
            for slot, operand in enumerate(operands):
                form = form.replace(f"${slot}", operand)
            form = form.replace("$flags", f"fastmath<{','.join(sorted(flags)) or 'none'}>")
            text += form.replace("@", f"%v{number}").replace("$type", type) + ";"
        return f"{text} return %v{len(program) - 1}"

    def judged(source, target, **settings):
        text = pair(f"(%a: {type}, %b: {type}) -> {type}", body(source), body(target))
        return verdict(text, switches=switches, **settings), f"{switches}\n{text}"

    return judged


@generated(30)
def test_refinement_is_reflexive(rng):
    program = random_program(rng)
    found, text = judge(rng)(program, program)
    assert found == "proved", text


@generated(12)
def test_refinement_is_transitive(rng):
    judged, first = judge(rng), random_program(rng)
    second = changed(rng, first)
    third = changed(rng, second)
    # Relaxing flags leave some pairs open for good, and a timeout only loses an example.
    steps = [(first, second), (second, third), (first, third)]
    verdicts, texts = zip(*(judged(*step, timeout=1) for step in steps), strict=True)
    event(" ".join(verdicts))
    assert verdicts != ("proved", "proved", "refuted"), "\n".join(texts)
