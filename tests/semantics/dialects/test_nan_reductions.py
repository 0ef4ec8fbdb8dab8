"""A minimum of floats over a vector, where NaNs meet each other and a mask's padding."""

from tests.semantics.tables import SAME, table

V = "vector<3xf16>"
PARTS = f"%x, %y, %z = vector.to_elements %v : {V};"
NAN = "%n = constant 0x7E00 : f16;"


def masked(mask, value="%v"):
    reduction = f"vector.reduction <minnumf>, {value} : {V} into f16"
    return f"vector.mask {mask} {{ {reduction} }} : vector<3xi1> -> f16"


LAST_ALONE = "%m = vector.from_elements %c, %c, %true : vector<3xi1>;"
NUMBERS = f"%k = constant [1.0, 2.0, 3.0] : {V};"

test_minima = table(
    f"(%v: {V}, %c: i1 {{llvm.noundef}}) -> f16",
    (
        NAN + f"vector.reduction <minnumf>, %v, %n : {V} into f16",
        "proved",
        NAN + PARTS + "%s = minnumf %n, %x : f16; %t = minnumf %s, %y : f16; minnumf %t, %z : f16",
    ),
    (
        NUMBERS + LAST_ALONE + masked("%m", "%k"),
        SAME,
        "%one = constant 1.0 : f16; %three = constant 3.0 : f16; select %c, %one, %three : f16",
    ),
    (
        NAN + NUMBERS + LAST_ALONE + masked("%m", "%k, %n"),
        SAME,
        NUMBERS + LAST_ALONE + masked("%m", "%k"),
    ),
    (
        f"%k = constant [2.0, 3.0, 0x7D00] : {V}; %m = constant true : vector<3xi1>;"
        + masked("%m", "%k"),
        "proved",
        "constant 3.0 : f16",
    ),
)
