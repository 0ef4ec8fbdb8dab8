"""Long straight-line functions, and the same with one small edit."""

from random import Random

# By name: the type, and the ops that compute %e from %p before and after the edit.
EDITS = {
    "operand order": ("i32", "%e = arith.addi %p, %j", "%e = arith.addi %j, %p"),
    "a solver's identity": (
        "i32",
        "%m = arith.andi %p, %j : i32\n%n = arith.ori %p, %j : i32\n%e = arith.addi %m, %n",
        "%e = arith.addi %p, %j",
    ),
    "float doubling": ("f32", "%e = arith.mulf %p, %two", "%e = arith.addf %p, %p"),
    "float halving": ("f32", "%e = arith.divf %p, %two", "%e = arith.mulf %p, %half"),
    "a new nsw": ("i32", "%e = arith.addi %p, %one", "%e = arith.addi %p, %one overflow<nsw>"),
}
_HEAD = """(%a: f32, %b: f32, %i: i32, %j: i32) -> (f32, i32) {
%one = arith.constant 1 : i32
%seven = arith.constant 7 : i32
%half = arith.constant 0.5 : f32
%two = arith.constant 2.0 : f32
"""


def kernel(name: str, length: int, place: int, type: str, edit: str, *, floats: bool = True) -> str:
    """Each op uses the latest value of its type. With floats, the two chains feed each other."""
    random, lines = Random(0), []
    values = {"i32": ["%seven", "%j", "%i"], "f32": ["%half", "%b", "%a"]}
    ops = {"i32": ("addi", "subi", "xori", "addi"), "f32": ("addf", "subf", "mulf")}
    for n in range(length):
        own = random.choice(("i32", "f32")) if floats else "i32"
        last, other, roll = values[own][-1], random.choice(values[own][:-1]), random.random()
        if n == place:
            lines.append(f"{edit.replace('%p', values[type][-1])} : {type}")
            values[type].append("%e")
            continue
        if floats and roll < 0.1 and own == "i32":
            lines.append(f"%c{n} = arith.cmpf olt, {values['f32'][-1]}, %b : f32")
            lines.append(f"%v{n} = arith.select %c{n}, {other}, {last} : i32")
        elif roll < 0.1 and own == "f32":
            lines.append(f"%c{n} = arith.sitofp {values['i32'][-1]} : i32 to f32")
            lines.append(f"%v{n} = arith.addf %c{n}, {last} : f32")
        else:
            lines.append(f"%v{n} = arith.{random.choice(ops[own])} {last}, {other} : {own}")
        values[own].append(f"%v{n}")
    lines.append(f"return {values['f32'][-1]}, {values['i32'][-1]} : f32, i32")
    return f"func.func @{name}{_HEAD}" + "\n".join(lines) + "\n}\n"


def edited_pair(edit: str, length: int, place: int, *, floats: bool = True) -> str:
    type, *sides = EDITS[edit]
    named = zip(("src", "tgt"), sides, strict=True)
    return "".join(kernel(name, length, place, type, ops, floats=floats) for name, ops in named)
