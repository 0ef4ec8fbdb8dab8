"""Lines of MLIR that define a constant."""


def dense(elements, type, name="r"):
    return f"%{name} = arith.constant dense<{elements}> : {type}\n"


def scalar(number, type, name="r"):
    return f"%{name} = arith.constant {number} : {type}\n"
