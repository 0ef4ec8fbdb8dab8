"""Tests as tables of pairs, in MLIR with the obvious left out.

In a body `;` ends a line, `arith.` is implied, and the last op defines `%r`, which is returned.
An `arith` or `math` op has the table's type unless it states one, and takes numbers as operands.
A name such as `%c1`, `%c-1_i8` or `%true` is that constant.
"""

import re

import pytest

from tests.pairs import TIMEOUT, pair, verdict

# How a source and a target are related: the verdict on the pair, and on the pair reversed.
SAME = "proved", "proved"
NARROWS_TO = "proved", "refuted"
DIFFERS = "refuted", "refuted"
POISON, UB = "ub.poison", "UB"

_OP = re.compile(r"(%[\w%, ]+ = )?([a-z_]+\.)?(\w+)(.*)")
_NUMBER = re.compile(r"(?<= )(0x[\dA-F]+|-?\d+(\.\d*(e-?\d+)?)?)(?=,| |$)")


def _constant(name, number, type):
    is_shaped = type.startswith(("vector", "tensor"))
    return f"{name} = arith.constant {f'dense<{number}>' if is_shaped else number} : {type};"


def _line(text, number, type, is_last):
    if text.startswith("[") or _NUMBER.fullmatch(f" {text}", 1):
        text = f"constant {text}"
    op = _OP.fullmatch(text)
    if not op or op[3] == "return":
        return text
    results, dialect, name, rest = op[1] or "%r = " * is_last, op[2] or "arith.", op[3], op[4]
    if dialect not in ("arith.", "math.") and name != "poison":
        return results + dialect + name + rest
    operands, _, types = (part.strip() for part in f"{rest} ".partition(" : "))
    if name == "constant":
        return _constant(results.removesuffix(" = "), operands, types or type)
    constants, stated = [], (types or type).partition(" to ")[0].split(", ")

    def named(literal):
        constant = f"%k{number}_{len(constants)}"
        constants.append(_constant(constant, literal[0], stated[len(constants) % len(stated)]))
        return constant

    operands = _NUMBER.sub(named, f" {operands}")
    return f"{''.join(constants)}{results}{dialect}{name}{operands} : {types or type}"


def body(text, type):
    lines = [line.strip() for line in text.split(";")]
    named = dict.fromkeys(re.findall(r"(%c(-?\d+)(?:_(i\d+))?)\b", text))
    constants = [_constant(name, number, of or "index") for name, number, of in named]
    constants += [f"%{b} = arith.constant {b};" for b in ("true", "false") if f"%{b}" in text]
    spelled = (_line(line, n, type, n + 1 == len(lines)) for n, line in enumerate(lines))
    return "".join(constants) + ";".join(spelled)


def text_of(signature, source, target):
    """The table's type is that of the first argument, or else of the result."""
    type = re.search(r"(?:: |-> )([^,) ]+)", signature)[1]
    return pair(signature, body(source, type), body(target, type))


def _name(source, relation, target):
    """The end of each body, where the ops under test are."""
    verdicts = relation if isinstance(relation, str) else " and ".join(relation)
    old, new = (re.sub(r"[^\w.<>-]+", " ", text).strip()[-45:] for text in (source, target))
    return f"{old} to {new}: {verdicts}"


def table(signature, *rows, preamble="", seconds_if_unknown=TIMEOUT, **settings):
    """A test of rows of a source, a relation or one verdict, and a target.

    Only a row that expects `unknown` may have less time, as a pause could make any other so.
    """

    def judged(way, wanted):
        seconds = seconds_if_unknown if wanted == "unknown" else TIMEOUT
        return verdict(preamble + text_of(signature, *way), timeout=seconds, **settings)

    @pytest.mark.parametrize(
        ("source", "relation", "target"), rows, ids=[_name(*row) for row in rows]
    )
    def test(source, relation, target):
        expected = relation if isinstance(relation, tuple) else (relation,)
        found = list(map(judged, [(source, target), (target, source)], expected))
        assert tuple(found) == expected, f"{found} on\n{text_of(signature, source, target)}"

    return test


def results(type, *rows, **settings):
    """A test of rows of a body without arguments and what it gives: a number, POISON or UB."""
    pairs = [
        (source, "vacuous", POISON) if result == UB else (source, SAME, str(result))
        for source, result in rows
    ]
    return table(f"() -> {type}", *pairs, **settings)
