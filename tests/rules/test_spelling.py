"""The verdict and the cost of a proof do not hang on how the certificate is spelled."""

import random
from dataclasses import fields
from functools import cache
from pathlib import Path

import pytest
from conftest import SHARED

import certlang
from certlang.examples import FOLDER
from certlang.expanders.base import Expander
from certlang.syntax import tree
from certlang.syntax.parse import parse_certificate

QUICK = [
    FOLDER / f"classics/{name}.cert"
    for name in ("pentagon", "capset-d126", "shannon-c7-d25", "kissing-d25", "lineq-thirty-digits")
]
OTHERS = sorted({*FOLDER.glob("*/*.cert"), *SHARED.glob("discovery/records/*.cert")} - set(QUICK))
LEAST_STEPS = 1_000_000  # below a millisecond, a cost is mostly that of reading the text


def walk(node, in_loops):
    """The nodes below this one. A loop's own arithmetic is no part of the proof."""
    yield node
    if not in_loops and isinstance(node, (tree.Comprehension, tree.Lambda)):
        return
    for field in fields(node):
        value = getattr(node, field.name)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, tree.Node):
                yield from walk(child, in_loops)


def rewrites(text, statement, takes_unions):
    """Each as its kind, the node, the text in its place, and a binding to put before it."""

    def source(node):
        return f"({text[node.start : node.stop]})"

    is_global = isinstance(statement, (tree.Binding, tree.Answer))
    if isinstance(statement, tree.Answer) and takes_unions:
        yield "repeat", statement.value, " | ".join([source(statement.value)] * 2), ""
    for node in walk(statement, in_loops=False):
        if not isinstance(node, tree.Binary) or node.operator not in "|*^":
            continue
        left, symbol, right = source(node.left), node.operator, source(node.right)
        if symbol == "^":
            yield "split", node, f"{left}^({right} // 2) * {left}^({right} - {right} // 2)", ""
        elif isinstance(node.left, tree.Binary) and node.left.operator == symbol:
            first, second = source(node.left.left), source(node.left.right)
            yield "regroup", node, f"{first} {symbol} ({second} {symbol} {right})", ""
        if symbol == "|":
            yield "reorder", node, f"{right} | {left}", ""
            yield "repeat", node, f"{left} | {right} | {right}", ""
        if is_global:
            name = f"part_{len(text)}"
            yield "name", node, f"{name} {symbol} {right}", f"{name} = {left}\n"


def respelled(text, rng, takes_unions):
    """The text after one rewrite of each kind that applies."""
    for kind in rng.sample(["repeat", "split", "regroup", "reorder", "name"], 5):
        options = [
            (statement, *rest)
            for statement in parse_certificate(text)
            if isinstance(statement, (tree.Binding, tree.Definition, tree.Answer))
            for found, *rest in rewrites(text, statement, takes_unions)
            if found == kind
        ]
        if options:
            statement, node, new, binding = rng.choice(options)
            before = text[: statement.start] + binding + text[statement.start : node.start]
            text = f"{before}({new}){text[node.stop :]}"
    return text


@cache
def checked(path: Path):
    return certlang.check(path)


@pytest.mark.parametrize(
    ("path", "seed"),
    [
        *((path, 0) for path in QUICK),
        *(pytest.param(path, 1, marks=pytest.mark.slow) for path in QUICK + OTHERS),
    ],
    ids=lambda value: getattr(value, "stem", value),
)
def test_a_respelled_example_costs_about_the_same(path, seed):
    text, usual = path.read_text("utf-8"), checked(path)
    # A union makes a set of a list, which costs what building any set does.
    other = respelled(text, random.Random(seed), takes_unions=isinstance(usual.form, Expander))
    verdict = usual if other == text else certlang.check(other)
    assert (verdict.status, verdict.objective) == ("valid", usual.objective), (verdict, other)
    costs = [max(each.steps, LEAST_STEPS) for each in (usual, verdict)]
    assert max(costs) <= 3 * min(costs), (costs, other)
