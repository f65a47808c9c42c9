"""What `keys` and `items` give: lists that compare as sets, like Python's views of a dict."""

from __future__ import annotations

from collections.abc import Callable

from certlang.runtime.errors import Malformed
from certlang.values.containers import make_set
from certlang.values.types import List, Value

_HINT = "write set(d.keys()), or list(d.keys()) to keep the order; the same goes for items()"


def beside_list() -> Malformed:
    message = "the keys or items of a dict compare as a set, and so not with a list"
    return Malformed("wrong-type", message, _HINT)


def _as_sets(name: str) -> Callable[[View, Value], Value]:
    def compare(view: View, other: Value) -> Value:
        if isinstance(other, list) and type(other) is not View:
            raise beside_list()
        return getattr(make_set(view), name)(as_compared(other))

    return compare


class View(List):
    __slots__ = ()

    __eq__, __ne__ = _as_sets("__eq__"), _as_sets("__ne__")
    __lt__, __le__ = _as_sets("__lt__"), _as_sets("__le__")
    __gt__, __ge__ = _as_sets("__gt__"), _as_sets("__ge__")

    def __hash__(self) -> int:  # type: ignore[override]
        message = "the keys or items of a dict cannot be a member of a set, or a key"
        raise Malformed("wrong-type", message, _HINT)


def as_compared(value: Value) -> Value:
    return make_set(value) if type(value) is View else value


def as_list(value: Value) -> Value:
    return List(value) if type(value) is View else value
