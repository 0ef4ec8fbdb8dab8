"""On generated loops, induction proves nothing that a plain interpreter refutes.

The loops carry values, memory and events, and a mutation often shows only in a late trip.
"""

import pytest
from hypothesis import event

from proofs.search.effort import Effort
from proofs.search.invariants import prove_by_induction
from tests.oracles.programs.sweeps import generated
from tests.pairs import execution_settings, pair, read_claim
from tests.proofs.kernel.test_trust import solver

SIZE, TRIPS = 4, 7
M = f"memref<{SIZE}xi2>"
OPS = {
    "addi": lambda a, b: (a + b) % 4,
    "muli": lambda a, b: a * b % 4,
    "xori": lambda a, b: a ^ b,
    "andi": lambda a, b: a & b,
}
REGISTERS = "abc"


def block(rng, depth, counters):
    """Statements over the registers, the counters in scope and one buffer."""

    def statement():
        kind = rng.choice(["op", "op", "load", "store", "see", "late", *["loop"] * 2 * depth])
        x, y = (rng.choice([*REGISTERS, *counters]) for _ in range(2))
        if kind == "loop":
            counter = f"i{depth}"
            return ["loop", counter, rng.choice("01"), block(rng, depth - 1, [*counters, counter])]
        if kind == "late" and counters:
            return [
                "late",
                rng.choice(REGISTERS),
                rng.choice(counters),
                rng.randrange(3, TRIPS + 2),
            ]
        return [
            rng.choice(list(OPS)) if kind in ("op", "late") else kind,
            rng.choice(REGISTERS),
            x,
            y,
        ]

    return [statement() for _ in range(rng.randint(1, 3))]


def mutated(rng, statements):
    statements, at = list(statements), rng.randrange(len(statements))
    kind, *rest = statements[at]
    if kind == "loop" and rng.random() < 0.8:
        statements[at] = [kind, *rest[:2], mutated(rng, rest[2])]
    elif kind in OPS and rng.random() < 0.6:
        statements[at] = [kind, rest[0], rest[2], rest[1]]
    elif kind == "late" or rng.random() < 0.5:
        del statements[at]
    else:
        statements.insert(
            rng.randrange(len(statements)), statements.pop(at) if at else statements[0]
        )
    return statements


def run(statements, state, memory, seen):
    for kind, to, x, y in statements:
        if kind == "loop":
            for counter in range(int(x), state["n"]):
                state[to] = counter
                run(y, state, memory, seen)
        elif kind == "late":
            state[to] = 0 if state[x] == y else state[to]
        elif kind == "load":
            state[to] = memory[state[x] % SIZE]
        elif kind == "store":
            memory[state[x] % SIZE] = state[y] % 4
        elif kind == "see":
            seen.append((state[x] % 4, *memory))
        else:
            state[to] = OPS[kind](state[x] % 4, state[y] % 4)


def behaviour(statements, inputs, contents):
    state, memory, seen = dict(inputs), list(contents), []
    run(statements, state, memory, seen)
    return state["a"], memory, seen


class Speller:
    def __init__(self, form):
        self.form, self.lines, self.count = form, [], 0

    def add(self, text):
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def narrow(self, name, names):
        if name in REGISTERS:
            return names[name]
        return self.add(f"arith.index_castui {names[name]} : index to i2")

    def address(self, name, names):
        return self.add(f"arith.index_castui {self.narrow(name, names)} : i2 to index")

    def block(self, statements, names):
        for kind, to, x, y in statements:
            if kind == "loop":
                self.loop(to, f"%k{x}", y, names)
            elif kind == "late":
                is_late = self.add(f"arith.cmpi eq, {names[x]}, %k{y} : index")
                names[to] = self.add(f"arith.select {is_late}, %zero, {names[to]} : i2")
            elif kind == "load":
                names[to] = self.add(f"memref.load %m[{self.address(x, names)}] : {M}")
            elif kind == "store":
                value, at = self.narrow(y, names), self.address(x, names)
                self.lines.append(f"memref.store {value}, %m[{at}] : {M}")
            elif kind == "see":
                self.lines.append(f'"test.see"({self.narrow(x, names)}) : (i2) -> ()')
            else:
                a, b = self.narrow(x, names), self.narrow(y, names)
                names[to] = self.add(f"arith.{kind} {a}, {b} : i2")

    def loop(self, counter, start, body, names):
        self.count += 1
        tag, types = self.count, "i2, i2, i2"
        inner = {name: f"%{name}_{tag}" for name in (counter, *REGISTERS)}
        i, *carried = inner.values()
        initial = [names[name] for name in REGISTERS]
        if self.form == "cf":
            head = ", ".join(f"{name}: i2" for name in carried)
            self.lines.append(f"cf.br ^head{tag}({start}, {', '.join(initial)} : index, {types})")
            self.lines.append(f"^head{tag}({i}: index, {head}):")
            more = self.add(f"arith.cmpi slt, {i}, %n : index")
            self.lines += [f"cf.cond_br {more}, ^body{tag}, ^end{tag}", f"^body{tag}:"]
        else:
            bound = ", ".join(f"{a} = {b}" for a, b in zip(carried, initial, strict=True))
            bounds = f"{start} to %n" + " step %k1" * (self.form == "scf")
            header = f"{self.form}.for {i} = {bounds} iter_args({bound}) -> ({types}) {{"
            self.lines.append(f"%r{tag}:3 = {header}")
        inner = names | inner
        self.block(body, inner)
        passed = ", ".join(inner[name] for name in REGISTERS)
        if self.form == "cf":
            following = self.add(f"arith.addi {i}, %k1 : index")
            self.lines += [
                f"cf.br ^head{tag}({following}, {passed} : index, {types})",
                f"^end{tag}:",
            ]
        else:
            self.lines += [f"{self.form}.yield {passed} : {types}", "}"]
            carried = [f"%r{tag}#{n}" for n in range(3)]
        names.update(zip(REGISTERS, carried, strict=True))


def spelled(statements, form):
    speller, names = Speller(form), {name: f"%{name}" for name in REGISTERS}
    speller.lines += [f"%k{n} = arith.constant {n} : index" for n in range(TRIPS + 2)]
    speller.lines.append("%zero = arith.constant 0 : i2")
    speller.block(statements, names)
    return ";".join([*speller.lines, f"return {names['a']}"])


@pytest.mark.parametrize("form", ["scf", "affine", "cf"])
@generated(5)
def test_a_proof_by_induction_holds_on_concrete_runs(form, rng):
    original = [["loop", "i2", "0", block(rng, 1, ["i2"])], *block(rng, 1, [])]
    source, target = rng.sample([original, mutated(rng, original)], 2)
    signature = f"(%a: i2, %b: i2, %c: i2, %n: index, %m: {M}) -> i2"
    text = pair(signature, spelled(source, "scf"), spelled(target, form))
    differs = False
    for _ in range(150):
        inputs = {name: rng.randrange(4) for name in REGISTERS} | {"n": rng.randrange(TRIPS + 4)}
        contents = [rng.randrange(4) for _ in range(SIZE)]
        differs |= behaviour(source, inputs, contents) != behaviour(target, inputs, contents)
    found = prove_by_induction(*read_claim(text).pairs, execution_settings(), Effort(solver()))
    event(f"differs: {differs}, proved: {bool(found)}")
    assert not (differs and found), text
    assert found or source != target, text
