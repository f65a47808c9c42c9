"""Reading and building the language's containers, with every step and byte charged."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from certlang.runtime.budget import charge, current, hold
from certlang.runtime.errors import Malformed
from certlang.values.flattening import point_rows
from certlang.values.form import Form, Points
from certlang.values.text import show
from certlang.values.twins import refuse_twins
from certlang.values.types import (
    BYTES_PER_MEMBER,
    SMALL_BYTES,
    Collection,
    Dict,
    List,
    Packed,
    Set,
    Stream,
    Value,
    collected,
    footprint,
    kind_of,
    members,
    range_size,
)
from certlang.values.unfolded import survey

_BLOCK = 1024
_ITEM_STEPS = 30
_LAZY = (Packed, Stream, Collection)


def iterate(value: Value, steps: int = _ITEM_STEPS, what: str = "iterating") -> Iterator[Value]:
    """The members of anything that has them, lazily, at `steps` for each."""
    if isinstance(value, (tuple, list, str, frozenset, dict)):
        count = len(value)
    elif isinstance(value, range):
        count = range_size(value)
        size = max(value.start.bit_length(), value.stop.bit_length()) // 7
        steps += size
        if size > SMALL_BYTES:
            return _one_by_one(iter(value), steps, what, size)
    elif isinstance(value, (Stream, Collection)):
        return _one_by_one(iter(value), steps + 2 * _ITEM_STEPS, what)
    elif isinstance(value, Packed):
        return iterate(value.unpacked(), steps, what)
    else:
        raise not_iterable(value)
    if count > 32:
        return chain.from_iterable(_in_blocks(iter(value), count, steps, what))
    charge(steps * count + 400, what)
    return iter(value)


def _in_blocks(items: Iterator[Value], count: int, steps: int, what: str) -> Iterator[Value]:
    size = 16
    while count > 0:  # blocks grow, so that a reader that stops early pays for little more
        charge(steps * min(size, count), what)
        yield islice(items, size)
        count -= size
        size = min(2 * size, _BLOCK)


def _one_by_one(items: Iterator[Value], steps: int, what: str, size: int = 0) -> Iterator[Value]:
    spend = current().charge
    spend(300, what)
    for item in items:
        spend(steps, what)
        if size:
            hold(size, what)
        yield item


def not_iterable(value: Value) -> Malformed:
    hint = None
    if isinstance(value, int):
        hint = f"for the integers below it, write range({show(value)})"
    message = f"expected a collection, but {show(value)} is {kind_of(value)}"
    return Malformed("wrong-type", message, hint)


def listed(value: Value) -> Sequence[Value]:
    """What `iterate` yields, all at once. The result may be the value itself: never change it."""
    if isinstance(value, (tuple, list)):
        return value
    if isinstance(value, (str, dict)):
        return make_list(value)
    if isinstance(value, (frozenset, range, Stream, Collection, Packed)):
        return members(value)
    raise not_iterable(value)


def size_of(value: Value) -> int:
    if isinstance(value, (tuple, list, str, frozenset, dict, Packed)):
        return len(value)
    if isinstance(value, range):
        return range_size(value)
    if isinstance(value, Collection):
        return value.size()
    if isinstance(value, Stream) and value.count is not None:
        return value.count()
    return sum(1 for _ in iterate(value))


def make_list(items: Iterable[Value]) -> List:
    if not isinstance(items, (tuple, list)):
        return collected(iter(items))
    charge(100 + 8 * len(items), "building a list")
    hold(56 + 8 * len(items), "building a list")
    return List(items)


def keyed(values: Sequence[Value], what: str) -> Sequence[Value]:
    """Charge for hashing the values, and list the lazy parts, which hash by identity."""
    leaves = survey(values, what)[1]
    if len(leaves) > 1 and any(issubclass(leaf, _LAZY) for leaf in leaves):
        values = [_listed_inside(value) for value in values]
        survey(values, what)
    return values


def _listed_inside(value: Value) -> Value:
    charge(300, "listing a member")
    if isinstance(value, Packed):
        return value.unpacked()
    if isinstance(value, Collection):
        return make_set(members(value)) if value.is_set else make_list(members(value))
    if isinstance(value, Stream):
        value = value.listed()
    if isinstance(value, (tuple, list)):
        return type(value)(map(_listed_inside, value))
    if isinstance(value, Dict):
        return Dict({key: _listed_inside(part) for key, part in value.items()})
    return value


def _blocks(items: Iterable[Value], what: str) -> Iterator[list[Value]]:
    source = iter(items)
    while block := list(islice(source, _BLOCK)):
        yield block
        if len(block) < _BLOCK:
            return
        current().watch_clock(what)  # collisions that the sample misses are not charged


def charge_collisions(keys: Sequence[Value], total: int, what: str) -> None:
    """Pay before these keys join a table of `total` others, if their hashes collide.

    Each is compared with all that share its hash, as the multiples of 2^61 - 1 do.
    """
    if len(keys) > 64:
        sample = set(keys[::16])
        hashes = len(set(map(hash, sample)))
        if hashes < len(sample) and len(sample) > 4:
            each = 25 if survey(keys[:1], what)[1] == {int} else 1000
            pairs = len(sample) - hashes
            charge(
                each * len(keys) * (total + len(keys) // 2) * pairs // (len(sample) * hashes), what
            )


def make_set(items: Iterable[Value]) -> Set:
    found: set[Value] = set()
    for block in _blocks(items, "building a set"):
        before = len(found)
        charge(2000 + 80 * len(block), "building a set")
        keys = keyed(block, "building a set")
        charge_collisions(keys, before, "building a set")
        found.update(keys)
        hold((len(found) - before) * (BYTES_PER_MEMBER + footprint(block[-1])), "building a set")
    refuse_twins(found)
    return Set(found)


class SetOfForms(Form):
    """A set of forms, fields or groups. They are listed, to tell equal ones, only when asked."""

    kind = "a set"

    def __init__(self, items: List) -> None:
        self.items = items  # which may repeat

    @cached_property
    def _keys(self) -> Sequence[Value]:
        return keyed(self.items, "building a set")

    @cached_property
    def plain(self) -> Set:
        return make_set(self._keys)

    def expand(self) -> Points:
        return Points(*point_rows(self.plain))

    def size(self) -> int:
        return len(self.plain)

    def __iter__(self) -> Iterator[Value]:
        """A field or a group comes out as it went in, and a form as its plain value."""
        pairs = zip(reversed(self._keys), reversed(self.items), strict=True)
        given = {key: key if isinstance(item, Form) else item for key, item in pairs}
        return map(given.__getitem__, self.plain)

    def __contains__(self, value: Value) -> bool:
        return keyed((value,), "testing membership")[0] in self.plain


def set_of(items: Iterable[Value]) -> Set | SetOfForms:
    """The set that a certificate writes. If it holds only forms, `union` need not list them."""
    source, forms = iter(items), List()
    for item in source:
        if not isinstance(item, Collection):
            return make_set(chain(forms, [item], source))
        hold(8, "building a set")
        forms.append(item)
    return SetOfForms(forms) if forms else Set()


def make_dict(pairs: Iterable[tuple[Value, Value]]) -> Dict:
    found = Dict()
    for block in _blocks(pairs, "building a dict"):
        before = len(found)
        charge(3000 + 150 * len(block), "building a dict")
        keys, values = zip(*block, strict=True)
        keys = tuple(keyed(keys, "building a dict"))
        charge_collisions(keys, before, "building a dict")
        found.update(zip(keys, values, strict=True))
        each = BYTES_PER_MEMBER + footprint(keys[-1]) + footprint(values[-1])
        hold((len(found) - before) * each, "building a dict")
    refuse_twins(found)
    return found


def as_plain_list(value: Value) -> Value:
    """A form that is a list, such as a template, as that list. Any other value is as it was."""
    return make_list(members(value)) if isinstance(value, Form) and not value.is_set else value
