"""For a check that ran out of its budget: the form that a rule would prove without a list."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from certlang.advice.reading import Reading, called, name_of, operator_of, walk
from certlang.runtime.budget import FEWER_STEPS_HINT, LESS_MEMORY_HINT
from certlang.syntax import tree
from certlang.syntax.tree import Node
from certlang.values.text import in_series

_HINTS = {
    "A * B": "for each point of A followed by each point of B, write `A * B`, or `A^k`",
    "span": "for all linear combinations of some rows, write `span(rows, over=F)`",
    "paraboloid": "for the points (x, Q(x)) of a quadratic Q, write `paraboloid(Q, over=F)`",
    "quadric": "for the zeros of a quadratic Q, write `quadric(Q, over=F)`",
    "orbit": "for an orbit of symmetries, write its maps with `perm`, `cycles` or `affine`",
    "numerals": "for the numbers whose digits are the points of X, write `numerals(X, base)`",
    "diagonals": "for the points with x - y in D, write `diagonals(D, n)`",
    "arrangements": "for the coordinates of a point in every order, write `arrangements(X)`",
}
_LISTING = ("set", "list", "sorted", "tuple")


def suggest_a_form(reading: Reading, rules: bool) -> None:
    verdict = reading.verdict
    if verdict.hint not in (FEWER_STEPS_HINT, LESS_MEMORY_HINT):
        return
    forms = reading.description.proved_forms
    more = "raise --memory" if verdict.code == "memory" else "raise --budget"
    if not forms:
        verdict.hint = f"build the answer with less work, or {more}"
    elif not rules and verdict.family is not None:
        verdict.hint = f"without rules every form is listed: leave out --no-rules, or {more}"
    else:
        listed = in_series([f"`{form}`" for form in forms])
        # This stands if the text is too long to be read again.
        verdict.hint = (
            f"{reading.description.name} has rules for {listed}: use such a form, or {more}"
        )
        if hint := next(_hints(reading, forms), None):
            verdict.hint = f"{hint}; or {more}"


def _hints(reading: Reading, forms: Sequence[str]) -> Iterator[str]:
    """From the expressions round the costly place, innermost first, and those that they name."""
    around = reading.around()
    named = (reading.meaning(part) for node in around[:1] for part in walk(node) if name_of(part))
    for node in chain(around, named):
        name = called(node)
        where = "" if node in around else f"in place of {reading.cite(node)}: "
        arguments = node.arguments if isinstance(node, tree.Call) else []
        if name in _LISTING and _is_form(reading.meaning(arguments[0]), forms):
            yield f"`{name}` lists a form that a rule could prove: leave it out"
        if name in ("paraboloid", "quadric") and name in forms and reading.verdict.family:
            yield (
                f"the rule for `{name}` needs Q to be a polynomial of degree at most 2, "
                "with no comparison, branch or `int`"
            )
        if isinstance(node, tree.Definition) and node.name.name in map(called, walk(node)):
            yield (
                f"`{reading.source(node.name)}` calls itself, and its values are not remembered: "
                "carry them along with `reduce` or `accumulate`"
            )
        for form in _resembled(node):
            if form in forms:
                yield f"{where}{_HINTS[form]}, which a rule can prove without a list"
            elif form == "arrangements":
                yield "where entries are equal, `arrangements(X)` gives each order only once"


def _is_form(node: Node, forms: Sequence[str]) -> bool:
    return called(node) in forms or ("A * B" in forms and operator_of(node) in ("*", "^", "**"))


def _resembled(node: Node) -> Iterator[str]:
    """The forms that an expression may be spelling out, the likeliest first."""
    if isinstance(node, tree.Comprehension):
        yield from _resembled_by_comprehension(node)
    elif isinstance(node, tree.Call) and node.arguments:
        names = {called(node), called(node.arguments[0])}
        if "product" in names:
            yield "A * B"
        if "permutations" in names:
            yield "arrangements"
        if called(node) == "orbit" and tree.Lambda in map(type, node.arguments[1:]):
            yield "orbit"


def _resembled_by_comprehension(node: tree.Comprehension) -> Iterator[str]:
    loops = [clause for clause in node.clauses if isinstance(clause, tree.For)]
    tests = [clause.condition for clause in node.clauses if isinstance(clause, tree.If)]
    variables = [name.name for loop in loops for name in tree.bound_names(loop.target)]
    parts = [part for top in (node.element, *tests) for part in walk(top)]
    entries = node.element.items if isinstance(node.element, tree.Display) else [node.element]
    named = [getattr(e.value if isinstance(e, tree.Starred) else e, "name", None) for e in entries]
    operators = {operator_of(part) for part in walk(node.element)}

    if not tests and len(loops) > 1 and (named == variables or operators == {None, "+"}):
        yield "A * B"
    elif not tests and named[: len(variables)] == variables and len(named) > len(variables):
        yield "paraboloid"
    elif not tests and operators & {"@", "*"}:
        yield "span"
    if len(tests) == 1 and named == variables and isinstance(tests[0], tree.Compare):
        yield from _resembled_by_filter(tests[0])
    if "digits" in map(called, parts) or operators & {"^", "**"}:
        yield "numerals"
    if "permutations" in (called(loop.iterable) for loop in loops):
        yield "arrangements"


def _resembled_by_filter(test: tree.Compare) -> Iterator[str]:
    inside = {operator_of(part) for part in walk(test)}
    if test.operators == ["=="] and inside & {"^", "**", "*", "@"}:
        yield "quadric"
    if test.operators == ["in"] and "-" in inside:
        yield "diagonals"
