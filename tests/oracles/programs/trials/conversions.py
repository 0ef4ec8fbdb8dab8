"""Trials of the packed conversions."""

from functools import partial

import ml_dtypes
import numpy as np

from tests.oracles.programs.subgroups import Open
from tests.oracles.programs.trials.common import TRUTH, Trial, f32_bits


def _narrowed(dtype, words):
    with np.errstate(all="ignore"):
        narrow = np.array(words, np.uint32).view(np.float32).astype(dtype)
    return Open if np.isnan(narrow).any() else int.from_bytes(narrow.tobytes(), "little")


def _extended(dtype, first, wave, lane):
    numbers = np.array([wave.x[lane]], np.uint32).view(dtype).astype(np.float32)[first : first + 2]
    return tuple(Open if np.isnan(number) else f32_bits(number) for number in numbers)


def _toward_zero(wave, lane):
    wide = np.array([wave.x[lane], wave.y[lane]], np.uint32).view(np.float32)
    with np.errstate(over="ignore"):
        nearest = wide.astype(np.float16)
    halves = nearest.view(np.uint16) - (abs(nearest) > abs(wide))
    return int(halves[0]) | int(halves[1]) << 16


def _conversions():
    floats = "%f = arith.bitcast %x : i32 to f32; %g = arith.bitcast %y : i32 to f32"
    narrowing = partial(Trial, sizes=(4,), draws={"x": "float", "y": "float"})
    text = f"{floats}; %v = OP %f, %g : vector<2xf16>; %r = llvm.bitcast %v : vector<2xf16> to i32"
    yield narrowing("rocdl.cvt.pkrtz", text, _toward_zero)
    both = "%t = arith.bitcast %v : vector<2xf32> to vector<2xi32>"
    both += "; %r, %s = vector.to_elements %t : vector<2xi32>"
    one = "%r = arith.bitcast %v : f32 to i32"
    for name, type, switches in (
        *(("fp8", "f8E4M3FNUZ", ()), ("bf8", "f8E5M2FNUZ", ())),
        *(("fp8", "f8E4M3FN", ("ocp-fp8",)), ("bf8", "f8E5M2", ("ocp-fp8",))),
    ):
        dtype, bytes = getattr(ml_dtypes, f"float8_{type[2:].lower()}"), f"vector<4x{type}>"
        widening = partial(Trial, sizes=(4,), switches=switches)

        def into(word, wave, lane, dtype=dtype):
            new, old = _narrowed(dtype, [wave.x[lane], wave.y[lane]]), wave.z[lane]
            return Open if new is Open else old & 0xFFFF0000 >> 16 * word | new << 16 * word

        def packed(x, bytes=bytes):
            integers = f"%i = llvm.bitcast {x} : i32 to vector<4xi8>"
            return f"{integers}; %b = arith.bitcast %i : vector<4xi8> to {bytes}"

        last, upper = partial(_extended, dtype, 3), partial(_extended, dtype, 2)
        yield widening(f"rocdl.cvt.f32.{name}", f"%v = OP %x[3] : f32; {one}", last)
        text = f"%v = OP %x[true] : vector<2xf32>; {both}"
        yield widening(f"rocdl.cvt.pk.f32.{name}", text, upper)
        text = f"{packed('%x')}; %v = OP %b[1] : {bytes} to vector<2xf32>; {both}"
        yield widening("amdgpu.ext_packed_fp8", text, upper)
        word = int(name == "bf8")
        text = f"{floats}; %r = OP %f, %g -> %z[{TRUTH[word]}] : i32"
        yield narrowing(f"rocdl.cvt.pk.{name}.f32", text, partial(into, word), switches=switches)
        text = f"%v = OP %f, %g into %b[word {word}] : f32 to {bytes} into {bytes}"
        text += f"; %j = arith.bitcast %v : {bytes} to vector<4xi8>"
        text += "; %r = llvm.bitcast %j : vector<4xi8> to i32"
        op = "amdgpu.packed_trunc_2xfp8"
        yield narrowing(op, f"{floats}; {packed('%z')}; {text}", partial(into, word))


TRIALS = [*_conversions()]
