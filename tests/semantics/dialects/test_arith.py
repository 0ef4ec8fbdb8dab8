"""The integer ops of `arith`."""

from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, UB, results, table

test_wrap_flags = results(
    "i8",
    ("addi 127, 1", -128),
    ("addi 126, 1 overflow<nsw>", 127),
    ("addi 127, 1 overflow<nsw>", POISON),
    ("addi -127, -1 overflow<nsw>", -128),
    ("addi -128, -1 overflow<nsw>", POISON),
    ("addi 255, 0 overflow<nuw>", 255),
    ("addi 255, 1 overflow<nuw>", POISON),
    ("subi -127, 1 overflow<nsw>", -128),
    ("subi -128, 1 overflow<nsw>", POISON),
    ("subi -1, -128 overflow<nsw>", 127),
    ("subi 0, -128 overflow<nsw>", POISON),
    ("subi 5, 5 overflow<nuw>", 0),
    ("subi 5, 6 overflow<nuw>", POISON),
    ("muli -16, 8 overflow<nsw>", -128),
    ("muli 16, 8 overflow<nsw>", POISON),
    ("muli -128, -1 overflow<nsw>", POISON),
    ("muli 15, 17 overflow<nuw>", 255),
    ("muli 16, 16 overflow<nuw>", POISON),
    ("trunci -128 overflow<nsw> : i16 to i8", -128),
    ("trunci 128 overflow<nsw> : i16 to i8", POISON),
    ("trunci 255 overflow<nuw> : i16 to i8", 255),
    ("trunci 256 overflow<nuw> : i16 to i8", POISON),
    ("extui 7 nneg : i4 to i8", 7),
    ("extui 8 nneg : i4 to i8", POISON),
    ("extui 8 : i4 to i8", 8),
    ("extsi 8 : i4 to i8", -8),
)

test_shifts = results(
    "i8",
    ("shli 1, 7", -128),
    ("shli 0, 8", POISON),
    ("shli 0, -1", POISON),
    ("shrui -1, 7", 1),
    ("shrui 0, 8", POISON),
    ("shrsi -128, 7", -1),
    ("shrsi 0, 8", POISON),
    ("shli -1, 7 overflow<nsw>", -128),
    ("shli 1, 7 overflow<nsw>", POISON),
    ("shli 1, 7 overflow<nuw>", 128),
    ("shli 2, 7 overflow<nuw>", POISON),
    ("shrui 12, 2 exact", 3),
    ("shrui 12, 3 exact", POISON),
    ("shrsi -12, 2 exact", -3),
    ("shrsi -12, 3 exact", POISON),
)

SIGNED = ("divsi", "remsi", "ceildivsi", "floordivsi")
UNSIGNED = ("divui", "remui", "ceildivui")
P = "%p = ub.poison;"

test_division = results(
    "i8",
    *((f"{op} 1, 0", UB) for op in SIGNED + UNSIGNED),
    *((f"{P} {op} 1, %p", UB) for op in SIGNED + UNSIGNED),
    *((f"{P} {op} %p, 0", UB) for op in SIGNED + UNSIGNED),
    *((f"{op} -128, -1", UB) for op in SIGNED),
    *((f"{P} {op} %p, -1", UB) for op in SIGNED),
    *((f"{P} {op} %p, -2", POISON) for op in SIGNED),
    *((f"{P} {op} %p, -1", POISON) for op in UNSIGNED),
    ("divsi -127, -1", 127),
    ("divsi -128, 1", -128),
    ("divui -128, -1", 0),
    ("divsi -7, 2", -3),
    ("remsi -7, 2", -1),
    ("remui -7, 2", 1),
    ("ceildivui 255, 2", 128),
    ("ceildivui 6, 2", 3),
    *zip(
        (f"ceildivsi {x}" for x in ("7, 2", "-7, 2", "7, -2", "-7, -2")),
        (4, -3, -3, 4),
        strict=True,
    ),
    *zip(
        (f"floordivsi {x}" for x in ("7, 2", "-7, 2", "7, -2", "-7, -2")),
        (3, -4, -4, 3),
        strict=True,
    ),
    ("ceildivsi -128, 2", -64),
    ("floordivsi -128, 2", -64),
    ("divui 6, 3 exact", 2),
    ("divui 255, 5 exact", 51),
    ("divui 7, 3 exact", POISON),
    ("divsi -6, 3 exact", -2),
    ("divsi -7, 3 exact", POISON),
)

