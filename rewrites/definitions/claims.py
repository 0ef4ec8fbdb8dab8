"""What definitions mean for a claim as it is read: errors, and the text that reproducers carry."""

from dataclasses import replace
from textwrap import indent

from rewrites.claim import BadInput, Claim, Pair
from rewrites.definitions.library import (
    BadDefinition,
    FunctionDefinition,
    Library,
    OpDefinition,
    PureOp,
    Synonym,
)
from rewrites.mlir.lexing import replace_tokens
from semantics.ir import Location, Op


def with_own_definitions(claim: Claim, own: Library) -> Claim:
    """With those that its file states."""
    return _carrying(replace(claim, definitions=own), own, Library())


def with_given_definitions(claim: Claim, given: Library) -> Claim | BadInput:
    """With those that the options name, once all of them are seen to suit the claim."""
    try:
        library = given + claim.definitions
        _places(library)
        for op in (op for pair in claim.pairs for op in _ops(pair)):
            if isinstance(definition := library.behind(op.name), FunctionDefinition):
                _check_arity(definition, op)
    except BadDefinition as error:
        return BadInput(error.location, error.message)
    return _carrying(claim, library, claim.definitions) if given else claim


def _places(library: Library) -> dict[str, Location]:
    from rewrites.definitions.meanings import meanings_of  # it loads every dialect

    return meanings_of(library).places


def _ops(pair: Pair) -> list[Op]:
    return [op for side in (pair.source, pair.target) for op in side.ops()]


def _check_arity(definition: FunctionDefinition, op: Op) -> None:
    for what, stated, actual in (
        ("operands", definition.operand_types, op.operands),
        ("results", definition.result_types, op.results),
    ):
        if len(stated) != len(actual):
            counts = f"{len(stated)} here, but {len(actual)} at {op.location}"
            raise BadDefinition(
                definition.location, f"the number of {what} of {op.name} is {counts}"
            )


def _carrying(claim: Claim, library: Library, carried: Library) -> Claim:
    """Each text that stands for the claim gets the definitions that it needs and lacks."""

    def completed(text: str, pairs: tuple[Pair, ...]) -> str:
        if not text:
            return text
        ops = {op.name for pair in pairs for op in _ops(pair)}
        used = library.reached_from(ops)
        present = carried.reached_from(ops)
        parts = [_as_text(each) for each in used if each not in present]
        parts += (
            f"// INERT: {inert.name}{inert.owner and ' of '}{inert.owner}"
            for inert in library.inert
            if inert.name in text and inert not in carried.inert
        )
        if library.plugins:
            places, ops = _places(library), ops.union(*(each.uses for each in used))
            files = {places[op].file for op in ops & places.keys()} & set(library.plugins)
            parts += (f"// Check it with --define {file!a}." for file in sorted(files))
        return text + "".join(f"\n{part}\n" for part in parts)

    return replace(
        claim,
        pairs=tuple(replace(p, standalone=completed(p.standalone, (p,))) for p in claim.pairs),
        statement=completed(claim.statement, claim.pairs),
    )


def _as_text(definition: OpDefinition) -> str:
    """In a module and with aliases of its own, so that no name clashes with the pair's."""
    if isinstance(definition, Synonym):
        return f"// MEANS: {definition.op} = {definition.meaning}"
    if isinstance(definition, PureOp):
        return f"// PURE: {definition.op}"
    tag = definition.fingerprint[:6]
    code = f"module @definition_{tag} {{\n{indent(definition.code, '  ')}\n}}"
    names = [alias.partition("=")[0].strip() for alias in definition.aliases]
    text = replace_tokens("\n".join([*definition.aliases, code]), {n: f"{n}_{tag}" for n in names})
    return "\n".join(map(str.rstrip, text.split("\n")))
