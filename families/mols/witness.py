"""Why squares are not mutually orthogonal Latin squares."""

from __future__ import annotations

from collections.abc import Sequence

from certlang.expanders.sequences.squares import SquareProduct, Squares
from certlang.problems.verdict import Refutation
from certlang.values.text import show


def too_many_labels(square: int, count: int, order: int) -> Refutation:
    message = f"square {square} has {show(count)} labels, but its order is {show(order)}"
    return Refutation("labels", message, facts={"square": square, "labels": count})


def clash(
    form: Squares | SquareProduct, squares: Sequence[int], cells: Sequence[tuple[int, int]]
) -> Refutation:
    """Two cells that agree in two squares; or in one square, and lie in one row or column."""
    labels = tuple(form.label(square, *cells[0]) for square in squares)
    facts = {"squares": tuple(squares), "cells": tuple(cells), "labels": labels}
    places = f"the cells {show(cells[0])} and {show(cells[1])}"
    hint = "squares, rows and columns are counted from 0"
    if len(squares) == 1:
        line = "row" if cells[0][0] == cells[1][0] else "column"
        message = f"square {squares[0]} has {show(labels[0])} twice in a {line}, in {places}"
        return Refutation("not-latin", message, facts=facts, hint=hint)
    message = f"squares {squares[0]} and {squares[1]} show the pair {show(labels)} in {places}"
    return Refutation("not-orthogonal", message, facts=facts, hint=hint)
