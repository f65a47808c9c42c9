"""degdiam(d, k): a graph with many vertices, degrees at most d and diameter at most k."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from certlang.families import register
from certlang.families.answers import objects
from certlang.families.degdiam.graph import Graph, read_graph, simple_graph
from certlang.families.degdiam.search import distances, far_pair, search_steps
from certlang.problems.family import Family, Rule, require_integer
from certlang.problems.verdict import Proof, Refutation
from certlang.values.form import SETS, Form
from certlang.values.points import Points
from certlang.values.text import counted, show
from certlang.values.types import Array, Value

_BEYOND_REACH = 1 << 200


@dataclass(frozen=True)
class DegDiam(Family):
    """Its forms are a `Graph` or a `Lift`. Both have `vertices`, `edges()` and `label(vertex)`."""

    name: ClassVar[str] = "degdiam"
    takes = SETS
    answer = objects.Graph()
    task = (
        "Find a graph with as many vertices as you can in which each vertex has degree at most "
        "{d} and any two vertices are at distance at most {k}."
    )
    example = "problem degdiam(d=3, k=2)\nanswer lift(cyclic(5), [(0, 0, 1), (0, 1, 0), (1, 1, 2)])"
    helpers = ("cayley", "lift", "cyclic", "semidirect", "group", "cycles")
    proved_forms = ("cayley", "lift")
    d: int
    k: int

    def __post_init__(self) -> None:
        require_integer(self, "d", 0)
        require_integer(self, "k", 0)

    @classmethod
    def infer(cls, answer: Value, known: Mapping[str, Value]) -> dict[str, Value]:
        """The greatest degree, and the diameter."""
        graph = read_graph(answer)
        found = {"d": int(graph.degrees.max(initial=0))}
        if "k" in known or not graph.vertices:
            return found
        diameter = int(distances(graph, 0).max())  # the number of vertices, if it is not connected
        while diameter < graph.vertices and (pair := far_pair(graph, diameter)):
            diameter = int(distances(graph, pair[0]).max())
        return found | {"k": min(diameter, graph.vertices - 1)}

    def coerce(self, value: Value) -> Form:
        if isinstance(value, Form):
            from certlang.expanders.graphs.lift import Lift

            if isinstance(value, (Graph, Lift)):
                return value
        graph = read_graph(value)
        graph.name = getattr(value, "name", None)
        return graph

    def test(self, form: Any) -> Proof | Refutation:
        graph = form if isinstance(form, Graph) else simple_graph(form.edges(), form.vertices)
        if graph.vertices:
            hub = int(graph.degrees.argmax())
            if int(graph.degrees[hub]) > self.d:
                around = graph.neighbours[graph.starts[hub] :][: graph.degrees[hub]]
                return self.too_many_neighbours(form, hub, around.tolist())
            far = self.too_far(form, graph)
            if far is not None:
                return far
        return Proof("expansion", f"{sizes(form)}, all distances tested", size=graph.vertices)

    def too_many_neighbours(self, form: Any, vertex: int, around: Sequence[int]) -> Refutation:
        label, neighbours = form.label(vertex), tuple(map(form.label, around[: self.d + 1]))
        return Refutation(
            "degree",
            f"the vertex {show(label)} has {counted(len(around), 'neighbour')}, "
            f"and the limit is {self.d}: {show(neighbours, 200)}",
            tuple((label, other) for other in neighbours),
            {"vertex": label, "degree": len(around)},
        )

    def too_far(self, form: Any, graph: Graph, sources: Array | None = None) -> Refutation | None:
        """Search from the sources, in a graph whose vertices are numbered as in the form."""
        pair = far_pair(graph, self.k, sources)
        if pair is None:
            return None
        ends = form.label(pair[0]), form.label(pair[1])
        both = f"the vertices {show(ends[0])} and {show(ends[1])}"
        distance = int(distances(graph, pair[0])[pair[1]])
        if distance == graph.vertices:
            return Refutation("disconnected", f"no path joins {both}", facts={"vertices": ends})
        message = f"{both} are {counted(distance, 'step')} apart, and the limit is {self.k}"
        return Refutation("diameter", message, facts={"vertices": ends, "distance": distance})

    def cost(self, form: Any) -> int:
        if form.vertices > _BEYOND_REACH:
            return _BEYOND_REACH
        count, edges = form.vertices, form.size()
        return 100 * edges + search_steps(count, 2 * edges, min(self.k, count), count)

    def rules(self, form: Form) -> Sequence[Rule]:
        if isinstance(form, Graph):
            return ()

        return (register.VOLTAGES,)

    def size(self, form: Any) -> int:
        return form.vertices

    def listing(self, form: Any) -> Iterator[Array]:
        """Pairs of integers: the labels if they are integers, else the vertices' numbers."""
        return (form if isinstance(form, Graph) else Points(form.edges())).blocks()


def sizes(form: Any) -> str:
    return f"{counted(form.vertices, 'vertex', 'vertices')} and {counted(form.size(), 'edge')}"
