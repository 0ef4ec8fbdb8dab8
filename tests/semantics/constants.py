"""Constants: the lines of MLIR that define one, and the exact value of a float."""

from fractions import Fraction


def dense(elements, type, name="r"):
    return f"%{name} = arith.constant dense<{elements}> : {type}\n"


def scalar(number, type, name="r"):
    return f"%{name} = arith.constant {number} : {type}\n"


def value_of(format, bits):
    significand, exponent = format.decode(bits)
    return significand * Fraction(2) ** exponent
