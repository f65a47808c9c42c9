"""Graphs of small diameter: lists of neighbours, and lifts over a group."""

from __future__ import annotations

from functools import partial
from typing import Any

from certlang.algebra.groups import Cyclic, Group, Semidirect
from certlang.expanders.graphs.lift import Lift
from certlang.families.degdiam import DegDiam
from certlang.lean.checks import Check, cheapest
from certlang.lean.source import Declaration, Part, term
from certlang.runtime.budget import charge

_MOST_BALL_BITS = 1 << 33


def graph(problem: DegDiam, form: Any) -> Declaration:
    statement = term("HasGraph", problem.d, problem.k, form.vertices)
    return cheapest([partial(_lift, statement, form), partial(_listed, statement, form, problem.k)])


def _listed(statement: str, form: Any, diameter: int) -> Declaration:
    size, arcs = form.vertices, 2 * form.size()
    # Lean keeps a ball for each vertex, so past some size it is memory that is short.
    crowding = 1 + 100 * (size**2 // _MOST_BALL_BITS)
    steps = (arcs + size) * min(diameter, size) * (1 + size // 3000) + arcs**2 // (30 * size + 1)
    check = Check(steps * crowding, 80, 1500 + 50 * size, arcs)
    near: list[list[int]] = [[] for _ in range(size)]
    charge(300 * arcs, "listing the neighbours")
    for u, v in form.edges().tolist():
        near[u].append(v)
        near[v].append(u)
    return check.proves(statement, "DegDiam.sound", check.naturals("neighbours", near))


def _lift(statement: str, form: Any) -> Declaration | None:
    """The voltages generate the group, since the graph is connected."""
    if not isinstance(form, Lift) or not form.vertices:
        return None
    group = form.group
    voltages = sorted({voltage for arcs in form.arcs for _, voltage in arcs})
    inverse = {g: group.index(group.inverse(group.element(g))) for g in voltages}
    generators = [g for g in voltages if 0 < g <= inverse[g]]
    formula = _formula(group)
    degree = max(map(len, form.arcs))
    steps = form.vertices * degree * (len(generators) + len(form.arcs) + 2)
    check = Check(steps, 300, entries=0 if formula else 2 * len(voltages) * group.order)
    if formula:
        label = {g: g for g in voltages}
    else:
        label = {g: row for row, g in enumerate(voltages)}
        right = [group.right_table(group.element(g)).tolist() for g in voltages]
        left = [_left_table(group, g) for g in voltages]
        tables = check.naturals("right", right), check.naturals("left", left)
        formula = ("Voltage.tables", group.order, *tables)
    arcs = [[u, v, label[g]] for u, out in enumerate(form.arcs) for v, g in out]
    pairs = [[label[g], label[inverse[g]]] for g in generators]
    data = check.naturals("arcs", arcs), check.naturals("generators", pairs)
    return check.proves(statement, "Voltage.sound", formula, *data)


def _formula(group: Group) -> Part | None:
    if isinstance(group, Semidirect):
        return ("Voltage.semidirect", group.m, group.n, group.a % group.n)
    return ("Voltage.semidirect 1", group.order, 1) if isinstance(group, Cyclic) else None


def _left_table(group: Group, number: int) -> list[int]:
    charge(3000 * group.order, "multiplying all elements of a group")
    element = group.element(number)
    return [group.index(group.multiply(element, other)) for other in group]
