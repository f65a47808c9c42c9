"""The exam's caps, progression-free sets and Shannon codes, with their compact forms."""

from __future__ import annotations

import math
from typing import Any

from certlang.exam.shapes import Task, fields, form_key, need, strict_int
from certlang.values.form import Form
from certlang.values.points import Points

MOST_POINTS = 20_000
MOST_SHANNON_WORDS = 4096


def capset(task: Task, answer: Any) -> Form:
    if not isinstance(answer, dict):
        return task.words(answer, 3, task["d"], MOST_POINTS)
    lists = task.items(answer[form_key(answer, "product")], "factors")
    factors = [(task.words(words, 3, None, MOST_POINTS), 1) for words in lists]
    task.limit(math.prod(factor.size() for factor, _ in factors), MOST_POINTS, "points")
    return _product(factors, task["d"])


def apfree_q(task: Task, answer: Any) -> Form:
    return task.words(answer, task["q"], task["n"], MOST_POINTS)


def _product(factors: list[tuple[Points, int]], length: int) -> Form:
    from certlang.expanders.sets.product import Product

    total = sum(factor.width * power for factor, power in factors)
    need(total == length, "the factors have total length %s, not %s", total, length)
    return Product(tuple(factors))


def shannon(task: Task, answer: Any) -> Form:
    q, d = task["q"], task["d"]
    need(not task.capped or (q in (5, 7, 9) and d <= 256), "the exam needs q = 5, 7 or 9, d <= 256")
    if not isinstance(answer, dict):
        return task.words(answer, q, d, MOST_SHANNON_WORDS)
    key = form_key(answer, "product", "factors", alone=True)
    factors = []
    for entry in task.items(answer[key], "factors", d):
        power = 1
        if key == "factors":
            fields(entry, "a factor", {"words"}, {"power"})
            entry, power = entry["words"], strict_int(entry.get("power", 1), "`power`", 1, d)
        factors.append((task.words(entry, q, None, MOST_SHANNON_WORDS), power))
        need(factors[-1][0].width, "the words of a factor are empty")
    sizes = [factor.size() for factor, _ in factors]
    if key == "product":
        task.limit(math.prod(sizes), MOST_SHANNON_WORDS, "words")
    task.limit(sum(sizes), 16_384, "words in all the factors")
    return _product(factors, d)
