"""Random programs, and small changes to them."""

from contextlib import contextmanager
from copy import deepcopy
from itertools import count

from tests.oracles.programs import integers
from tests.oracles.programs.language import BOOL, I32, Block, Op, Type, Var, blocks_in
from tests.oracles.programs.simulator import dominators
from tests.oracles.programs.subgroups import REDUCTIONS

BINARY = (*integers.WRAPPING, *integers.SHIFTS, *integers.DIVISIONS, *integers.TOTAL)
MODES = ("xor", "up", "down", "idx")
BACK_EDGES = 2  # how often a lane may jump backward in one graph

STRAIGHT = {"binary": 8, "compare": 2, "select": 3, "resize": 1}
STRUCTURED = STRAIGHT | {"observe": 1, "conditional": 4, "counted_loop": 2, "while_loop": 2}
GRAPHS = STRAIGHT | {"observe": 1, "conditional": 1, "nested_graph": 1}
ACROSS_LANES = {"position": 2, "broadcast": 5, "shuffle": 3, "rotate": 1, "ballot": 2, "reduce": 6}


class Generator:
    def __init__(self, rng, word, statements, lanes=1):
        self.rng, self.word, self.statements, self.lanes = rng, word, statements, lanes
        self.scalar = Type(word.width)
        self.names = count()
        self.scope, self.block, self.depth = [], None, 0

    def function(self, types, *, has_graph):
        entry = Block([self.fresh(type) for type in types])
        if has_graph:
            return self.graph(entry, "func.return")
        with self.inside(entry):
            self.fill(2, 5)
            self.emit("func.return", [self.summary()])
        return [entry]

    def fresh(self, type):
        return Var(f"v{next(self.names)}", type)

    @contextmanager
    def inside(self, block):
        outer = self.scope, self.block, self.depth
        self.scope, self.block, self.depth = self.scope + block.arguments, block, self.depth + 1
        yield
        self.scope, self.block, self.depth = outer

    def emit(self, name, operands, *types, fixed=False, **fields):
        """Add an op, and give its first result. No mutation touches one that is `fixed`."""
        op = Op(name, operands, [self.fresh(type) for type in types], **fields)
        op.visible = () if fixed else tuple(self.scope)
        op.flags |= {f: True for f in _flags_of(op) if not fixed and self.rng.random() < 0.25}
        self.block.ops.append(op)
        self.scope += op.results
        return op.results[0] if types else None

    def constant(self, type, number=None, **fields):
        elements = [self.rng.randrange(2**type.width) for _ in range(type.length or 1)]
        if number is not None or self.rng.random() < 0.6:
            elements = [elements[0] if number is None else number] * len(elements)
        return self.emit("arith.constant", [], type, kind=tuple(elements), **fields)

    def value(self, type):
        known, luck = [v for v in self.scope if v.type == type], self.rng.random()
        if luck < 0.01:
            return self.emit("ub.poison", [], type)
        if type.width == 1 and (not known or luck < 0.5):
            return self.compare(Type(self.word.width, type.length))
        if not known or luck < 0.15:
            return self.constant(type)
        return self.rng.choice(known[-3:] if luck < 0.6 else known)

    def summary(self):
        """A value that depends on the latest one, so that little code is dead."""
        latest = [v for v in self.scope if v.type == self.word][-1]
        if self.rng.random() < 0.5:
            return latest
        return self.emit("arith.xori", [latest, self.value(self.word)], self.word)

    def fill(self, least, most):
        nested = ("conditional", "counted_loop", "while_loop", "nested_graph")
        allowed = {k: w for k, w in self.statements.items() if self.depth < 3 or k not in nested}
        for name in self.rng.choices(
            list(allowed), list(allowed.values()), k=self.rng.randint(least, most)
        ):
            getattr(self, name)()

    def binary(self):
        # Were every op as likely, nearly every program would have UB or give poison.
        name = self.rng.choice([*BINARY, *integers.WRAPPING, *integers.TOTAL])
        self.emit(f"arith.{name}", [self.value(self.word), self.value(self.word)], self.word)

    def compare(self, type=None):
        type, predicate = type or self.word, self.rng.choice(integers.PREDICATES)
        operands = [self.value(type), self.value(type)]
        return self.emit("arith.cmpi", operands, Type(1, type.length), kind=predicate)

    def select(self):
        condition = self.value(self.rng.choice([BOOL, Type(1, self.word.length)]))
        arms = [self.value(self.word), self.value(self.word)]
        self.emit("arith.select", [condition, *arms], self.word)

    def resize(self):
        narrow = Type(self.rng.randrange(1, self.word.width), self.word.length)
        truncated = self.emit("arith.trunci", [self.value(self.word)], narrow)
        self.emit(self.rng.choice(["arith.extsi", "arith.extui"]), [truncated], self.word)

    def observe(self):
        self.emit("test.observe", [self.value(self.word)])

    def body(self, *types):
        block = Block([self.fresh(type) for type in types])
        with self.inside(block):
            self.fill(0, 2)
            self.emit("scf.yield", [self.summary()])
        return [block]

    def conditional(self):
        self.emit("scf.if", [self.value(BOOL)], self.word, regions=[self.body(), self.body()])

    def counted_loop(self):
        kind = self.rng.choice(["", "unsigned"])
        start = self.constant(self.scalar, 0) if self.rng.random() < 0.5 else None
        step = self.constant(self.scalar, 1) if self.rng.random() < 0.7 else None
        bounds = [bound or self.value(self.scalar) for bound in (start, None, step)]
        operands, body = [*bounds, self.value(self.word)], self.body(self.scalar, self.word)
        self.emit("scf.for", operands, self.word, kind=kind, regions=[body])

    def while_loop(self):
        initial, test = self.value(self.word), Block([self.fresh(self.word)])
        with self.inside(test):
            self.fill(0, 1)
            self.emit("scf.condition", [self.compare(self.scalar), self.summary()])
        self.emit("scf.while", [initial], self.word, regions=[[test], self.body(self.word)])

    def nested_graph(self):
        self.emit("scf.execute_region", [], self.word, regions=[self.graph(Block([]), "scf.yield")])

    def reducible_edges(self):
        """Each block's successors. A loop's edge back is a block's first, of two."""
        size = self.rng.randint(3, 6 if self.depth == 0 else 4)
        edges = {block: [] for block in range(size)}
        for block in range(1, size):
            edges[self.rng.randrange(max(block - 2, 0), block)].append(block)
        for block in range(size - 1):
            while len(edges[block]) < 3 and self.rng.random() < (0.8, 0.5, 0.15)[len(edges[block])]:
                edges[block].append(self.rng.randrange(block + 1, size))
            self.rng.shuffle(edges[block])
        above = dominators(edges, [0])
        for block in range(1, size):
            if len(edges[block]) == 1 and self.rng.random() < 0.7:
                edges[block].insert(0, self.rng.choice(sorted(above[block] - {0})))
        return edges, above

    def graph(self, entry, leave):
        """Blocks that pass on a word, and a count of backward jumps that makes every loop end."""
        edges, above = self.reducible_edges()
        fuel_type, scopes, outer = Type(8), {}, self.scope
        later = [
            Block([self.fresh(self.word), self.fresh(fuel_type)]) for _ in range(1, len(edges))
        ]
        region = [entry, *later]
        for position, block in enumerate(region):
            self.scope = scopes.get(max(above[position] - {position}, default=None), outer)
            with self.inside(block):
                fuel = block.arguments[1] if position else self.constant(fuel_type, 0, fixed=True)
                self.fill(0, 2)
                self.terminate(position, edges[position], fuel, leave, position == len(region) - 1)
                scopes[position] = self.scope
        self.scope = outer
        return region

    def terminate(self, position, targets, fuel, leave, is_last):
        jumps = [(target, [self.summary(), fuel]) for target in targets]
        if not targets and not is_last and self.rng.random() < 0.3:
            self.emit("ub.unreachable", [])
        elif not targets:
            self.emit(leave, [self.summary()])
        elif targets[0] <= position:
            one, limit = (self.constant(fuel.type, n, fixed=True) for n in (1, BACK_EDGES))
            jumps[0][1][1] = self.emit("arith.addi", [fuel, one], fuel.type, fixed=True)
            wanted = self.value(BOOL)
            allowed = self.emit("arith.cmpi", [fuel, limit], BOOL, kind="ult", fixed=True)
            again = self.emit("arith.andi", [wanted, allowed], BOOL, fixed=True)
            self.emit("cf.cond_br", [again], jumps=jumps, fixed=True)
        elif len(targets) == 3:
            cases = self.rng.sample(range(2 ** (self.scalar.width - 1)), 2)
            self.emit("cf.switch", [self.value(self.scalar)], kind=cases, jumps=jumps)
        elif len(targets) == 2:
            self.emit("cf.cond_br", [self.value(BOOL)], jumps=jumps)
        else:
            self.emit("cf.br", [], jumps=jumps)

    def lane_number(self, constants):
        if self.rng.random() < 0.75:
            return self.constant(I32, self.rng.choice(constants))
        return self.emit("arith.extui", [self.value(self.scalar)], I32)

    def group_size(self):
        return self.rng.choice([size for size in (1, 2, 2, 4, 4, 8) if size <= self.lanes])

    def position(self):
        self.emit(self.rng.choice(["gpu.lane_id"] * 3 + ["gpu.subgroup_size"]), [], self.scalar)

    def broadcast(self):
        lane = [self.lane_number(range(self.lanes + 1))] if self.rng.random() < 0.4 else []
        self.emit("gpu.subgroup_broadcast", [self.value(self.word), *lane], self.word)

    def shuffle(self):
        width = self.group_size() - (self.rng.random() < 0.2)
        numbers = [self.lane_number(range(width or 1)), self.lane_number([width])]
        operands = [self.value(self.word), *numbers]
        moved = self.emit("gpu.shuffle", operands, self.word, BOOL, kind=self.rng.choice(MODES))
        if self.rng.random() < 0.7:
            self.emit("arith.select", [self.scope[-1], moved, operands[0]], self.word)

    def rotate(self):
        width = self.group_size()
        kind = self.rng.randrange(width), width
        self.emit("gpu.rotate", [self.value(self.word)], self.word, BOOL, kind=kind)

    def ballot(self):
        self.emit("gpu.ballot", [self.value(BOOL)], self.scalar)

    def reduce(self):
        cluster = self.group_size(), self.rng.choice([1, 1, 1, 2])
        flags = {"cluster": cluster} if self.rng.random() < 0.4 else {}
        flags |= {"uniform": True} if self.rng.random() < 0.1 else {}
        kind = self.rng.choice(list(REDUCTIONS))
        self.emit("gpu.subgroup_reduce", [self.value(self.word)], self.word, kind=kind, flags=flags)


