"""The rule for a linear code of a few words, such as most inner codes."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from certlang.expanders.codes.span import Span
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof
from certlang.runtime.budget import charge
from certlang.values.types import Array

FEW_WORDS = 27


@cache
def _non_zero_combinations(rank: int) -> Array:
    return np.array(list(np.ndindex((3,) * rank)), np.int64)[1:]


def triples_through_zero(problem: Any, form: Span, prover: Prover) -> Proof | None:
    """Any three words are a translate of 0, s and t, which differ where s and t are 1 and 2."""
    if form.modulus != 3:  # hypothesis
        return None
    charge(30_000 + 2 * FEW_WORDS**2 * form.width, "testing the words of a linear code")
    rank = len(form.basis)
    words = _non_zero_combinations(rank) @ form.basis % 3
    one_and_two = (words & 1) @ (words >> 1).T
    short, _ = (one_and_two + one_and_two.T < problem.m).nonzero()
    # Only the pairs of a word with itself may fall short.
    if len(short) > len(words):  # hypothesis
        return None
    return Proof("linear code", f"rank {rank}; all triples through 0 tested", size=3**rank)
