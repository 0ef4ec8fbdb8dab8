"""Deciding pairs in this process, for tests of the semantics and the prover."""

import re
from dataclasses import replace

from proofs.prover import decide
from proofs.settings import Settings
from rewrites.claim import Claim
from rewrites.files.claims import claims_in_text
from semantics.execution.inputs import Inputs
from semantics.execution.layout import Layout
from semantics.execution.registry import builtin_registry
from semantics.execution.settings import ExecutionSettings
from semantics.readings import ReadingLog, Switch

TIMEOUT = 60  # a busy machine must not change a verdict


def pair(signature, source, target):
    """Two functions with one signature. `;` ends a line, and `%r` is returned by default."""
    results = signature.rpartition("->")[2].strip() if "->" in signature else ""
    types = results[1:-1] if results.startswith("(") else results

    def function(name, body):
        body = body.replace(";", "\n")
        if not re.search(r"\breturn\b", body):
            body += f"\nreturn %r : {types}" if types else "\nreturn"
        elif types and re.search(r"\breturn %[^:\n]*$", body.rstrip()):
            body = f"{body.rstrip()} : {types}"
        return f"func.func @{name}{signature} {{\n{body}\n}}\n"

    return function("src", source) + function("tgt", target)


def read_claim(text):
    (claim,) = claims_in_text(text, "test.mlir")
    assert isinstance(claim, Claim), claim
    return claim


def execution_settings(**settings):
    return ExecutionSettings(builtin_registry(), **settings)


def inputs_of(model=None, **settings):
    readings, settings = ReadingLog(), execution_settings(**settings)
    return Inputs(settings, Layout(readings, settings.summarises), readings, model)


def decision(text, *, as_written=False, **settings):
    """Unless `as_written`, identical functions are told apart, so that they need a real proof."""
    claim = read_claim(text)
    stated = {switch for switch, is_set in claim.switches.items() if is_set}
    settings["switches"] = frozenset(map(Switch, settings.get("switches", ()))) | stated
    if claim.subgroup_sizes:
        settings.setdefault("subgroup_sizes", claim.subgroup_sizes)
    settings.setdefault("tolerance", claim.tolerance)
    settings.setdefault("timeout", TIMEOUT)
    (only,) = claim.pairs
    if not as_written:
        entry = only.target.entry
        marked = replace(entry, attributes={**entry.attributes, "visibility_": "marked"})
        only = replace(only, target=replace(only.target, entry=marked))
    return decide(only, Settings(definitions=claim.definitions, **settings))


def verdict(text, **settings):
    return decision(text, **settings).verdict.value