def _flags_of(op):
    return integers.FLAGS.get(op.name.removeprefix("arith."), ())


def _changes(rng, block, op):
    """Functions that each change the op a little, and leave the program valid."""
    name = op.name.split(".")[1]

    def set_to(**fields):
        return lambda: vars(op).update(fields)

    for flag in _flags_of(op):
        yield set_to(flags=dict.fromkeys(sorted(op.flags.keys() ^ {flag}), True))
    if name in BINARY:
        yield set_to(name=f"arith.{rng.choice(BINARY)}", flags={})
    if name in (*BINARY, "cmpi", "select"):
        yield set_to(operands=[*op.operands[:-2], op.operands[-1], op.operands[-2]])
    kinds = {"cmpi": integers.PREDICATES, "shuffle": MODES, "subgroup_reduce": list(REDUCTIONS)}
    if name in kinds:
        yield set_to(kind=rng.choice(kinds[name]))
    if name == "constant":
        yield set_to(kind=(*op.kind[1:], op.kind[0] ^ 1))
    if name == "observe":
        yield lambda: block.ops.remove(op)
    if name == "cond_br":
        yield set_to(jumps=op.jumps[::-1])
    for position, operand in enumerate(op.operands):
        other = rng.choice([v for v in op.visible if v.type == operand.type] or [operand])
        yield set_to(operands=[*op.operands[:position], other, *op.operands[position + 1 :]])
    for region in op.regions if name == "if" else ():
        if len(region[0].ops) > 1:  # speculate its first op
            yield lambda ops=region[0].ops: block.ops.insert(block.ops.index(op), ops.pop(0))


def mutated(rng, function):
    function = deepcopy(function)
    for _ in range(rng.choice([1, 1, 2])):
        places = [(block, op) for block in blocks_in(function) for op in block.ops if op.visible]
        rng.choice([change for place in places for change in _changes(rng, *place)])()
    return function
