"""Nested unions of products, for every family of words.

A tuple of words is related exactly if it is related in each stretch of coordinates, and two words
differ exactly if they differ in some stretch. So it is enough to know, for each tuple of factors,
which pairs can differ in a related tuple drawn from them. That is their *table*: a mask has a bit
for each pair in `distinct`, and a tuple is forbidden when its mask is full. A mask that lies within
another adds nothing, and may be left out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product
from math import prod
from typing import Any, TypeAlias

from certlang.expanders import base
from certlang.expanders.sets.counting import runs
from certlang.expanders.sets.counting.columns import Column, columns_of
from certlang.expanders.sets.product import Product, Run, form_of, run_of
from certlang.expanders.sets.union import Union
from certlang.families.sets import Word, rows_of
from certlang.families.words import WordFamily
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge, current, hold, reserve
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.text import counted

Example: TypeAlias = Callable[[], Sequence[Word]] | list[tuple["Example", int]]
"""A related tuple, not yet spelled out: a way to get it, or its stretches with their repeats."""

Table: TypeAlias = dict[int, Example]

_WHAT = "comparing the terms of a union of products"
_CHOICE_STEPS = 15_000
_FEW_TERMS = 8
_SHALLOW = 16
_FRAMES_PER_LEVEL = 16
_SMALL_LIST = 1 << 12


def union_of_products(problem: WordFamily, form: Form, prover: Prover) -> Proof | Refutation | None:
    """The set is valid exactly if its table with itself holds no full mask."""
    outline = base.shape(form)
    if outline is None or not isinstance(base.refined(form), (Product, Union)):
        return None
    options = tuple(v for name, v in problem.params.items() if name != problem.length_name)
    tables = prover.memo.setdefault((Tables, type(problem), options), Tables(problem, prover))
    example = tables.by_structure((form,) * problem.arity).get(tables.full)
    if example is not None:  # hypothesis
        charge(30 * outline.width * problem.arity, "writing out the witness")
        reserve(100 * outline.width * problem.arity, "writing out the witness")
        return problem.refute(form, _spelled(example, problem.arity))
    terms = tables.terms(base.refined(form))
    factors = dict.fromkeys(factor for term in terms for factor, _ in tables.run(term))
    premises = tuple(tables.proofs[factor] for factor in factors if factor in tables.proofs)
    if not isinstance(form, Product):
        summary = f"{counted(len(terms), 'term')}, compared factor by factor"
        return Proof("union of products", summary, premises, size=form.size())
    return Proof("product", _product_summary(tables.run(form)), premises, size=form.size())


def _product_summary(run: Run) -> str:
    parts = [
        f"{counted(power, 'copy', 'copies')} of {form}" if power > 1 else str(form)
        for form, power in run[:6]
    ]
    return " times ".join(parts + [counted(len(run) - 6, "more factor")] * (len(run) > 6))


def _spelled(example: Example, arity: int) -> list[Word]:
    words: list[list[int]] = [[] for _ in range(arity)]
    waiting = [(example, 1)]
    while waiting:
        part, repeat = waiting.pop()
        charge(2000, _WHAT)
        if callable(part) or repeat > 1:
            stretches = part() if callable(part) else _spelled(part, arity)
            for word, stretch in zip(words, stretches, strict=True):
                word += tuple(stretch) * repeat
        else:
            waiting += reversed(part)
    return list(map(tuple, words))


class Tables:
    """The tables of one problem, for tuples of forms of one width that are not empty."""

    def __init__(self, problem: WordFamily, prover: Prover) -> None:
        self.problem = problem
        self.prover = prover
        self.full = (1 << len(problem.distinct)) - 1
        self.proofs: dict[Form, Proof] = {}
        self._known: dict[tuple[Form, ...], Table] = {}
        self._runs: dict[Form, Run] = {}
        self._shared: dict[Any, Form] = {}

    def terms(self, form: Form) -> Sequence[Form]:
        terms = form.terms if isinstance(form, Union) else (form,)
        charge(300 * len(terms), _WHAT)
        return [term for term in terms if not base.is_empty(term)]

    def run(self, form: Form) -> Run:
        """Its factors. Short lists with the same words become one form, to share their tables."""
        if form not in self._runs:
            charge(2000 * len(run_of(form)), _WHAT)
            self._runs[form] = runs.trimmed(tuple((self._one(f), k) for f, k in run_of(form)))
        return self._runs[form]

    def _one(self, form: Form) -> Form:
        if type(form) is not Points or form.array.size > _SMALL_LIST or form.array.dtype == object:
            return form
        return self._shared.setdefault((form.array.shape, form.array.tobytes()), form)

    def form(self, run: Run) -> Form:
        if run not in self._shared:
            self._shared[run] = form_of(run)
        return self._shared[run]

    def columns(self, forms: Sequence[Form]) -> list[Column]:
        if len(set(forms)) == 1:
            return [Column((form,) * len(forms), power) for form, power in self.run(forms[0])]
        return columns_of([self.run(form) for form in forms], self.form)

    def prove(self, form: Form) -> Proof | Refutation:
        outcome = self.prover.prove(self.problem.resized(base.filled_shape(form).width), form)
        if isinstance(outcome, Proof):
            self.proofs[form] = outcome
        return outcome

    def table(self, forms: tuple[Form, ...]) -> Table:
        if forms not in self._known:
            if max(getattr(form, "depth", 0) for form in forms) < _SHALLOW:
                self._known[forms] = self._new_table(forms)
            else:
                from certlang.interpreter.depth import descend

                self._known[forms] = descend(self._new_table, forms, _FRAMES_PER_LEVEL, current())
            hold(600, _WHAT)
        return self._known[forms]

    def _new_table(self, forms: tuple[Form, ...]) -> Table:
        return self._of_one_set(forms[0]) if len(set(forms)) == 1 else self.by_structure(forms)

    def _of_one_set(self, form: Form) -> Table:
        """A factor is decided by its own rules. If it is valid, only repeats are related in it."""
        outcome = self.prove(form)
        if isinstance(outcome, Refutation):  # hypothesis
            return {self.full: lambda: outcome.points}
        if self.full == 1:  # suffices
            return {0: lambda: [base.some_member(form)] * self.problem.arity}
        rows = list(islice((row for block in form.blocks() for row in block[:2].tolist()), 2))
        return self._of_tuples(product(map(tuple, rows), repeat=self.problem.arity))

    def _of_tuples(self, related: Iterable[Sequence[Word]]) -> Table:
        table: Table = {}
        for words in related:
            charge(3000 + 20 * len(words[0]), _WHAT)
            pairs = enumerate(self.problem.distinct)
            mask = sum(1 << bit for bit, (i, j) in pairs if words[i] != words[j])
            table[mask] = lambda words=words: words  # type: ignore[misc]
        return table

    def by_structure(self, forms: tuple[Form, ...]) -> Table:
        charge(_CHOICE_STEPS, _WHAT)
        forms = tuple(map(base.refined, forms))
        if any(isinstance(form, Union) for form in forms):
            return self._joined(map(self._of_terms, self._choices(forms)))
        if not any(isinstance(form, Product) for form in forms):
            return self._by_listing(forms)
        columns = self.columns(forms)
        if len(columns) > 1 or columns[0].repeat > 1:
            return self._in_a_row(columns)
        if any(len(self.run(form)) == 1 and isinstance(form, Product) for form in forms):
            simpler = tuple(self.form(self.run(form)) for form in forms)
            if simpler != forms:
                return self.table(simpler)
        if max(form.bound() for form in forms) <= _SMALL_LIST:
            return self._by_listing(forms)
        return self._joined(map(self._in_a_row, self._cut(forms)))

    def _of_terms(self, terms: tuple[Form, ...]) -> Table:
        if any(isinstance(term, Product) for term in terms):
            return self.by_structure(terms)  # each tuple of terms comes only once
        return self.table(tuple(map(self._one, terms)))

    def _choices(self, forms: tuple[Form, ...]) -> Iterator[tuple[Form, ...]]:
        """Tuples of terms, one of each form: all that matter, and perhaps some more."""
        lists = [self.terms(form) for form in forms]
        alone = len(set(forms)) == 1  # then only a full mask matters, which a reversal keeps
        if max(map(len, lists)) > _FEW_TERMS:
            from certlang.families.rules.terms import choices

            return choices(self, lists, alone)
        places = product(*(range(len(terms)) for terms in lists))
        return (
            tuple(terms[index] for terms, index in zip(lists, each, strict=True))
            for each in places
            if not alone or each[0] <= each[-1]
        )

    def _cut(self, forms: tuple[Form, ...]) -> Iterator[list[Column]]:
        """Cut all the products at one place, which may turn some into unions."""
        position, _ = runs.best_cut([self.run(form) for form in forms])
        halves = [runs.split(self.run(form), position) for form in forms]
        charge(_CHOICE_STEPS * prod(map(len, halves)), _WHAT)
        for choice in product(*halves):
            yield [Column(tuple(map(self.form, side)), 1) for side in zip(*choice, strict=True)]

    def _by_listing(self, forms: tuple[Form, ...]) -> Table:
        blocks = [rows_of(form) for form in forms]
        problem = self.problem.resized(blocks[0].shape[1])
        found = problem.violation(blocks)
        charge(100_000, _WHAT)
        return self._of_tuples(problem.coincidences(blocks) if found is None else [found])

    def _joined(self, tables: Iterable[Table]) -> Table:
        joined: Table = {}
        for table in tables:
            if self.full in table:
                return table
            joined = table | joined
        return joined

    def _in_a_row(self, columns: Sequence[Column]) -> Table:
        """The table of a product. One empty column settles it, so the cheap ones go first."""
        charge(2000 * len(columns), _WHAT)
        if any(self._known.get(column.forms) == {} for column in columns):
            return {}
        unknown = [column.forms for column in columns if column.forms not in self._known]
        unknown.sort(key=lambda forms: (len(set(forms)) == 1, max(f.bound() for f in forms)))
        if not all(map(self.table, unknown)):
            return {}
        chains: dict[int, Any] = {0: None}  # the stretches so far, as linked lists
        for forms, repeat in columns:
            # Each copy that matters adds a bit to the mask, so the last one can fill the rest.
            copies = min(repeat, len(self.problem.distinct))
            for count in [1] * (copies - 1) + [repeat - copies + 1]:
                chains = {
                    mask | more: (chain, example, count)
                    for mask, chain in chains.items()
                    for more, example in self._known[forms].items()
                }
        masks = [self.full] if self.full in chains else chains
        return {mask: _unlinked(chains[mask]) for mask in masks}


def _unlinked(chain: Any) -> Example:
    stretches = []
    while chain is not None:
        chain, example, count = chain
        stretches.append((example, count))
    return stretches[::-1]
