"""The one register of the built-ins that can use columns, with both their ways.

`within_rows` takes wide arguments. A built-in without one is called for each different row.
`down_rows` takes a long plain collection, and reads its columns.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from certlang.interpreter.comparisons import truth
from certlang.values.types import List, Value
from certlang.vectorize import down_rows as down
from certlang.vectorize import down_sums, reals, reductions, searches, sequences
from certlang.vectorize import within_rows as within
from certlang.vectorize.nested_loops import collected


class Ways(NamedTuple):
    within_rows: Callable[..., Value] | None = None
    down_rows: Callable[..., Value] | None = None


def _each(names: str, within_rows: Value = None, down_rows: Value = None) -> dict[str, Ways]:
    """Ways that take the name of the built-in first."""
    return {
        name: Ways(*(way and partial(way, name) for way in (within_rows, down_rows)))
        for name in names.split()
    }


WAYS: dict[str, Ways] = {
    **_each("all any", reductions.decided_within, down.decided),
    **_each("min max", sequences.extreme, down.extreme),
    **_each("ceil floor round", within.rounded),
    **_each("gcd lcm xor", within.of_integers),
    **_each("cos exp log sin sqrt", reals.apply),
    **_each("combinations combinations_with_replacement permutations", sequences.selections),
    **_each("items keys values", None, down.view),
    "abs": Ways(within.absolute),
    "accumulate": Ways(within.accumulate, down_sums.running_sums),
    "bin": Ways(within.binary_text),
    "bit_count": Ways(within.bit_count),
    "bool": Ways(truth),
    "chain": Ways(sequences.chain),
    "count": Ways(sequences.count),
    "counts": Ways(None, down.counts),
    "det": Ways(within.determinant),
    "digits": Ways(within.digits),
    "distinct": Ways(sequences.distinct, down.distinct),
    "divmod": Ways(within.quotient_and_remainder),
    "enumerate": Ways(sequences.enumerate_),
    "filter": Ways(sequences.filter_, down.filtered),
    "frozenset": Ways(within.set_, partial(down.collection, "set")),
    "get": Ways(searches.value_or_default),
    "index": Ways(sequences.index),
    "int": Ways(within.integer),
    "isqrt": Ways(within.isqrt),
    "join": Ways(within.joined_text, down.joined_text),
    "len": Ways(within.length, down.length),
    "list": Ways(lambda values, /: collected(List, values), partial(down.collection, "list")),
    "map": Ways(sequences.map_, down.mapped),
    "ord": Ways(within.code_point),
    "pow": Ways(within.power),
    "prod": Ways(within.product, down_sums.product),
    "product": Ways(sequences.product),
    "range": Ways(within.range_),
    "reduce": Ways(sequences.reduce),
    "reversed": Ways(sequences.reversed_, down.backwards),
    "set": Ways(within.set_, partial(down.collection, "set")),
    "sorted": Ways(sequences.sorted_, down.sorted_),
    "str": Ways(within.text),
    "sum": Ways(within.total, down_sums.total),
    "support": Ways(within.support),
    "tuple": Ways(lambda values, /: collected(tuple, values)),
    "vec": Ways(within.vec),
    "weight": Ways(within.weight),
    "zip": Ways(sequences.zip_),
}
