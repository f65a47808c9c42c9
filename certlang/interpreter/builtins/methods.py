"""The methods of strings, lists and dicts. After a dot they keep their meaning, even if rebound."""

from __future__ import annotations

from collections.abc import Sequence

from certlang.interpreter.builtins.arguments import MISSING, charge_result, integer, wrong_type
from certlang.interpreter.comparisons import missed, sought
from certlang.interpreter.operators import contains
from certlang.interpreter.views import View
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.containers import iterate, keyed, listed, make_list
from certlang.values.text import show
from certlang.values.types import Dict, List, Value

_FARTHEST = 1 << 62


def _text(name: str, value: Value) -> str:
    if not isinstance(value, str):
        raise wrong_type(name, "a string", value, "str(x) writes a value as a string")
    return value


def _dictionary(name: str, value: Value) -> Dict:
    if not isinstance(value, Dict):
        raise wrong_type(name, "a dict", value)
    charge(100 if name == "get" else 100 + 80 * len(value), "reading a dict")
    return value


def _place(name: str, value: Value, default: int) -> int:
    return default if value is None else max(-_FARTHEST, min(integer(name, value), _FARTHEST))


def _charge_search(text: str, part: Value, name: str) -> None:
    charge(100 + len(text) * (2 + min(len(_text(name, part)), 100) // 8), "searching text")


def _comparable(items: Value, x: Value) -> tuple[Sequence[Value], Value]:
    members, wanted = keyed(listed(items), "searching a list"), keyed([x], "searching a list")[0]
    return members, sought(wanted, len(members))


def count(items: Value, x: Value, start: Value = None, stop: Value = None, /) -> int:
    """items.count(x)

    How many members equal x; in a string, how often the string x occurs without overlap.

    Example: vec(1, 0, 1).count(1)  #=> 2
    """
    first, last = _place("count", start, 0), _place("count", stop, _FARTHEST)
    if isinstance(items, str):
        _charge_search(items, x, "count")
        return items.count(x, first, last)
    if isinstance(items, range):
        return int(contains(items[first:last], x))
    members, wanted = _comparable(items, x)
    return members[first:last].count(wanted)


def index(items: Value, x: Value, start: Value = None, stop: Value = None, /) -> int:
    """items.index(x, start=0, stop=None)

    The first place, counted from 0, at which x occurs. It must occur.

    Example: "certlang".index("lang")  #=> 4
    """
    first, last = _place("index", start, 0), _place("index", stop, _FARTHEST)
    try:
        if isinstance(items, str):
            _charge_search(items, x, "index")
            return items.index(x, first, last)
        if isinstance(items, range) and isinstance(x, int) and start is None and stop is None:
            contains(items, x)  # for its charge, which is that of finding the place
            return items.index(x)
        members, wanted = _comparable(items, x)
        return tuple(members).index(wanted, first, last)  # a list would print x in its error
    except ValueError:
        message = f"{show(x)} does not occur in {show(items)}"
        raise Malformed("not-found", message, "test with `in` first") from None


def split(text: Value, /, sep: Value = None, maxsplit: Value = -1) -> List:
    """text.split(sep=None, maxsplit=-1)

    The pieces of a string between its separators; without `sep`, between white space.

    Example: "a bc  d".split()  #=> ["a", "bc", "d"]
    """
    _charge_search(_text("split", text), " " if sep is None else sep, "split")
    if sep == "":
        raise Malformed("domain", "`split` needs a separator", "list(text) gives the characters")
    pieces = len(text) // 2 if sep is None else text.count(sep)
    charge_result(40 * pieces, 60 * pieces + len(text), "splitting text")
    return make_list(text.split(sep, _place("split", maxsplit, -1)))


def join(separator: Value, texts: Value, /) -> str:
    """separator.join(texts)

    The strings, one after the other, with the separator between them.

    Example: "-".join(map(str, 1..3))  #=> "1-2-3"
    """
    pieces = listed(texts)
    size = len(_text("join", separator)) * len(pieces)
    size += sum(len(_text("join", piece)) for piece in iterate(pieces, 120))
    charge_result(size, size, "joining text")
    return separator.join(pieces)


def items(table: Value, /) -> List:
    """table.items()

    The pairs of a key and its value. They compare as a set, as in Python.

    Example: list(factor(12).items())  #=> [(2, 2), (3, 1)]
    """
    return View(make_list(_dictionary("items", table).items()))


def keys(table: Value, /) -> List:
    """table.keys()

    The keys of a dict, in the order in which they were given. They compare as a set.

    Example: list({"b": 1, "a": 2}.keys())  #=> ["b", "a"]
    """
    return View(make_list(_dictionary("keys", table)))


def values(table: Value, /) -> List:
    """table.values()

    The values of a dict, in the order of its keys.

    Example: factor(12).values()  #=> [2, 1]
    """
    return make_list(_dictionary("values", table).values())


def get(table: Value, key: Value, default: Value = None, /) -> Value:
    """table.get(key, default=None)

    The value of a key, or the default if the dict lacks it.

    Example: factor(12).get(5, 0)  #=> 0
    """
    (key,) = keyed([key], "looking up a key")
    found = _dictionary("get", table).get(sought(key), MISSING)
    return default if found is MISSING and not missed(table, key) else found
