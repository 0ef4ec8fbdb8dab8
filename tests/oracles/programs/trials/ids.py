"""Trials of ids, and of the warp op."""

from tests.oracles.programs import target_ops as ops
from tests.oracles.programs.trials.common import GROUPS, Trial


def _built_in(name, type, then, simulate):
    pointer = f"!spirv.ptr<{type}, Input>"
    text = f'%a = spirv.mlir.addressof @{name} : {pointer}; %v = spirv.Load "Input" %a : {type}'
    return Trial(f"spirv.Load.{name}", f"{text}; {then}", simulate, GROUPS)


def _ids():
    from_index = "%r = arith.index_cast %i : index to i32"
    for name, nvvm, rocdl, spirv, triple in (
        ("thread_id", "tid", "workitem.id", "LocalInvocationId", ops.Wave.thread_id),
        ("block_dim", "ntid", None, "WorkgroupSize", lambda wave, _: wave.block_size),
        ("block_id", "ctaid", "workgroup.id", "WorkgroupId", lambda wave, _: wave.block_id),
        ("grid_dim", "nctaid", None, "NumWorkgroups", lambda wave, _: wave.grid_size),
        ("global_id", None, None, "GlobalInvocationId", ops.Wave.global_id),
    ):
        for number, axis in enumerate("xyz"):

            def along(wave, lane, triple=triple, number=number):
                return triple(wave, lane)[number]

            yield Trial(f"gpu.{name}", f"%i = OP {axis}; {from_index}", along, (8,))
            for prefix, register in ("nvvm.read.ptx.sreg", nvvm), ("rocdl", rocdl):
                if register:
                    yield Trial(f"{prefix}.{register}.{axis}", "%r = OP : i32", along, (8,))
        ends = "%r, %t, %s = vector.to_elements %v : vector<3xi32>"
        yield _built_in(spirv, "vector<3xi32>", ends, lambda w, n, of=triple: of(w, n)[::2])
    for name, spirv, simulate in (
        ("subgroup_id", "SubgroupId", lambda wave, lane: wave.subgroup_id),
        ("num_subgroups", "NumSubgroups", lambda wave, lane: wave.subgroup_count),
        (None, "SubgroupSize", lambda wave, lane: wave.size),
        (None, "SubgroupLocalInvocationId", lambda wave, lane: lane),
    ):
        yield _built_in(spirv, "i32", "%r = arith.bitcast %v : i32 to i32", simulate)
        if name:
            yield Trial(f"gpu.{name}", f"%i = OP : index; {from_index}", simulate, GROUPS)


def _warp():
    def reversed_pieces(wave, lane):
        if len(wave.active) < wave.size:
            raise ops.Undefined
        return wave.y[3 - lane], wave.x[3 - lane]

    text = """%id = gpu.lane_id; %piece = vector.from_elements %x, %y : vector<2xi32>
    %v = OP(%id)[4] args(%piece : vector<2xi32>) -> (vector<2xi32>) { ^bb0(%all: vector<8xi32>):
      %back = vector.shuffle %all, %all [7, 6, 5, 4, 3, 2, 1, 0] : vector<8xi32>, vector<8xi32>
      gpu.yield %back : vector<8xi32>
    }; %r, %s = vector.to_elements %v : vector<2xi32>"""
    yield Trial("gpu.warp_execute_on_lane_0", text, reversed_pieces, (4,))


TRIALS = [*_ids(), *_warp()]
