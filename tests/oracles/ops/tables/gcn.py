"""Our ops for AMDGPU instructions, under their default readings. MLIR does not know them."""

import gmpy2

from tests.oracles.ops.cases import ops
from tests.oracles.ops.tables import functions
from tests.oracles.ops.tables.floats import same

LEAST_NORMAL = 2.0**-126
FACTORS = {"mul:2": 2, "mul:4": 4, "div:2": 0.5}


def of_turns(function):
    def reference(x):
        with gmpy2.context(precision=400):
            is_on_an_axis = gmpy2.is_integer(4 * x)  # where no source gives the sign of a zero
            return None if is_on_an_axis else function(2 * gmpy2.const_pi() * x)

    return reference


def scaled(y, factor):
    if abs(y) < LEAST_NORMAL:
        return gmpy2.zero()
    return gmpy2.copy_sign(gmpy2.zero(), y) if abs(y) < LEAST_NORMAL / factor else y * factor


def clamped(y):
    return y if gmpy2.is_nan(y) else gmpy2.zero() if y <= 0 else min(y, 1)


def then(function, step):
    """The function's result is rounded, and then goes through the step."""
    return lambda *x: None if (y := function(*x)) is None else step(y * 1)


def instruction(name, signature, function, *, has_omod=True):
    steps = {"": same, "clamp": clamped}
    if has_omod:
        steps |= {f'omod = "{omod}"': lambda y, f=f: scaled(y, f) for omod, f in FACTORS.items()}
    return [
        case
        for variant, step in steps.items()
        for case in ops(
            f"gcn.{name}", signature, then(function, step), variants=[variant], runs=False
        )
    ]


_UNARY = {
    "v_cos_bf16": of_turns(gmpy2.cos),
    "v_sin_bf16": of_turns(gmpy2.sin),
    "v_exp_bf16": gmpy2.exp2,
    "v_log_bf16": gmpy2.log2,
    "v_rcp_bf16": lambda x: 1 / x,
    "v_rsq_bf16": functions.rsqrt,
    "v_sqrt_bf16": gmpy2.sqrt,
    "v_tanh_bf16": gmpy2.tanh,
}
_PACKING = "gcn.v_cvt_pk_bf16_f32", "f32, f32 -> vector<2xbf16>"
_MIXES = {"v_fma_mix_f32_bf16": "f32", "v_fma_mixlo_bf16": "bf16"}
NSZ = ["fastmath = #arith.fastmath<nsz>"]

GCN = [
    *(case for name, f in _UNARY.items() for case in instruction(name, "bf16 -> bf16", f)),
    *instruction("trans_result", ["f32 -> bf16", "bf16 -> bf16"], same),
    *(
        case
        for name, type in _MIXES.items()
        for case in (
            *instruction(name, f"bf16, f32, bf16 -> {type}", gmpy2.fma, has_omod=False),
            *ops(f"gcn.{name}", f"f32, f32, f32 -> {type}", gmpy2.fma, variants=NSZ, runs=False),
        )
    ),
    *ops(*_PACKING, lambda a, b: (a, b), variants=["", *NSZ], runs=False),
    *ops(*_PACKING, lambda a, b: (scaled(a * 1, 2), b), variants=['omod = "mul:2"'], runs=False),
]
