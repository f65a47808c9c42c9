"""The problem that data are read for. The caller may have left parameters to the data."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from certlang.families import BUILT_IN, family_class, make_problem, missing_parameters
from certlang.formats.reading import Reading
from certlang.problems.family import Claim, Family
from certlang.values.form import Form
from certlang.values.types import Value


class Target:
    def __init__(self, name: str, params: Mapping[str, Value]) -> None:
        self.name, self.params = name, params
        self.definition = None
        if name in BUILT_IN:
            self.left_open = missing_parameters(name, params)
        else:
            from certlang.families import declared
            from certlang.families.declared.open_problems import left_open

            self.definition = declared.definition(name)
            self.left_open = left_open(self.definition, params) if self.definition else []
        # A problem that lacks nothing stands as stated, options included.
        self.problem = None if self.left_open else make_problem(name, params)

    def reading(
        self, snap: Fraction | None, filename: str = "", header: bool | None = None
    ) -> Reading:
        if self.problem is not None:
            answer = self.problem.answer_type
        elif self.definition is None:
            answer = family_class(self.name).answer.given(self.params)
        else:
            from certlang.families.declared.open_problems import open_type

            answer = open_type(self.definition, self.params)
        reading = Reading(answer, dict(self.params), snap, filename, header)
        reading.is_open = self.problem is None
        return reading

    def claim(self, answer: Value, reading: Reading) -> Claim:
        problem = self.problem or self._completed(answer, reading)
        if reading.is_written and self.definition is not None:
            from certlang.families.declared.family import Written

            answer = Written(answer)
        return Claim(problem, answer, notes=reading.account())

    def _completed(self, answer: Value, reading: Reading) -> Family:
        from certlang.formats.infer import bounds_of, sizes_of

        if isinstance(answer, Form):
            return make_problem(self.name, reading.params)
        sizes = sizes_of(reading.answer, answer) | reading.params
        least = bounds_of(reading.answer, answer)
        found = least | sizes
        if self.definition is None:
            found = found | family_class(self.name).infer(answer, found) | reading.params
        elif not self.params and not found.keys() >= set(self.left_open):
            from certlang.families.declared.open_problems import original_that_fits

            if stated := original_that_fits(self.definition, sizes, least):
                reading.inferred.clear()
                return make_problem(self.name, stated)
        for name, value in found.items():
            reading.fix(name, value)
        return make_problem(self.name, reading.params)
