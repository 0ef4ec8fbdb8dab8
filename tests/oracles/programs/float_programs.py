"""Random straight-line float programs with fast-math flags, and small changes to them."""

from typing import NamedTuple

EXACT_FLAGS = ("nnan", "ninf", "nsz", "contract")
FLAGS = (*EXACT_FLAGS, "reassoc", "arcp", "afn")
SWITCHES = ("nans-equal", "nsz-result")

BINARY = ("addf", "subf", "mulf", "divf", "minnumf", "maxnumf", "minimumf")
FORMS = {
    **{name: f"@ = arith.{name} $0, $1 $flags : $type" for name in BINARY},
    "negf": "@ = arith.negf $0 $flags : $type",
    "absf": "@ = math.absf $0 $flags : $type",
    "exp": "@ = math.exp $0 $flags : $type",
    "copysign": "@ = math.copysign $0, $1 $flags : $type",
    "fma": "@ = math.fma $0, $1, $2 $flags : $type",
    "choose": "@c = arith.cmpf ult, $0, $1 $flags : $type; @ = arith.select @c, $2, $1 : $type",
    "twiddle": "@i = arith.bitcast $0 : $type to i8; @j = arith.addi @i, @i : i8;"
    "@ = arith.bitcast @j : i8 to $type",
}
INPUTS = 3  # values 0 to 2 are given, and each line defines the next


class Line(NamedTuple):
    op: str
    operands: tuple
    flags: frozenset


class Language(NamedTuple):
    ops: list
    flags: tuple

    def program(self, rng):
        lines, ops = [], self.ops + ["mulf", "addf"] * 2  # for more chances to contract
        for number in range(INPUTS, INPUTS + rng.randint(2, 4)):
            operands = (number - 1 if lines else 0, rng.randrange(number), rng.randrange(number))
            flags = (f for f in self.flags if rng.random() < (0.6 if f == "contract" else 0.3))
            lines.append(Line(rng.choice(ops), operands, frozenset(flags)))
        return lines

    def changed(self, rng, program):
        """Most often with fewer flags, so that chains of refinements are common."""
        position = rng.randrange(len(program))
        line = program[position]
        first, second, third = line.operands
        fewer = line._replace(flags=frozenset(f for f in sorted(line.flags) if rng.random() < 0.5))
        others = [
            line._replace(flags=line.flags | {rng.choice(self.flags)}),
            line._replace(operands=(second, first, third)),
            line._replace(op=rng.choice(self.ops)),
        ]
        return [*program[:position], rng.choice([fewer] * 3 + others), *program[position + 1 :]]


def spelled(program, type, constants):
    """A body in which the last inputs are the constants, given as bits."""
    numbered = enumerate(constants, INPUTS - len(constants))
    text = "".join(f"%v{n} = arith.constant 0x{bits:X} : {type};" for n, bits in numbered)
    for number, (op, operands, flags) in enumerate(program, INPUTS):
        form = FORMS[op].replace("$flags", f"fastmath<{','.join(sorted(flags)) or 'none'}>")
        for slot, operand in enumerate(operands):
            form = form.replace(f"${slot}", f"%v{operand}")
        text += form.replace("@", f"%v{number}").replace("$type", type) + ";"
    return f"{text} return %v{number}"
