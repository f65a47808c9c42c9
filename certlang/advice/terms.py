"""Which terms of `A | B` a witness comes from, where they are listed.

A union of forms keeps its terms, and the families tell of those. A union of listed sets is a
plain set, so its terms are evaluated again.
"""

from __future__ import annotations

from certlang.advice.reading import Reading, called
from certlang.problems.family import Family
from certlang.runtime.budget import charge
from certlang.syntax import tree
from certlang.syntax.tree import Node
from certlang.values.points import Points
from certlang.values.text import in_series, jsonable
from certlang.values.types import Value, members

_MOST_TERMS = 50


def name_the_terms(reading: Reading) -> None:
    verdict = reading.verdict
    witness, family = verdict.witness or {}, verdict.family
    is_listed = isinstance(getattr(verdict.form, "source", verdict.form), Points)
    if family is None or not is_listed or not witness.get("points") or "origins" in witness:
        return
    terms = _terms(reading.meaning(reading.answer.value))
    if not 1 < len(terms) <= _MOST_TERMS:
        return
    apart = ", ".join(f"({reading.text[term.start : term.stop]})" for term in terms)
    held = [_rows(family, value) for value in members(reading.evaluate(f"[{apart}]"))]
    points = [tuple(p) if isinstance(p, list) else (p,) for p in witness["points"]]
    homes = [next((i for i, rows in enumerate(held) if p in rows), -1) for p in points]
    if -1 in homes:
        return
    labels = [f"`{reading.source(terms[home])}`" for home in homes]
    each = in_series(labels) if len(set(homes)) > 1 else labels[0]
    verdict.message += f"; {'they come' if len(homes) > 1 else 'it comes'} from {each}"
    witness["origins"] = [{"union": None, "terms": [home + 1 for home in homes]}]


def _rows(family: Family, value: Value) -> set[tuple[Value, ...]]:
    """The points of a term, spelled as a witness spells them."""
    rows = family.accept(value).points().array
    charge(100 * rows.size, "explaining the witness")
    return {tuple(row) for row in jsonable(rows.tolist())}


def _terms(node: Node) -> list[Node]:
    """The parts of `A | B`, `A + B`, `{*A, *B}`, `chain(A, B)` or `union([A, B])`."""
    match node:
        case tree.Call(_, [tree.Display(_, items)]) if called(node) == "union":
            return items
        case tree.Call(_, arguments) if called(node) == "chain":
            return arguments
        case tree.Display(_, items) if all(isinstance(item, tree.Starred) for item in items):
            return [part for item in items for part in tree.children(item)]
    terms = []
    while isinstance(node, tree.Binary) and node.operator in ("|", "+"):
        terms.append(node.right)
        node = node.left
    return [node, *reversed(terms)]
