"""Short spellings of the pairs that the tests of repairs use."""

import re

from tests.pairs import pair


def rewrite(arguments, source, target, type="i4", result=None):
    """Arguments from `c` on are symbolic constants. An op is `arith`'s, at `type`, by default."""

    def declared(argument):
        name, _, own = argument.partition(": ")
        return f"%{name}: {own or type}" + " {refine.constant}" * name.startswith("c")

    def body(ops):
        lines = (re.sub(r'^(%\w+) = (?!"?\w+\.)', r"\1 = arith.", op) for op in ops.split("; "))
        is_complete = re.compile(r" : |^return|false$").search
        return "; ".join(line if is_complete(line) else f"{line} : {type}" for line in lines)

    signature = f"({', '.join(map(declared, arguments.split(', ')))}) -> {result or type}"
    return pair(signature, body(source), body(target))


def merged_addends(flag="overflow<nsw>", type="i4"):
    source = f"%t = addi %x, %c0 {flag}; %r = addi %t, %c1 {flag}"
    return rewrite("x, c0, c1", source, f"%s = addi %c0, %c1; %r = addi %x, %s {flag}", type)


def literal_addends(flag="overflow<nsw>", type="i8"):
    source = f"%a = constant 17; %b = constant 25; %t = addi %x, %a {flag}; %r = addi %t, %b {flag}"
    return rewrite("x", source, f"%s = constant 42; %r = addi %x, %s {flag}", type)
