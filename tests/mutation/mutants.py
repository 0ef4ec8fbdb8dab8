"""Every small change to a module's syntax tree that the tests should notice."""

import ast
from collections import Counter, defaultdict
from copy import copy
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from textwrap import shorten


def _both_ways(*pairs):
    return dict(pairs) | {b: a for a, b in pairs}


OPERATORS = _both_ways(
    *((ast.Add, ast.Sub), (ast.Mult, ast.FloorDiv), (ast.LShift, ast.RShift)),
    *((ast.BitAnd, ast.BitOr), (ast.And, ast.Or), (ast.Lt, ast.LtE), (ast.Gt, ast.GtE)),
    *((ast.Eq, ast.NotEq), (ast.Is, ast.IsNot), (ast.In, ast.NotIn)),
) | {ast.BitXor: ast.BitOr, ast.Mod: ast.FloorDiv, ast.Pow: ast.Mult}

# Terms spell most of their operators as names.
NAMES = _both_ways(
    *(("TRUE", "FALSE"), ("all_of", "any_of"), ("all", "any"), ("min", "max"), ("eq", "ne")),
    *(("ult", "ule"), ("ugt", "uge"), ("slt", "sle"), ("sgt", "sge")),
    *(("lshr", "ashr"), ("udiv", "sdiv"), ("urem", "srem")),
)

# Types, checks of our own invariants and storage hints: no verdict depends on them.
_SKIPPED_FIELDS = {"annotation", "returns"}
_SKIPPED_KEYWORDS = {"strict", "frozen", "slots", "maxsize"}


@dataclass(frozen=True)
class Mutant:
    path: Path
    number: int | None  # among the module's mutants; None changes nothing, as a control
    line: int
    statement: range  # its lines, by which coverage finds the tests that reach the mutant
    uses: tuple  # the lines that read the constant of the module that it changes, if any
    scope: str  # the module, and the function or constant in it
    change: str  # unique in the scope, and the same when lines move

    @property
    def name(self):
        return f"{self.scope}: {self.change}"

    def compiled(self):
        tree, original, changed = _parsed(self.path), None, None
        if self.number is not None:
            _, _, original, changed = next(islice(_changes(tree), self.number, None))

        class Swap(ast.NodeTransformer):
            def visit(self, node):
                return ast.copy_location(changed, node) if node is original else super().visit(node)

        tree = ast.fix_missing_locations(Swap().visit(tree))
        return compile(tree, self.path.resolve(), "exec", dont_inherit=True)


def _parsed(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def _with(node, **fields):
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _variants(node):
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in OPERATORS:
            yield _with(node, op=OPERATORS[type(op)]())
        case ast.Compare(ops=ops):
            for n, op in enumerate(ops):
                yield _with(node, ops=[*ops[:n], OPERATORS[type(op)](), *ops[n + 1 :]])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(body=then, orelse=otherwise):
            yield _with(node, body=otherwise, orelse=then)
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield ast.Constant(value + 1)
        case ast.Name(id=name, ctx=ast.Load()) if name in NAMES:
            yield _with(node, id=NAMES[name])
        case ast.Attribute(attr=name) if name in NAMES:
            yield _with(node, attr=NAMES[name])
        case ast.Expr(value=ast.Call()) | ast.Raise():
            yield ast.Pass()


def _is_skipped(node):
    match node:
        case ast.Assert() | ast.AnnAssign(annotation=ast.Name(id="TypeAlias")):
            return True
    return isinstance(node, ast.keyword) and node.arg in _SKIPPED_KEYWORDS


def _changes(node, names=(), statement=None):
    if _is_skipped(node):
        return
    statement = node if isinstance(node, ast.stmt) else statement
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            names = (*names, name)
        case ast.Assign(targets=[ast.Name(id=name)]) if not names:
            names = (name,)
    yield from ((names, statement, node, variant) for variant in _variants(node))
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in _SKIPPED_FIELDS:
                yield from _changes(child, names, statement)


def _spelled(node):
    return shorten(ast.unparse(node), 60, placeholder=" …")


def mutants_of(path):
    module, seen = ".".join(path.with_suffix("").parts).removeprefix("semantics."), Counter()
    tree, uses = _parsed(path), defaultdict(list)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            uses[node.id].append(node.lineno)
    for number, (names, statement, node, changed) in enumerate(_changes(tree)):
        scope, change = ".".join((module, *names)), f"{_spelled(node)} → {_spelled(changed)}"
        seen[scope, change] += 1
        if seen[scope, change] > 1:
            change += f" #{seen[scope, change]}"
        lines = range(statement.lineno, statement.end_lineno + 1)
        read_at = uses[names[0]] if names and statement.col_offset == 0 else ()
        yield Mutant(path, number, node.lineno, lines, tuple(read_at), scope, change)
