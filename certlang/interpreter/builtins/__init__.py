"""The built-in names. Each topic is a module, which is imported when one of its names is used.

A built-in is the function of its name, with `_` after it where Python has that name too. Its
docstring is its only description: the call, the meaning, and `Example: expr  #=> value` lines.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module

from certlang.values.types import Value

TOPICS = {
    "collections": "bool dict len list range reversed set sorted tuple",
    "reductions": "all any counts distinct first frozenset max min next prod reduce sum",
    "generators": "accumulate chain combinations combinations_with_replacement enumerate filter "
    "iter map permutations product zip",
    "methods": "count get index items join keys split values",
    "text": "bin chr hex oct ord str words",
    "numbers": "abs ceil denominator divmod floor int numerator pow round",
    "integers": "bit_count bit_length comb digits factor factorial gcd iroot is_prime isqrt "
    "jacobi lcm xor",
    "reals": "cos exp log pi sin sqrt",
    "vectors": "det matrix rank support transpose vec weight",
    "polynomials": "circle_max convolve polynomial_max",
    "sumsets": "count_progressions difference_set_size sumset_size",
    "graphs": "count_cliques first_clique is_connected largest_clique network_outputs "
    "unsorted_input",
    "fields": "GF coefficients primitive",
    "maps": "affine cycles perm",
    "groups": "cyclic group semidirect",
    "forms": "arrangements cayley concatenate diagonals gram kronecker lift numerals orbit "
    "paraboloid quadric reed_solomon signs span template union",
    "triples": "unseparated_triple",
    "search": "greedy",
    "formulas": "identical",
}
_TOPIC_OF = {name: topic for topic, listed in TOPICS.items() for name in listed.split()}
_TOPIC_OF["_refuse"] = "refusals"
_CONSTANTS = frozenset({"pi"})


def names() -> list[str]:
    return [name for name in _TOPIC_OF if not name.startswith("_")]


def lookup(name: str) -> Value:
    """The value of a built-in name, or None."""
    if name not in _TOPIC_OF:
        return None
    return definition(name)() if name in _CONSTANTS else definition(name)


def lookup_method(name: str) -> Value:
    """The built-in that `x.name(...)` calls even if the name has been bound again, or None."""
    return definition(name) if _TOPIC_OF.get(name) == "methods" else None


@cache
def definition(name: str) -> Callable[..., Value]:
    module = import_module(f"{__name__}.{_TOPIC_OF[name]}")
    function = getattr(module, f"{name}_", None) or getattr(module, name)
    function.__name__ = name
    return function
