"""Small programs on two-element memrefs of i1, and their meaning by brute force.

A statement is a tuple. Its operands are positions in the lists of memrefs, values and indices so
far. The function takes two memrefs, which may overlap, a value and two indices.
"""

from itertools import product

MEMREF = "memref<2xi1, strided<[?], offset: ?>>"
POISON = None
KINDS = {  # the sorts of each statement's operands, and how often it is drawn
    "load": ("mi", 4),
    "store": ("vmi", 5),
    "store if": ("vvmi", 2),
    "not": ("v", 1),
    "alloc": ("", 1),
    "reverse": ("m", 1),
    "select": ("vmm", 1),
    "copy": ("mm", 2),
    "dealloc": ("m", 0.3),
}
MAKES = {"load": "v", "not": "v", "alloc": "m", "reverse": "m", "select": "m"}
_AT_START = {"m": 2, "v": 1, "i": 5}  # the indices are 0, 1, i, j and i + j


class Undefined(Exception):
    pass


def program(rng):
    """Operands are drawn large and wrapped when used, so any edit leaves a valid program."""
    kinds = rng.choices(list(KINDS), [weight for _, weight in KINDS.values()], k=rng.randint(2, 6))
    return [(kind, *(rng.randrange(60) for _ in KINDS[kind][0])) for kind in kinds]


def mutated(rng, statements):
    edited, at = list(statements), rng.randrange(len(statements))
    match rng.choice(["drop", "swap", "swap", "repeat", "replace"]):
        case "drop":
            del edited[at]
        case "swap":
            edited[at - 1], edited[at] = edited[at], edited[at - 1]
        case "repeat":
            edited.insert(rng.randrange(len(edited)), edited[at])
        case "replace":
            edited[at] = program(rng)[0]
    return edited


def _resolved(statements):
    """Each statement's kind, the names of its operands, and that of its result."""
    counts = dict(_AT_START)
    for kind, *operands in statements:
        sorts = KINDS[kind][0]
        names = [f"%{sort}{n % counts[sort]}" for sort, n in zip(sorts, operands, strict=True)]
        made = MAKES.get(kind)
        yield kind, names, made and f"%{made}{counts[made]}"
        if made:
            counts[made] += 1
    yield "return", [f"%v{counts['v'] - 1}"], None


_SPELLINGS = {
    "load": "{r} = memref.load {0}[{1}] : {M}",
    "store": "memref.store {0}, {1}[{2}] : {M}",
    "store if": "scf.if {0} {{ memref.store {1}, {2}[{3}] : {M} }}",
    "not": "{r} = arith.xori {0}, %true : i1",
    "alloc": "{r}_ = memref.alloc() : memref<2xi1>\n{r} = memref.cast {r}_ : memref<2xi1> to {M}",
    "reverse": "{r} = memref.subview {0}[1] [2] [-1] : {M} to {M}",
    "select": "{r} = arith.select {0}, {1}, {2} : {M}",
    "copy": "memref.copy {0}, {1} : {M} to {M}",
    "dealloc": "memref.dealloc {0} : {M}",
    "return": "return {0} : i1",
}


def spelled(name, statements):
    types = {"a": "memref<2xi1>", "b": "memref<2xi1>", "v0": "i1", "i": "i1", "j": "i1"}
    arguments = ", ".join(f"%{n}: {type} {{llvm.noundef}}" for n, type in types.items())
    lines = (_SPELLINGS[k].format(*names, r=r, M=MEMREF) for k, names, r in _resolved(statements))
    body = "\n".join(lines)
    return f"""func.func @{name}({arguments}) -> i1 {{
%true = arith.constant true
%i0 = arith.constant 0 : index
%i1 = arith.constant 1 : index
%i2 = arith.index_castui %i : i1 to index
%i3 = arith.index_castui %j : i1 to index
%i4 = arith.addi %i2, %i3 : index
%m0 = memref.cast %a : memref<2xi1> to {MEMREF}
%m1 = memref.cast %b : memref<2xi1> to {MEMREF}
{body}
}}
"""


def _run(statements, a, b, contents, value, i, j):
    """A memref is its two cells and whether it may be freed. A cell is a buffer and a position."""
    memory, freed = dict(contents), set()
    known = {"%m0": (a, True), "%m1": (b, True), "%v0": value}
    known |= {f"%i{n}": index for n, index in enumerate((0, 1, i, j, i + j))}

    def require(condition):
        if not condition:
            raise Undefined

    def cells(memref):
        require(memref is not POISON and memref[0][0][0] not in freed)
        return memref[0]

    def cell(memref, index):
        require(index < 2)
        return cells(memref)[index]

    for kind, names, result in statements:
        match kind, *(known[name] for name in names):
            case "load", memref, index:
                known[result] = memory.get(cell(memref, index), POISON)
            case "store", stored, memref, index:
                memory[cell(memref, index)] = stored
            case "store if", condition, stored, memref, index:
                require(condition is not POISON)
                memory |= {cell(memref, index): stored} if condition else {}
            case "not", operand:
                known[result] = POISON if operand is POISON else 1 - operand
            case ("alloc",):
                known[result] = ((result, 0), (result, 1)), True
            case "reverse", memref:
                known[result] = memref and (memref[0][::-1], False)
            case "select", condition, this, that:
                known[result] = POISON if condition is POISON else this if condition else that
            case "copy", source, target:
                old, new = cells(source), cells(target)
                require(old == new or set(old).isdisjoint(new))
                memory |= {to: memory.get(at, POISON) for at, to in zip(old, new, strict=True)}
            case "dealloc", memref:
                buffer = cells(memref)[0][0]
                require(memref[1])
                freed.add(buffer)
            case "return", returned:
                return returned, memory, freed
    raise AssertionError


def verdict_by_brute_force(source, target):
    source, target = list(_resolved(source)), list(_resolved(target))
    a, is_ever_defined = (("a", 1), ("a", 2)), False
    for b in [(("b", 0), ("b", 1)), *((("a", n), ("a", n + 1)) for n in range(4))]:
        outside = sorted({*a, *b})
        for held in product((0, 1, POISON), repeat=len(outside)):
            for scalars in product((0, 1), repeat=3):
                inputs = a, b, list(zip(outside, held, strict=True)), *scalars
                try:
                    old, before, gone = _run(source, *inputs)
                except Undefined:
                    continue
                is_ever_defined = True
                try:
                    new, after, freed = _run(target, *inputs)
                except Undefined:
                    return "refuted"
                live = [cell for cell in outside if cell[0] not in gone]
                pairs = [(old, new), *((before[cell], after[cell]) for cell in live)]
                if any(x not in (POISON, y) for x, y in pairs) or any(c[0] in freed for c in live):
                    return "refuted"
    return "proved" if is_ever_defined else "vacuous"
