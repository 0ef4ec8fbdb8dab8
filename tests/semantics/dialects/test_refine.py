"""`refine.function`, which stands for any pure elementwise function."""

from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, table


def apply(operand, name="F", options=""):
    return f'"refine.function"({operand}) {{name = "{name}"{options}}} : (i8) -> i8;'


def returned(*arguments, **keywords):
    return f"%r = {apply(*arguments, **keywords)}"


STRICT = {"options": ", propagates_poison"}

test_any_function = table(
    "(%a: i8, %b: i8, %d: i8 {llvm.noundef}) -> i8",
    (returned("%a"), SAME, "%x = addi %a, 0;" + returned("%x")),
    (returned("%a"), DIFFERS, returned("%b")),
    (returned("%d"), DIFFERS, returned("%d", "G")),
    (f"%x = {apply('%d')} subi %x, %x", NARROWS_TO, "0"),
    (f"%p = ub.poison; {returned('%p', **STRICT)}", SAME, POISON),
    (f"%p = ub.poison; {returned('%p')}", "refuted", POISON),
    (f"%p = ub.poison; {returned('%p')}", DIFFERS, returned("%c0_i8")),
    (
        f"%p = shli %d, 8; %x = addi %p, %d; {returned('%x')}",
        SAME,
        f"%p = ub.poison; {returned('%p')}",
    ),
    (f"%x = subi %a, %a; {returned('%x', **STRICT)}", NARROWS_TO, returned("%c0_i8", **STRICT)),
    (f"%x = subi %a, %a; {returned('%x')}", DIFFERS, returned("%c0_i8")),
    ('%r = "refine.function"() {name = "F"} : () -> i8;', "unsupported", "0"),
    ('%r, %s = "refine.function"(%a) {name = "F"} : (i8) -> (i8, i8);', "unsupported", "0"),
    ('%r = "refine.function"(%a) : (i8) -> i8;', "unsupported", "0"),
)


def of_two(second):
    return f'%r = "refine.function"(%d, {second}) {{name = "F"}} : (i8, i8) -> i8;'


test_a_choice_among_the_operands = table(
    "(%d: i8 {llvm.noundef}) -> i8",
    (f"%p = ub.poison; %x = llvm.freeze %p : i8; {of_two('%x')}", "proved", of_two("%c0_i8")),
    (f"%p = ub.poison; %x = llvm.freeze %p : i8; {of_two('%x')}", "refuted", "divui %d, 0"),
)


MIXED = '%r = "refine.function"(%v, %a) {name = "F"} : (vector<2xi8>, i8) -> vector<2xi1>;'

test_a_scalar_goes_with_every_element = table(
    "(%v: vector<2xi8>, %a: i8) -> vector<2xi1>",
    (MIXED, SAME, MIXED),
)
