"""The rule for vectors that are given by a Gram matrix."""

from __future__ import annotations

import numpy as np

from certlang.expanders.sequences.gram import Gram
from certlang.families.kissing.angles import WHAT, Bound, cosine_text
from certlang.families.kissing.family import SphericalCode
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge, reserve
from certlang.values import arrays
from certlang.values.text import counted


def gram_matrix(problem: SphericalCode, form: Gram, prover: Prover) -> Proof | Refutation | None:
    """A symmetric M holds the inner products of vectors in R^d exactly when it is positive
    semidefinite and of rank at most d. Their angles can then be read from M.

    Proof. Elimination writes M as a sum of `rank` terms w c c^T with w > 0, and the columns
    c sqrt(w) are coordinates. Conversely, X X^T is semidefinite and has the rank of X.
    """
    axes, count, matrix = form.axes, form.size(), form.multiple[0]
    if isinstance(axes, Refutation):  # hypothesis
        return axes
    norms = matrix.diagonal()
    zeros = np.flatnonzero(norms == 0).tolist()
    if zeros:  # hypothesis
        message = f"vector {zeros[0]} of the Gram matrix is the zero vector, which has no direction"
        return Refutation("zero-vector", message, facts={"indices": zeros[:1]})
    if problem.bound == 1:  # hypothesis
        return None  # the angles would not show a repeated vector
    charge(50 * matrix.size, WHAT)
    reserve(48 * matrix.size, WHAT)
    bound, (left, right) = Bound(problem.bound), np.triu_indices(count, 1)
    table = np.column_stack([matrix[left, right], norms[left], norms[right]])
    for pick in np.sort(np.unique(arrays.row_keys(table), return_index=True)[1]).tolist():
        if bound.is_passed(*table[pick].tolist()):
            return _too_close(form, int(left[pick]), int(right[pick]), bound)
    summary = f"{counted(count, 'vector')} of rank {len(axes)}, all inner products tested"
    return Proof("Gram matrix", summary, size=count)


def _too_close(form: Gram, i: int, j: int, bound: Bound) -> Refutation:
    dot, norm, other_norm = form.matrix[[i, i, j], [j, i, j]].tolist()
    cosine = cosine_text(dot, (norm, other_norm), bound)
    facts = {"indices": (i, j), "dot": dot, "norms": (norm, other_norm), "bound": bound.cosine}
    message = f"vectors {i} and {j} of the Gram matrix are too close: {cosine}"
    return Refutation("angle", message, facts=facts)
