"""A read from a lane that a variable names is a tree of selects: a look-up in a table of values.

This replaces each look-up by an uninterpreted function of its index, one function for each table.
Any model of the formula gives those functions values, so if the result is unsatisfiable, so is the
formula. Two reads then agree if their indices do, and the solver never sees the lanes' values.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeAlias

from proofs.kernel.answers import Answer, Deadline, Strategy, Unknown, Unsat
from proofs.strategies.abstraction import is_costly_op
from proofs.strategies.elements import cases_of
from proofs.strategies.normalising import Normaliser, fixed_variables
from semantics.floats.formats import FloatFormat
from semantics.terms import BOOL, Symbol, Term, any_of, call, concat, constant, fp, ite
from semantics.terms.traversal import substitute, subterms

MIN_INDEX_BITS = 4
MAX_DEPTH = 8  # of the ops that are moved out of a table

Table: TypeAlias = tuple[Term, ...]


class _LookUp(NamedTuple):
    conditions: tuple[Term, ...]  # one for each level of the tree, from its root
    table: Table  # the leaves, starting where every condition is false


def by_tables(formula: Term, normaliser: Normaliser, solve: Strategy, deadline: Deadline) -> Answer:
    """One lane at a time: in one query, the solver would relate the look-ups of all lanes."""
    loose = without_tables(formula, normaliser)
    if loose is formula:
        return Unknown()
    premise, cases = cases_of(normaliser.formula(loose))
    if _calls(cases) == _calls(cases[:1]):  # all lanes read the same entries
        cases = [any_of(cases)]
    is_unsat = all(isinstance(solve(premise & case, deadline), Unsat) for case in cases)
    return Unsat("tables") if is_unsat else Unknown()


def _calls(cases: list[Term]) -> set[Term]:
    return {term for term in subterms(cases) if term.op == "call"}


def without_tables(formula: Term, normaliser: Normaliser) -> Term:
    """A formula that is satisfiable if this one is. It is the same one if it has no look-up."""
    look_ups = _look_ups(formula)
    if not look_ups:
        return formula
    simplified = _given_the_premise(formula, normaliser)
    symbols: dict[Table, Symbol] = {}

    @cache
    def entry(table: Table, index: Term, depth: int) -> Term:
        first = table[0]
        if len(set(table)) == 1:
            return first
        if depth < MAX_DEPTH and _have_one_op(table):
            # An op on every entry is that op on the one looked up. So a value that travels in
            # pieces, or as an integer, is looked up in the same table as the value itself.
            operands = zip(*(term.args for term in table), strict=True)
            return first.rebuilt(tuple(entry(column, index, depth + 1) for column in operands))
        symbol = symbols.setdefault(table, Symbol(f"table {len(symbols)}"))
        if isinstance(first.sort, FloatFormat):
            return fp.from_bits(call(symbol, first.sort.width, index), first.sort)
        found = call(symbol, first.sort or 1, index)
        return found.eq(1) if first.sort == BOOL else found

    def abstracted(look_up: _LookUp) -> Term:
        index = concat(*(ite(condition, constant(1, 1), 0) for condition in look_up.conditions))
        return entry(tuple(map(simplified, look_up.table)), index, 0)

    inner = {arm for tree in look_ups for arm in tree.args[1:]}
    return substitute(
        formula, {t: abstracted(found) for t, found in look_ups.items() if t not in inner}
    )


def _look_ups(formula: Term) -> dict[Term, _LookUp]:
    """The full trees of selects that test one condition at each level, if they are deep enough."""
    found: dict[Term, _LookUp] = {}
    for term in subterms([formula]):
        if term.op == "ite":
            condition, then, otherwise = term.args
            high, low = found.get(then), found.get(otherwise)
            if high and low and high.conditions == low.conditions:
                found[term] = _LookUp((condition, *low.conditions), low.table + high.table)
            else:
                found[term] = _LookUp((condition,), (otherwise, then))
    return {term: each for term, each in found.items() if len(each.conditions) >= MIN_INDEX_BITS}


def _given_the_premise(formula: Term, normaliser: Normaliser) -> Callable[[Term], Term]:
    """Simplifies a term by what the formula fixes, such as which lanes are active."""
    premise, _ = cases_of(formula)
    return normaliser.assuming(fixed_variables(normaliser.formula(premise)))


def _have_one_op(table: Table) -> bool:
    first = table[0]
    forms = {(term.op, term.payload, *(arg.sort for arg in term.args)) for term in table}
    return len(forms) == 1 and bool(first.args) and not is_costly_op(first)
