"""A plain interpreter: a register file for each lane, and a list of the lanes that are active."""

from tests.oracles.programs import subgroups
from tests.oracles.programs.integers import Undefined, evaluate, signed
from tests.oracles.programs.subgroups import UNSPECIFIED, Open


class TooLong(Exception):
    """An `scf` loop runs more often than the limit."""


def dominators(successors, roots):
    """For each node, those on every path to it from a root."""
    found = {node: {node} if node in roots else set(successors) for node in successors}
    for _ in successors:
        for node in set(successors) - set(roots):
            before = [found[other] for other in successors if node in successors[other]]
            found[node] = {node} | set(successors).intersection(*before)
    return found


def _meeting_point(region, position):
    """The nearest block after this one on every path out of the region, if any."""
    came_from = {
        node: [n for n, block in enumerate(region) if node in dict(block.ops[-1].jumps)]
        for node in range(len(region))
    }
    exits = [
        n for n, block in enumerate(region) if block.ops[-1].name.endswith(("return", "yield"))
    ]
    after = dominators(came_from, exits)
    return max(after[position] - {position}, key=lambda node: len(after[node]), default=None)


class Simulator:
    def __init__(self, size, trip_limit):
        self.size = size
        self.trip_limit = trip_limit
        self.registers = [{} for _ in range(size)]
        self.observed = [[] for _ in range(size)]

    def run(self, function, arguments):
        """From each active lane's arguments to all that it shows: its events, then its result."""
        results = self.region(function, arguments)
        return {lane: [*self.observed[lane], *results[lane]] for lane in arguments}

    def read(self, lane, variables):
        return [self.registers[lane][variable] for variable in variables]

    def write(self, variables, rows):
        for lane, row in rows.items():
            self.registers[lane].update(zip(variables, row, strict=True))

    def region(self, region, arguments):
        """Run for the lanes that have arguments, and give what each of them yields."""
        self.write(region[0].arguments, arguments)
        yielded = {}
        if arguments:
            self.walk(region, 0, list(arguments), None, yielded)
        return yielded

    def walk(self, region, position, lanes, until, yielded):
        while position != until:
            *body, last = region[position].ops
            for op in body:
                self.write(op.results, self.results(op, lanes))
            if last.name == "ub.unreachable":
                raise Undefined
            if not last.jumps:
                yielded |= {lane: self.read(lane, last.operands) for lane in lanes}
                return
            groups = {}
            for lane in lanes:
                target, values = last.jumps[self.jump_taken(last, lane)]
                self.write(region[target].arguments, {lane: self.read(lane, values)})
                groups.setdefault(target, []).append(lane)
            if len(groups) == 1:
                (position,) = groups
                continue
            position = _meeting_point(region, position)
            for target, group in groups.items():
                self.walk(region, target, group, position, yielded)
            if position is None:
                return

    def jump_taken(self, op, lane):
        if op.name == "cf.br":
            return 0
        selector = _steering(self.read(lane, op.operands)[0])
        if op.name == "cf.cond_br":
            return 1 - selector
        return op.kind.index(selector) + 1 if selector in op.kind else 0

    def results(self, op, lanes):
        rows = {lane: self.read(lane, op.operands) for lane in lanes}
        dialect, name = op.name.split(".")
        if dialect == "scf":
            return getattr(self, f"scf_{name}")(op, rows)
        if name != "select" and any(UNSPECIFIED in v for row in rows.values() for v in row):
            raise Open
        if dialect == "gpu":
            values = [{lane: rows[lane][n] for lane in lanes} for n in range(len(op.operands))]
            results = getattr(subgroups, name)(op, self.size, lanes, *values)
            return {lane: [result[lane] for result in results] for lane in lanes}
        if dialect == "test":
            for lane in lanes:
                self.observed[lane] += rows[lane]
            return {}
        return {lane: [_elementwise(op, name, row)] for lane, row in rows.items()}

    def scf_execute_region(self, op, rows):
        return self.region(op.regions[0], rows)

    def scf_if(self, op, rows):
        taken = {lane: [] for lane, (condition,) in rows.items() if _steering(condition)}
        others = {lane: [] for lane in rows if lane not in taken}
        return self.region(op.regions[0], taken) | self.region(op.regions[1], others)

    def scf_for(self, op, rows):
        width, counts, carried = op.operands[0].type.width, {}, {}
        limit = 2**width if op.kind == "unsigned" else 2 ** (width - 1)
        for lane, (*bounds, initial) in rows.items():
            numbers = [_steering(bound) for bound in bounds]
            start, end, step = numbers if op.kind else (signed(n, width) for n in numbers)
            if step <= 0:
                raise Undefined
            counts[lane], carried[lane] = range(start, end, step), [initial]
        for trip in range(max(map(len, counts.values()))):
            if trip == self.trip_limit:
                raise TooLong
            going = [lane for lane in rows if trip < len(counts[lane])]
            carried |= self.region(
                op.regions[0],
                {lane: [(counts[lane][trip] % 2**width,), *carried[lane]] for lane in going},
            )
            if any(counts[lane][trip] + counts[lane].step >= limit for lane in going):
                raise Undefined
        return carried

    def scf_while(self, op, rows):
        results = {}
        for trip in range(self.trip_limit + 1):
            tested = self.region(op.regions[0], rows)
            going = {lane: row[1:] for lane, row in tested.items() if _steering(row[0])}
            results |= {lane: row[1:] for lane, row in tested.items() if lane not in going}
            if not going:
                return results
            if trip < self.trip_limit:
                rows = self.region(op.regions[1], going)
        raise TooLong


def _steering(value):
    if value == (None,):
        raise Undefined
    if value == (UNSPECIFIED,):
        raise Open
    return value[0]


def _elementwise(op, name, values):
    width, length = op.results[0].type
    if name == "constant":
        return op.kind
    if name == "poison":
        return (None,) * (length or 1)
    columns = [[value[n % len(value)] for value in values] for n in range(length or 1)]
    if name == "select" and UNSPECIFIED in values[0]:
        raise Open
    if name == "select":
        return tuple(None if c is None else then if c else other for c, then, other in columns)
    given = op.operands[0].type.width
    return tuple(evaluate(name, column, given, width, op.kind, op.flags) for column in columns)
