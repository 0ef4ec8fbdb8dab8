"""Constants, control flow and calls: ops that take a small program to be seen."""

from tests.oracles.ops.cases import ops, program, programs

TYPES = ("i8", "i32", "i64")
SMALL = range(-3, 8)
CONSTANTS = {
    "i8": "-7 : i8",
    "f32": "0.1 : f32",
    "f16": "0x7C01 : f16",
    "vector<2xi16>": "dense<[1, -2]> : vector<2xi16>",
    "vector<2xf64>": "dense<0.3> : vector<2xf64>",
}


VALUES = [
    *(
        case
        for type, value in CONSTANTS.items()
        for case in ops(
            "arith.constant llvm.mlir.constant spirv.Constant",
            f"-> {type}",
            variants=[f"value = {value}"],
        )
    ),
    *ops("ub.poison llvm.mlir.poison", ["-> i8", "-> vector<2xf32>"]),
    *ops("ub.poison", "-> i8", variants=["value = #ub.poison"]),
    *program(
        "builtin.unrealized_conversion_cast",
        "index -> index",
        "%x = builtin.unrealized_conversion_cast %a0 : index to i64; "
        "%r0 = builtin.unrealized_conversion_cast %x : i64 to index",
    ),
    *program(
        "llvm.intr.assume", "i1 -> i1", "llvm.intr.assume %a0 : i1; %r0 = llvm.or %a0, %a0 : i1"
    ),
]

_ARMS = (
    "^x(%x: T):; {br} ^end(%x : T); "
    "^y(%y: T):; %z = arith.xori %y, %a2 : T; {br} ^end(%z : T); ^end(%r0: T):"
)
_SUBTRACT = "(%x: i32, %y: i32) -> i32 {\n%r = llvm.sub %x, %y : i32\n"