test_division_under_poison_division = results(
    "i8",
    (f"{P} divui 1, %p", POISON),
    (f"{P} divui %p, 0", POISON),
    (f"{P} divsi %p, -1", POISON),
    (f"{P} divsi -128, %p", POISON),
    ("divui 1, 0", UB),
    ("divsi -128, -1", UB),
    switches=["poison-division"],
)

test_one_bit = results(
    "i1",
    ("divsi 1, 1", UB),
    ("divsi 0, 1", 0),
    ("shli 1, 0", 1),
    ("shli 0, 1", POISON),
    ("addi 1, 1 overflow<nsw>", POISON),
    ("cmpi slt, 1, 0", 1),
)

WIDE = "%x = {0} %a : i8 to i16; %y = {0} %b : i8 to i16; %w = {1} %x, %y : i16;"
HIGH = "%h = shrui %w, 8 : i16; trunci %h : i16 to i8"

test_rewrites = table(
    "(%a: i8, %b: i8, %c: i1) -> i8",
    ("addi %a, %b overflow<nsw, nuw>", NARROWS_TO, "addi %b, %a overflow<nsw>"),
    ("muli %a, 4 overflow<nsw>", SAME, "shli %a, 2 overflow<nsw>"),
    ("muli %a, -128 overflow<nsw>", DIFFERS, "shli %a, 7 overflow<nsw>"),
    ("divui %a, 4", SAME, "shrui %a, 2"),
    ("divsi %a, 4", DIFFERS, "shrsi %a, 2"),
    ("floordivsi %a, 4", SAME, "shrsi %a, 2"),
    ("xori %a, %a", NARROWS_TO, "0"),
    ("%x = andi %a, %b; %y = xori %a, %b; addi %x, %y", SAME, "ori %a, %b"),
    ("minsi %a, %b", SAME, "%k = cmpi sle, %a, %b; select %k, %a, %b"),
    ("maxsi %a, %b", SAME, "%k = cmpi sgt, %a, %b; select %k, %a, %b"),
    ("minui %a, %b", SAME, "%k = cmpi uge, %a, %b; select %k, %b, %a"),
    ("maxui %a, %b", SAME, "%k = cmpi ult, %a, %b; select %k, %b, %a"),
    ("maxui %a, %b", DIFFERS, "maxsi %a, %b"),
    ("select %c, %a, %a", NARROWS_TO, "return %a"),
    (f"{P} select %true, %a, %p", SAME, "return %a"),
    (f"{P} select %c, %a, %p", NARROWS_TO, "return %a"),
    ("%d = divui %a, %b; return %a", NARROWS_TO, "return %a"),
    ("%l, %r = mului_extended %a, %b", SAME, WIDE.format("extui", "muli") + HIGH),
    ("%l, %r = mulsi_extended %a, %b", SAME, WIDE.format("extsi", "muli") + HIGH),
    ("%r, %h = mului_extended %a, %b", SAME, "muli %a, %b"),
    ("%r, %h = mulsi_extended %a, %b", SAME, "muli %a, %b"),
    ("%r, %o = addui_extended %a, %b : i8, i1", SAME, "addi %a, %b"),
    ("%r, %o = subui_extended %a, %b : i8, i1", SAME, "subi %a, %b"),
    (
        "%s, %o = addui_extended %a, %b : i8, i1; extui %o : i1 to i8",
        SAME,
        WIDE.format("extui", "addi") + HIGH,
    ),
    (
        "%s, %o = subui_extended %a, %b : i8, i1; extsi %o : i1 to i8",
        SAME,
        WIDE.format("extui", "subi") + HIGH,
    ),
)

test_any_width = table(
    "(%a: i1000) -> i1000",
    ("%x = shli %a, 999; shrui %x, 999", SAME, "andi %a, 1"),
    ("%x = shli %a, 998; shrui %x, 998", DIFFERS, "andi %a, 1"),
)
