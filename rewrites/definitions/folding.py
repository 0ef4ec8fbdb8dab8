"""The claims of `check-definitions`: on constants, each defined op refines to what it folds to."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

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
_MOST_FORMS = 3  # of one op
_EDGES = 5  # every pair of the first so many special numbers is tried
_SAMPLES = 48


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
    for op, place in meanings.places.items():
        semantics = meanings.registry.ops[op]
        if semantics.level is Level.BRANCH:
            continue
        candidates = [form for form in seen if form.op == op] + _guessed_forms(semantics, library)
        claims: list[Found] = list(_claims(tool, _valid(tool, candidates), place))
        yield from claims or [Unchecked(place, f"{op}, which {tool.name} did not fold")]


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
    """The first few that the program accepts."""
    plain = (replace(f, attributes="") if f.attributes == "{}" else f for f in forms)
    forms = [f for f in dict.fromkeys(plain) if f.results and all(map(element_of, f.operands))]
    texts = [form.function("probe", [1] * len(form.operands)) for form in forms]
    outputs = tool.run_once(texts, ()) if texts else []
    return [form for form, output in zip(forms, outputs, strict=False) if output][:_MOST_FORMS]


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


def _claims(tool: Tool, forms: list[Form], place: Location) -> Iterator[Claim]:
    for form in forms:
        types = [element for type in form.operands if (element := element_of(type))]
        samples = _samples(types, form.op)
        text = "".join(form.function(f"sample{n}", each) for n, each in enumerate(samples))
        (module,) = tool.read([Chunk(text, f"{form.op} on constants")])
        if isinstance(module, InputError):
            continue
        changes = run_passes(tool, [trusted_stage((_FOLD,))], module.definitions)
        labels = (", ".join(map(number_in_words, sample, types)) for sample in samples)
        outputs = dict(zip(map(changes.__getitem__, module.definitions), labels, strict=True))
        name = f"{form.op} {form.properties}{form.attributes}".strip() + f" : {form.signature}"
        claim = Claim(place, name, combination=Combination.FAMILY, source_hash=short_hash(name))
        claim = _with_folds(claim, form.op, outputs)
        if claim.pairs or claim.settled:
            yield claim


def _with_folds(claim: Claim, op: str, labels: dict[Change, str]) -> Claim:
    for change, label in labels.items():
        if isinstance(target := change.target, InputError):
            claim = failed(claim, target, f"on {label}, {target.message}")
        elif isinstance(target, Definition) and f'"{op}"' not in target.generic:
            fold = claim_of_change(replace(claim, pairs=()), change.source, target)
            if isinstance(fold, Claim) and fold.pairs:
                pairs = (*claim.pairs, replace(fold.pairs[0], label=label))
                claim = replace(claim, pairs=pairs, switches=fold.switches)
    return claim