CONTROL = [
    *programs(
        "scf.if scf.yield",
        "i1, T, T -> T, T",
        "%r0, %r1 = scf.if %a0 -> (T, T) { scf.yield %a1, %a2 : T, T } else { "
        "%d = arith.subi %a1, %a2 : T; scf.yield %d, %a1 : T, T }",
        types=TYPES,
    ),
    *(
        case
        for order in ("", "unsigned")
        for case in program(
            "scf.for",
            "T, T, T, T -> T",
            f"%r0 = scf.for {order} %i = %a0 to %a1 step %a2 iter_args(%x = %a3) -> T : T {{ "
            "%y = arith.muli %x, %x : T; %z = arith.addi %y, %i : T; scf.yield %z : T }",
            types=TYPES,
            domains={0: SMALL, 1: range(8) if order else SMALL, 2: range(1, 4)},
        )
    ),
    *programs(
        "scf.while scf.condition",
        "T, T -> T, T",
        "%r0, %r1 = scf.while (%x = %a0, %y = %a1) : (T, T) -> (T, T) { "
        "%zero = arith.constant 0 : T; %more = arith.cmpi ne, %y, %zero : T; "
        "scf.condition(%more) %y, %x : T, T } do { ^step(%p: T, %q: T):; "
        "%rest = arith.remui %q, %p : T; scf.yield %p, %rest : T, T }",
        types=TYPES,
        domains={1: range(30)},
    ),
    *program(
        "scf.index_switch",
        "index, i8, i8 -> i8",
        "%r0 = scf.index_switch %a0 -> i8 case 2 { scf.yield %a1 : i8 } "
        "case -1 { scf.yield %a2 : i8 } "
        "default { %s = arith.addi %a1, %a2 : i8; scf.yield %s : i8 }",
        domains={0: (-1, 0, 2, 3, 2**32 + 2)},
    ),
    *(
        case
        for hint in ("", "no_inline")
        for case in program(
            "scf.execute_region",
            "i1, i8, i8 -> i8",
            f"%r0 = scf.execute_region -> i8 {hint} {{ cf.cond_br %a0, ^x, ^y; "
            "^x:; scf.yield %a1 : i8; ^y:; scf.yield %a2 : i8 }",
        )
    ),
    *(
        case
        for br, cond_br in (
            ("cf.br", "cf.cond_br %a0 weights([1, 3]),"),
            ("llvm.br", "llvm.cond_br %a0 weights([1, 3]),"),
            ("spirv.Branch", "spirv.BranchConditional %a0 [1, 3],"),
        )
        for case in programs(
            f"{br} {cond_br.split()[0]}",
            "i1, T, T -> T",
            f"{cond_br} ^x(%a2 : T), ^y(%a1 : T); {_ARMS.format(br=br)}",
            types=TYPES,
        )
    ),
    *(
        case
        for switch in (
            "cf.switch %a0 : T, [default: ^x(%a2 : T), 2: ^y(%a1 : T), -1: ^x(%a1 : T)]",
            "llvm.switch %a0 : T, ^x(%a2 : T) [2: ^y(%a1 : T), -1: ^x(%a1 : T)]",
            "spirv.Switch %a0 : T, [default: ^x(%a2 : T), 2: ^y(%a1 : T), -1: ^x(%a1 : T)]",
        )
        for case in program(
            switch.split()[0],
            "T, T, T -> T",
            f"{switch}; {_ARMS.format(br='cf.br')}",
            types=TYPES,
            domains={0: (-1, 0, 2, 3)},
            reference=lambda key, a, b: {2: a ^ b, -1: a}.get(key.signed, b),
        )
    ),
    *(
        case
        for name in ("ub.unreachable", "llvm.unreachable", "spirv.Unreachable")
        for case in program(
            name,
            "i1, i8 -> i8",
            f"cf.cond_br %a0, ^end(%a1 : i8), ^never; ^never:; {name}; ^end(%r0: i8):",
            reference=lambda is_safe, a: a,
        )
    ),
    *programs(
        "func.call func.return",
        "i32, i32 -> i32",
        "%r0 = func.call @in_func(%a1, %a0) : (i32, i32) -> i32",
        helpers=f"func.func @in_func{_SUBTRACT}return %r : i32 }}",
    ),
    *programs(
        "llvm.call llvm.return",
        "i32, i32 -> i32",
        "%r0 = llvm.call @in_llvm(%a1, %a0) : (i32, i32) -> i32",
        helpers=f"llvm.func @in_llvm{_SUBTRACT}llvm.return %r : i32 }}",
    ),
    *programs(
        "spirv.FunctionCall spirv.Return spirv.ReturnValue",
        "i32, i32 -> i32",
        "spirv.FunctionCall @nothing() : () -> (); "
        "%r0 = spirv.FunctionCall @in_spirv(%a1, %a0) : (i32, i32) -> i32",
        helpers='spirv.func @nothing() "None" { spirv.Return }\n'
        'spirv.func @in_spirv(%x: i32, %y: i32) -> i32 "None" {\n'
        "%r = spirv.ISub %x, %y : i32\nspirv.ReturnValue %r : i32 }",
    ),
    *programs(
        "spirv.mlir.selection spirv.mlir.merge",
        "i1, i32, i32 -> i32",
        "%r0 = spirv.mlir.selection -> i32 { spirv.BranchConditional %a0, ^x, ^y; "
        "^x:; spirv.Branch ^end(%a1 : i32); ^y:; spirv.Branch ^end(%a2 : i32); "
        "^end(%z: i32):; spirv.mlir.merge %z : i32 }",
        reference=lambda condition, a, b: a if condition else b,
    ),
    *program(
        "spirv.mlir.loop",
        "i32, i32 -> i32",
        "%one = spirv.Constant 1 : i32; %r0 = spirv.mlir.loop -> i32 { "
        "spirv.Branch ^header(%one, %a1 : i32, i32); ^header(%i: i32, %x: i32):; "
        "%more = spirv.SLessThanEqual %i, %a0 : i32; spirv.BranchConditional %more, ^body, ^end; "
        "^body:; spirv.Branch ^next; ^next:; %j = spirv.IAdd %i, %one : i32; "
        "%y = spirv.IAdd %x, %i : i32; spirv.Branch ^header(%j, %y : i32, i32); "
        "^end:; spirv.mlir.merge %x : i32 }",
        domains={0: SMALL},
        reference=lambda last, start: start + sum(range(last.signed + 1)),
    ),
]
