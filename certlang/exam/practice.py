"""Instances of the exam's families for training: many more than its generators draw."""

from __future__ import annotations

from collections.abc import Callable
from math import gcd
from random import Random
from typing import Any

from certlang.exam.generators import draw
from certlang.exam.suite import instances
from certlang.exam.verify import parameter_names

# For each parameter, in the exam's order: the bounds of the three difficulties, or plain options.
_RANGES: dict[str, list[tuple[int, int, int, int] | list[int]]] = {
    "capset": [(2, 7, 19, 61)],
    "apfree_q": [[5, 7, 11, 13], (2, 4, 10, 25)],
    "corners": [(6, 25, 60, 110)],
    "lineq": [[1, 2, 3, 4], [1, 2, 3, 4, 5, 6, 7], (20, 200, 1500, 6000)],
    "schur": [(2, 5, 10, 17)],
    "heilbronn": [(5, 12, 25, 61)],
    "heilbronn_shape": [(5, 12, 25, 46)],
    "kissing": [(2, 8, 13, 24)],
    "kissing_theta": [(3, 7, 11, 17), list(range(5, 50))],
    "degdiam": [list(range(3, 13)), (2, 3, 4, 5)],
    "covering": [(7, 13, 19, 27), [4, 5, 6], [2, 3]],
    "mols": [(3, 10, 30, 61)],
    "matmul": [(2, 4, 6, 9)] * 3,
    "labs": [(8, 60, 200, 500)],
    "shannon": [[5, 7, 9, 11, 13], (2, 5, 16, 61)],
    "trifference": [(4, 20, 50, 110), [1, 1, 2, 3]],
}
FAMILIES = tuple(_RANGES)


def _is_a_size_of_the_exam(params: dict[str, Any]) -> bool:
    return any(
        i.family == "heilbronn_shape" and i.params["n"] == params["n"] for i in instances().values()
    )


# Draws that are trivial, or are another instance in disguise, which may be one of the exam's.
_UNWANTED: dict[str, Callable[[dict[str, Any]], bool]] = {
    "lineq": lambda p: p["a"] > p["b"] or gcd(p["a"], p["b"]) > 1,
    "matmul": lambda p: not p["n"] <= p["m"] <= p["p"],
    "heilbronn_shape": _is_a_size_of_the_exam,  # all triangles are alike under affine maps
    "trifference": lambda p: p["n"] < 4 * p["m"],
}


def practice(family: str, level: int, random: Random) -> dict[str, Any] | None:
    """Parameters at the difficulty 0, 1 or 2. None if this draw is of no use."""
    values: list[Any] = [
        random.choice(each)
        if isinstance(each, list)
        else random.randrange(*each[level : level + 2])
        for each in _RANGES[family]
    ]
    if family == "heilbronn_shape":
        values.append(draw(family, seed=random.getrandbits(48))["T"])
    params = dict(zip(parameter_names(family), values, strict=True))
    return None if family in _UNWANTED and _UNWANTED[family](params) else params
