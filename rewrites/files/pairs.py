"""Finds the @src and @tgt functions of a module, and makes pairs of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from textwrap import indent

from rewrites.claim import Pair
from rewrites.mlir.lexing import STRING, SYMBOL
from rewrites.mlir.module import Definition, Module
from rewrites.text import InputError
from semantics.ir import Function
from semantics.ir.dialects import is_upstream

Sides = tuple[Definition, Definition]

_SYMBOL_USE = re.compile(rf"{SYMBOL}|(?:sym_name = )?{STRING}")
_OTHER_SIDE = {"src": "tgt", "tgt": "src"}
# What people write for `src` and `tgt` when they forget the rule, at either end of a name.
_LOOKALIKES = {
    "src": ("tgt", "dst", "target"),
    "source": ("target", "tgt"),
    "before": ("after",),
    "original": ("optimized", "optimised", "rewritten"),
}


def partner_name(name: str) -> str | None:
    side = _OTHER_SIDE.get(name[:3])
    return side + name[3:] if side else None


def find_sides(module: Module) -> Iterator[Sides | InputError]:
    """Partners share a module, unless each is the only function of its name."""
    named = module.by_name
    for symbol in module.symbols.values():
        if (wanted := partner_name(symbol.name)) is None:
            continue
        partner = module.symbols.get((symbol.scope, wanted))
        if not partner and len(named.get(wanted, ())) == len(named[symbol.name]) == 1:
            partner = named[wanted][0]
        if partner and symbol.name.startswith("src"):
            yield symbol, partner
        elif not partner and symbol not in module.called:
            yield InputError(f"@{symbol.name} has no matching @{wanted}", symbol.line)


def unpaired(module: Module, pairs: Iterable[Sides]) -> list[Definition]:
    """The symbols that no pair holds or reaches. A lone @src or @tgt is an error of its own."""
    reached = {each for sides in pairs for side in sides for each in (side, *side.references)}
    symbols = module.symbols.values()
    return [each for each in symbols if each not in reached and not partner_name(each.name)]


def lookalike_pairs(functions: list[Definition]) -> Iterator[InputError]:
    """Two functions that were plainly meant as a pair must not go unchecked with exit status 0."""
    by_name = {each.name.lower(): each for each in functions if each.has_body}
    for name, source in by_name.items():
        partners = (
            name.replace(word, other, 1)
            for word, others in _LOOKALIKES.items()
            if name.startswith(word) or name.endswith(word)
            for other in others
        )
        if target := next(filter(None, map(by_name.get, partners)), None):
            yield InputError(
                f"@{source.name} and @{target.name} look like a pair, but the names of a pair "
                "must start with @src and @tgt",
                source.line,
            )


def make_pair(source: Definition, target: Definition, label: str = "") -> Pair:
    for side in (source, target):
        if not side.has_body:
            raise InputError(f"@{side.name} has no body", side.line)
    before, after = _signature(source.function), _signature(target.function)
    if before != after:
        message = f"the signatures differ: @{source.name} is {before}, @{target.name} is {after}"
        raise InputError(message, target.line)
    standalone = standalone_text(source, target)
    return Pair(source.program, target.program, label, source.listing, target.listing, standalone)


def in_module(name: str, text: str, home: Definition | None = None) -> str:
    """Functions in a module of the kind that they need. `home` is one of them."""
    kind = "gpu.module" if re.search(r"\bgpu\.func\b", text) else "module"
    if home and not is_upstream(home.enclosing[-1].name):
        kind = home.enclosing[-1].name if home.enclosing[-1].name.endswith(".module") else kind
    return f"{kind} @{name} {{\n{indent(text, '  ')}\n}}"


def renamed(text: str, names: dict[str, str]) -> str:
    """Rename functions. It is a swap, in case a callee already has the new name."""
    swaps = {new: old for old, new in names.items()} | names
    forms = "@{}", '@"{}"', 'sym_name = "{}"'
    tokens = {form.format(old): form.format(new) for old, new in swaps.items() for form in forms}
    return _SYMBOL_USE.sub(lambda token: tokens.get(token[0], token[0]), text)


def _signature(function: Function) -> str:
    arguments, results = function.argument_types, function.result_types
    return f"({', '.join(map(str, arguments))}) -> ({', '.join(map(str, results))})"


def standalone_text(source: Definition, target: Definition, header: str = "") -> str:
    """A file with the pair as @src and @tgt, below a header that may name aliases too."""
    outline = source.module.outline
    scopes = defaultdict(list)
    used = source.used_globals + target.used_globals
    for definition in dict.fromkeys(used + source.with_callees + target.with_callees):
        scopes[definition.scope].append(definition.code)
    parts = outline.aliases_in(header + "\n".join(chain(*scopes.values())))
    for number, (scope, functions) in enumerate(scopes.items()):
        text = "\n".join(functions)
        home = source if scope == source.scope else target
        parts.append(in_module(f"scope{number}", text, home) if scope else text)
    text = renamed("\n".join(parts), {source.name: "src", target.name: "tgt"})
    return header + re.sub(r"(?m)(?<! ) +$", "", text) + "\n"
