"""The rule for Cayley and voltage graphs."""

from __future__ import annotations

import numpy as np

from certlang.expanders.graphs.lift import Cayley, Lift
from certlang.families.degdiam.family import DegDiam, sizes
from certlang.families.degdiam.graph import Graph
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge, hold
from certlang.values.text import counted, show

_WHAT = "following the darts"
_MANY_VERTICES = 1 << 22


def one_vertex_of_each_fibre(problem: DegDiam, form: Lift, prover: Prover) -> Proof | Refutation:
    """The degrees and the eccentricities of a lift are those of the vertices (u, identity).

    Proof. For each g, (u, x) -> (u, g x) keeps the edges, which multiply on the right.
    So an automorphism takes any vertex to one of these.
    """
    order = form.group.order
    for base, arcs in enumerate(form.arcs):
        if len(arcs) > problem.d:  # hypothesis
            around = [head * order + voltage for head, voltage in arcs]
            return problem.too_many_neighbours(form, base * order, around)
    if form.vertices:
        far = _beyond_a_small_ball(problem, form) if form.vertices > _MANY_VERTICES else None
        if far is None:
            graph = Graph(*form.adjacency)
            far = problem.too_far(form, graph, order * np.arange(len(form.arcs)))
        if far is not None:  # hypothesis
            return far
    searches = counted(len(form.arcs), "vertex", "vertices")
    summary = f"{sizes(form)}, a group of order {show(order)}, searched from {searches}"
    return Proof(
        "Cayley graph" if isinstance(form, Cayley) else "voltage graph", summary, size=form.vertices
    )


def _beyond_a_small_ball(problem: DegDiam, form: Lift) -> Refutation | None:
    """Refute a graph too large to list, if k steps from a vertex can reach only a few others."""
    group, degree = form.group, max(map(len, form.arcs))
    reach = 2 * problem.k + 1 if degree <= 2 else degree ** min(problem.k + 1, 40)
    if reach * 1000 > min(form.vertices, 1 << 32):
        return None
    frontier, ball = {0}, {0}
    for _ in range(problem.k):
        charge(1000 * degree * len(frontier) + 500, _WHAT)
        hold(100 * degree * len(frontier), _WHAT)
        frontier = {
            head * group.order + group.index(group.multiply(group.element(x), group.element(a)))
            for base, x in (divmod(vertex, group.order) for vertex in frontier)
            for head, a in form.arcs[base]
        } - ball
        ball |= frontier
    ends = form.label(0), form.label(next(v for v in range(len(ball) + 1) if v not in ball))
    steps = counted(problem.k, "step")
    message = f"the vertices {show(ends[0])} and {show(ends[1])} are more than {steps} apart"
    return Refutation("diameter", message, facts={"vertices": ends})
