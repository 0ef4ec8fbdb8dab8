"""The claims of `check-definitions`: on constants, each defined op refines to what it folds to."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress, product

from rewrites.changes.claims import claim_of_change, failed
from rewrites.claim import Claim, Combination, Found, Unchecked
from rewrites.definitions.instances import ATTRIBUTE, DEFAULT, read_code
from rewrites.definitions.library import FunctionDefinition, Library
from rewrites.definitions.meanings import meanings_of
from rewrites.explore.edits.numbers import Related, numbers_for
from rewrites.explore.literals import (
    Scalar,
    element_of,
    number_in_words,
    width_of,
    wrapped,
    write_numbers,
)
from rewrites.mlir.module import Definition, Module, short_hash
from rewrites.mlir.parsers import Parser
from rewrites.mlir.tool import Tool, find_tool
from rewrites.mlir.types import split_signature
from rewrites.passes.flags import trusted_stage
from rewrites.passes.running import Change, run_passes
from rewrites.text import Chunk, InputError, Source, bad_source
from semantics.execution.registry import Level, OpSemantics
from semantics.ir import Location

_FOLD = "--canonicalize"
_USUAL_TYPES = ("i32", "i64", "index", "f32", "f64")
_MOST_FORMS = 2  # of one op
_FORMS_PER_LAUNCH = 20
_EDGES = 5  # every pair of the first so many special numbers is tried
_SAMPLES = 40


@dataclass(frozen=True)
class Form:
    """An op with its types and attributes, which lacks only operands."""

    op: str
    operands: tuple[str, ...]
    results: tuple[str, ...]
    properties: str = ""
    attributes: str = ""

    @property
    def signature(self) -> str:
        return f"({', '.join(self.operands)}) -> ({', '.join(self.results)})"

    def samples(self) -> dict[str, str]:
        """A function for each choice of operands, by those in words."""
        types = [element for type in self.operands if (element := element_of(type))]
        return {
            " and ".join(map(number_in_words, numbers, types)): self.function(f"sample{n}", numbers)
            for n, numbers in enumerate(_samples(types, self.op))
        }

    def function(self, name: str, numbers: Sequence[int]) -> str:
        operands = [f"%operand{n}" for n in range(len(self.operands))]
        results = ", ".join(f"%result{n}" for n in range(len(self.results)))
        properties = self.properties and f"<{self.properties}>"
        lines = [
            f"{value} = arith.constant {write_numbers([number], type)}"
            for value, number, type in zip(operands, numbers, self.operands, strict=True)
        ]
        lines += (
            f'{results} = "{self.op}"({", ".join(operands)}){properties}{self.attributes}'
            f" : {self.signature}",
            f"return {results} : {', '.join(self.results)}",
        )
        body = "".join(f"  {line}\n" for line in lines)
        return f"func.func @{name}() -> ({', '.join(self.results)}) {{\n{body}}}\n"


def claims_from_folding(
    name: str, library: Library, tests: Sequence[Source], mlir_opt: str | None, timeout: float
) -> Iterator[Found]:
    """`tests` show how the ops are used, which tells their types and attributes."""
    tool, meanings = find_tool(mlir_opt, timeout), meanings_of(library)
    seen: list[Form] = []
    for test in tests:
        try:
            seen += _forms_in(Parser(tool), test)
        except InputError as error:
            yield bad_source(test, error)
    ops = [meanings.registry.ops[op] for op in meanings.places]
    ops = [op for op in ops if op.level is not Level.BRANCH]
    forms = [form for form in seen if form.op in meanings.places]
    forms += (form for op in ops for form in _guessed_forms(op, library))
    folded = set()
    for form, changes in _folds(tool, _valid(tool, forms)):
        claim = _claim(form, meanings.places[form.op], changes)
        if claim.pairs or claim.settled:
            folded.add(form.op)
            yield claim
    for op in (op.name for op in ops if op.name not in folded):
        yield Unchecked(meanings.places[op], f"{op}, which {tool.name} did not fold")


def _forms_in(parser: Parser, test: Source) -> Iterator[Form]:
    for module in parser.read_each(parser.load(test).split()):
        for op in module.top.descendants() if isinstance(module, Module) else ():
            if op.results and not op.regions:
                operands, results = map(tuple, split_signature(op.signature))
                yield Form(op.name, operands, results, op.properties, op.attributes)


def _guessed_forms(op: OpSemantics, library: Library) -> list[Form]:
    """With one type throughout, and with the types that its definition is written on."""
    count = 2 if op.arity is None else op.arity
    forms = [Form(op.name, (type,) * count, (type,)) for type in _USUAL_TYPES]
    if isinstance(definition := library.behind(op.name), FunctionDefinition):
        forms[:0] = _written_forms(op.name, definition)
    return forms


def _written_forms(op: str, definition: FunctionDefinition) -> Iterator[Form]:
    function = read_code(definition.aliases, definition.code, definition.location).function
    parameters = list(
        zip(map(str, function.argument_types), function.argument_attributes, strict=True)
    )
    operands = tuple(type for type, marks in parameters if ATTRIBUTE not in marks)
    attributes = ", ".join(
        f'"{marks[ATTRIBUTE]}" = {write_numbers([3], type)}'
        for type, marks in parameters
        if ATTRIBUTE in marks and DEFAULT not in marks and type != "i1" and element_of(type)
    )
    form = Form(op, operands, tuple(map(str, function.result_types)), "", f"{{{attributes}}}")
    yield form
    if operands and form.results == operands[:1]:  # such as a shift, whose amount keeps its type
        yield from (replace(form, operands=(t, *operands[1:]), results=(t,)) for t in _USUAL_TYPES)


def _valid(tool: Tool, forms: list[Form]) -> list[Form]:
    """For each op, the first few that the program accepts."""
    plain = (replace(f, attributes="") if f.attributes == "{}" else f for f in forms)
    forms = [f for f in dict.fromkeys(plain) if f.results and all(map(element_of, f.operands))]
    texts = [form.function("probe", [1] * len(form.operands)) for form in forms]
    outputs: list[str] = []
    while len(outputs) < len(texts):  # after a crash, go on behind the text that caused it
        outputs += [*tool.run_once(texts[len(outputs) :], ()), ""]
    by_op: dict[str, list[Form]] = {}
    for form in compress(forms, outputs):
        by_op.setdefault(form.op, []).append(form)
    return [form for accepted in by_op.values() for form in accepted[:_MOST_FORMS]]


def _samples(types: list[Scalar], seed: str) -> list[tuple[int, ...]]:
    """Edges against edges, then a mix of special, small and arbitrary numbers."""
    draw = random.Random(seed)
    special = [numbers_for(type, Related([], [width_of(type)], [])) for type in types]
    edges = list(product(*(numbers[:_EDGES] for numbers in special)))
    samples = dict.fromkeys(draw.sample(edges, min(len(edges), _EDGES**2)))

    def number(type: Scalar, special: list[int]) -> int:
        width = width_of(type)
        kinds = draw.choice(special), draw.randrange(40), 1 << draw.randrange(width)
        return wrapped(draw.choice([*kinds, draw.getrandbits(width)]), type)

    for _ in range(_SAMPLES - len(samples)):
        samples[tuple(map(number, types, special))] = None
    return list(samples)


def _folds(tool: Tool, forms: list[Form]) -> Iterator[tuple[Form, dict[str, Change]]]:
    """What becomes of each sample, by its operands in words."""
    for start in range(0, len(forms), _FORMS_PER_LAUNCH):
        batch = {form: form.samples() for form in forms[start : start + _FORMS_PER_LAUNCH]}
        chunks = [
            Chunk("".join(functions.values()), f"{form.op} on constants")
            for form, functions in batch.items()
        ]
        read = zip(batch, tool.read(chunks), strict=True)
        sources = {form: each.definitions for form, each in read if isinstance(each, Module)}
        changes = run_passes(tool, [trusted_stage((_FOLD,))], chain(*sources.values()))
        for form, functions in sources.items():
            yield form, {words: changes[f] for words, f in zip(batch[form], functions, strict=True)}


def _claim(form: Form, place: Location, changes: dict[str, Change]) -> Claim:
    name = f"{form.op} {form.properties}{form.attributes}".strip() + f" : {form.signature}"
    claim = empty = Claim(place, name, combination=Combination.FAMILY, source_hash=short_hash(name))
    for operands, change in changes.items():
        if isinstance(target := change.target, InputError):
            claim = failed(claim, target, f"on {operands}, {target.message}")
        elif isinstance(target, Definition) and f'"{form.op}"' not in target.generic:
            fold = claim_of_change(empty, change.source, target)
            if isinstance(fold, Claim) and fold.pairs:
                pairs = (*claim.pairs, replace(fold.pairs[0], label=operands))
                claim = replace(claim, pairs=pairs, switches=fold.switches)
    return claim
