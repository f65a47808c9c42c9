"""Sets in Z_q^n with no three distinct points in progression. Caps are those for q = 3."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from certlang.algebra.modular import charge_entries, widened
from certlang.families import register
from certlang.families.answers import objects
from certlang.families.kernels.progressions import first_progression, progression_steps, scaled
from certlang.families.sets import Word, rows_at
from certlang.families.words import WordFamily
from certlang.problems.family import Rule, require_integer
from certlang.problems.figures import Figure, Root
from certlang.problems.verdict import Refutation
from certlang.values import arrays
from certlang.values.form import Form
from certlang.values.text import counted, show, word_text
from certlang.values.types import Array


class Progressions(WordFamily):
    """If x + z = 2y and x differs from z, then y differs from both, for even q too."""

    noun = "point"
    arity = 3
    distinct = ((0, 2),)

    def violation(self, blocks: Sequence[Array]) -> Sequence[Word] | None:
        found = first_progression(self.alphabet, *blocks)
        return found and rows_at(blocks, found)

    def coincidences(self, blocks: Sequence[Array]) -> Iterator[Sequence[Word]]:
        xs, ys, zs = blocks
        ends = xs if xs is zs else xs[arrays.rows_in(xs, zs)]
        if len(ends):
            doubles, middles = scaled(ends, 2, self.alphabet), scaled(ys, 2, self.alphabet)
            for end in np.flatnonzero(arrays.rows_in(doubles, middles))[:1]:
                middle = (middles == doubles[end]).all(axis=1).argmax()
                yield rows_at((ends, ys, ends), (end, middle, end))

    def baseline(self) -> int:
        return 2**self.length

    def cost(self, form: Form) -> int:
        count = form.bound()
        return 10 * count * self.length + progression_steps(self.alphabet, self.length, count)

    def summary(self, count: int) -> str:
        return f"{counted(count, 'point')} of length {show(self.length)}, all triples tested"

    def refutation(self, points: Sequence[Word]) -> Refutation:
        x, y, z = map(word_text, points)
        equation = f"{x} + {z} = 2 * {y} modulo {show(self.alphabet)}"
        return Refutation(
            "progression",
            f"three points form a progression: {equation}",
            tuple(points),
            hint="no point may lie midway between two others",
        )

    def figure(self, objective: int) -> Figure:
        """For even q a product of valid sets need not be valid, so the root bounds nothing."""
        name = "the bound on the capacity" if self.has_fibres() else "the root of the size"
        return Root(name, objective, self.length)

    def has_fibres(self) -> bool:
        return self.alphabet % 2 == 1

    def mixes_coordinates(self) -> bool:
        return True

    def form_rules(self, form: Form) -> Sequence[Rule]:
        if general := super().form_rules(form):
            return general
        from certlang.expanders.codes.paraboloid import Paraboloid
        from certlang.expanders.codes.quadric import Quadric
        from certlang.expanders.codes.span import Span
        from certlang.expanders.sets.coefficients import Coefficients

        if isinstance(form, Span):
            return (register.SUBGROUP_PROGRESSION,)
        surface = form.inner if isinstance(form, Coefficients) else form
        if isinstance(surface, Paraboloid):
            return (register.PARABOLOID,)
        return (register.QUADRIC,) if isinstance(surface, Quadric) else ()

    def scan(self, rows: Array, given: int) -> Iterator[int]:
        from certlang.families.kernels.blocked import Blocked, word_keys

        q = self.alphabet
        rows = widened(rows, 4 * q)
        ends = Blocked(word_keys(rows, q), q ** rows.shape[1])
        middles = Blocked(word_keys(scaled(rows, 2, q), q), q ** rows.shape[1])
        chosen, count = np.empty_like(rows), 0
        for index in ends.remaining(given):
            if index >= given and index in middles:
                continue
            new, old = rows[index], chosen[:count]
            charge_entries(old.size, 4 * q, passes=3)
            ends.block(word_keys((2 * new - old) % q, q))
            if q != 3:  # modulo 3, all three ways to complete a line give one point
                ends.block(word_keys((2 * old - new) % q, q))
                middles.block(word_keys((old + new) % q, q))
            chosen[count] = new
            count += 1
            yield index


@dataclass(frozen=True)
class ApFree(Progressions):
    q: int
    n: int

    name = "apfree_q"
    answer = objects.Words("n", "q")
    task = (
        "Find as large a subset of Z_{q}^{n} as you can that has no three distinct points x, y, z "
        "with x + z = 2y modulo {q} in every coordinate."
    )
    example = "problem apfree_q(q=5, n=3)\nanswer paraboloid(lambda x: x^2, over=GF(5)) * {0, 1}"
    helpers = ("paraboloid", "quadric", "orbit", "affine", "cycles", "union", "greedy", "words")
    proved_forms = ("A * B", "A | B", "span", "orbit", "paraboloid", "quadric")

    def __post_init__(self) -> None:
        require_integer(self, "q", 2)
        require_integer(self, "n", 1)


@dataclass(frozen=True)
class Capset(Progressions):
    d: int

    name = "capset"
    answer = objects.Words("d", 3)
    task = (
        "Find as large a subset of F_3^{d} as you can in which no three distinct points sum to "
        "zero modulo 3 in every coordinate."
    )
    example = "problem capset(d=6)\nS = {(x, x^2) for x in GF(3)}\nanswer S^2 * {0, 1}^2"
    helpers = ("paraboloid", "quadric", "orbit", "affine", "cycles", "union", "greedy", "words")
    proved_forms = ("A * B", "A | B", "span", "orbit", "paraboloid", "quadric")

    def __post_init__(self) -> None:
        require_integer(self, "d", 1)

    def refutation(self, points: Sequence[Word]) -> Refutation:
        return Refutation(
            "line",
            f"three points lie on a line: {' + '.join(map(word_text, points))} = 0 modulo 3",
            tuple(points),
            hint="a cap keeps at most two points of any line",
        )
