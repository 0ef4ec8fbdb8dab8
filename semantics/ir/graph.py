"""The loops and reconvergence points of a region with branches."""

from collections.abc import Sequence

from semantics.errors import Unsupported
from semantics.ir import Block, Program, Region, Variable, walk

COUNTED_LOOPS = ("scf.for", "scf.parallel", "scf.forall", "affine.for", "affine.parallel")
ANY_ORDER = "any_order"  # marks an observer in such a loop
_EXIT = -1


class FlowGraph:
    def __init__(self, region: Region) -> None:
        import networkx as nx  # slow to import, and few functions have branches

        self.region = region
        graph = nx.DiGraph(
            (block, successor)
            for block, contents in enumerate(region)
            for successor in contents.ops[-1].successors
        )
        graph.add_node(0)
        graph = graph.subgraph(nx.descendants(graph, 0) | {0}).copy()
        dominator = nx.immediate_dominators(graph, 0)

        def dominates(head: int, block: int) -> bool:
            while block not in (head, 0):
                block = dominator[block]
            return block == head

        self.back_edges = {(a, b) for a, b in graph.edges if dominates(b, a)}
        forward = graph.copy()
        forward.remove_edges_from(self.back_edges)
        if not nx.is_directed_acyclic_graph(forward):
            block = nx.find_cycle(forward)[0][0]
            raise Unsupported(
                "control flow", "with an irreducible loop", region[block].ops[-1].location
            )

        # The headers of the loops around each block, outermost first.
        self.loops: dict[int, list[int]] = {block: [] for block in graph}
        for head in nx.topological_sort(forward):
            latches = {a for a in graph.predecessors(head) if (a, head) in self.back_edges}
            inside = nx.restricted_view(graph, (), graph.in_edges(head)) if latches else graph
            for block in latches.union(*(nx.ancestors(inside, latch) for latch in latches)):
                self.loops[block].append(head)

        # A lane that reaches `unreachable` has UB, so no other lane waits for it.
        graph.add_node(_EXIT)
        for block in self.loops:
            last = region[block].ops[-1]
            if not last.successors and not last.name.lower().endswith("unreachable"):
                graph.add_edge(block, _EXIT)
        after = nx.immediate_dominators(graph.reverse(), _EXIT)
        self.joins: dict[int, int] = {a: b for a, b in after.items() if b != _EXIT}


def may_loop(program: Program) -> bool:
    """True of every program with a loop, since a cycle of blocks has a branch that goes up."""
    regions = [function.body for function in (program.entry, *program.callees.values())]
    for op in program.ops():
        if op.name in COUNTED_LOOPS or op.name == "scf.while":
            return True
        regions += op.regions
    return any(
        successor <= position
        for region in regions
        for position, block in enumerate(region)
        for op in block.ops[-1:]
        for successor in op.successors
    )


def used_from_outside(blocks: Sequence[Block]) -> list[Variable]:
    """The values that the blocks, or regions in them, use and do not define."""
    ops = list(walk(tuple(blocks)))
    nested = (block for op in ops for region in op.regions for block in region)
    defined = {argument for block in (*blocks, *nested) for argument in block.arguments}
    defined.update(result for op in ops for result in op.results)
    return list(dict.fromkeys(v for op in ops for v in op.operands if v not in defined))
