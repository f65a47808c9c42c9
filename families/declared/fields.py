"""An answer that is spread over several keys of an object, which the file's `from_fields` joins."""

from __future__ import annotations

from collections.abc import Mapping

from certlang.families.answers.structures import Items, Number
from certlang.families.declared.evaluation import Evaluation
from certlang.families.declared.reading import Definition
from certlang.problems.answer_type import Reading, Type
from certlang.runtime.errors import Malformed
from certlang.values.text import in_series, show
from certlang.values.types import Packed, Value

_JOIN = "from_fields"


class _Numbers(Type):
    """A real number, or lists of them to any depth."""

    def conform(self, value: Value, reading: Reading) -> Value:
        is_list = isinstance(value, (list, tuple, Packed)) or getattr(value, "ndim", 0) > 0
        return (Items(self) if is_list else Number("real")).conform(value, reading)

    def describe(self, plural: bool = False) -> str:
        return "numbers or lists of them"


def field_names(definition: Definition) -> list[str]:
    return definition.function_parameters(_JOIN) or []


def from_fields(
    definition: Definition, fields: Mapping[str, Value], reading: Reading | None = None
) -> Value:
    """The joined answer, or None unless the keys are all there."""
    names = field_names(definition)
    if not names or not all(name in fields for name in names):
        return None
    parts = (reading or Reading()).each([_Numbers()], [fields[name] for name in names], names)
    join = Evaluation(definition, {}).declared(_JOIN)
    try:
        return join(*parts)
    except Malformed as stop:
        message = f"the keys {in_series([show(name) for name in names])} do not fit: {stop}"
        raise Malformed("wrong-shape", message) from None
