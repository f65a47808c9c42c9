"""Functions of one real variable, compared everywhere at once."""

from __future__ import annotations

from fractions import Fraction

from certlang.algebra.symbolic import Symbolic
from certlang.interpreter.builtins.arguments import function_of
from certlang.interpreter.operators import equal
from certlang.runtime.errors import Malformed, Undecided
from certlang.values.text import show
from certlang.values.types import Value

_WHOLE = (2, 3, 7, 10)
_POSITIVE = (*_WHOLE, Fraction(2, 7), Fraction(22, 9))
_FURTHER = (*range(1, 64), 101, 1009, 10007)
# For each domain: what SymPy may assume, and the arguments that are tried first.
_DOMAINS: dict[str, tuple[dict[str, bool], tuple[int | Fraction, ...]]] = {
    "reals": ({"real": True}, (*_POSITIVE, -7, Fraction(-3, 11))),
    "positive reals": ({"positive": True}, _POSITIVE),
    "positive integers": ({"positive": True, "integer": True}, _WHOLE),
}


def identical(f: Value, g: Value, over: Value = "reals") -> bool:
    """identical(f, g, over="reals")

    Whether two functions of one variable agree, but for isolated zeros of a denominator, on the
    "reals", the "positive reals" or the "positive integers". False is shown at an argument, and
    True by algebra. If neither succeeds, as when a function branches, the verdict is undecided.

    Example: identical(lambda x: (x^2 - 1) / (x + 1), lambda x: x - 1)  #=> True
    Example: identical(abs, lambda x: x)  #=> False
    """
    f, g = function_of("identical", f, 1), function_of("identical", g, 1)
    if not isinstance(over, str) or over not in _DOMAINS:
        known = ", ".join(map(show, _DOMAINS))
        raise Malformed("domain", f"`identical` works over {known}, but not over {show(over)}")
    assumptions, arguments = _DOMAINS[over]
    if any(_differ_at(f, g, argument) for argument in arguments):
        return False
    if _proved_equal(f, g, Symbolic.unknown(**assumptions)):
        return True
    if any(_differ_at(f, g, argument) for argument in _FURTHER):
        return False
    raise Symbolic.untraceable()


def _proved_equal(f: Value, g: Value, unknown: Symbolic) -> bool:
    try:
        return (Symbolic.of(f(unknown)) - g(unknown)).vanishes()
    except Malformed:
        return False
    except Undecided as stop:
        if stop.code != "unproved":
            raise
        return False


def _differ_at(f: Value, g: Value, argument: int | Fraction) -> bool:
    try:
        return not equal(f(argument), g(argument))
    except (Malformed, Undecided) as stop:
        if stop.code not in ("division-by-zero", "domain", "unproved"):
            raise
        return False
