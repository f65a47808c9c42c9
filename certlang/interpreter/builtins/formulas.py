"""Functions of one real variable, compared everywhere at once."""

from __future__ import annotations

from contextvars import ContextVar
from fractions import Fraction

from certlang.algebra.exact import are_rational
from certlang.algebra.symbolic import Domain, Symbolic
from certlang.algebra.unknowns import TraceEnded
from certlang.interpreter.builtins.arguments import function_of
from certlang.interpreter.builtins.numbers import real
from certlang.interpreter.operators import contains, equal
from certlang.runtime.errors import Malformed, Undecided
from certlang.values.containers import iterate
from certlang.values.text import show
from certlang.values.types import Value

_DOMAINS = {
    "reals": Domain(is_positive=False, is_whole=False),
    "positive reals": Domain(is_positive=True, is_whole=False),
    "positive integers": Domain(is_positive=True, is_whole=True),
}
_SAMPLES = (2, 3, Fraction(2, 7), Fraction(22, 9), -7, Fraction(-3, 11), *range(64), 101, 10007)
_NO_VALUE = object()
_is_tracing = ContextVar("is_tracing", default=False)


def identical(f: Value, g: Value, over: Value = "reals", excluding: Value = ()) -> bool:
    """identical(f, g, over="reals", excluding=())

    Whether two functions of one variable have a value at the same points, and there the same
    values. The points are the "reals", the "positive reals" or the "positive integers", without
    those in `excluding`. True is proved for functions that use only + - * / and integer powers.
    Any other function is tried at some points, and the verdict is undecided if it agrees there.

    Example: identical(lambda x: (x^3 + x) / (x^2 + 1), lambda x: x)  #=> True
    Example: identical(lambda x: (x^2 - 1) / (x + 1), lambda x: x - 1)  #=> False
    Example: identical(lambda x: (x^2 - 1) / (x + 1), lambda x: x - 1, excluding=[-1])  #=> True
    """
    f, g = function_of("identical", f, 1), function_of("identical", g, 1)
    if not isinstance(over, str) or over not in _DOMAINS:
        known = ", ".join(map(show, _DOMAINS))
        raise Malformed("domain", f"`identical` works over {known}, but not over {show(over)}")
    if _is_tracing.get():  # this call gives a value where a function inside it has none
        raise TraceEnded
    domain, left_out = _DOMAINS[over], [real("identical", x) for x in iterate(excluding, 300)]
    try:
        return _agree(f, g, domain, left_out)
    except TraceEnded:
        pass
    if any(domain.holds(x) and not contains(left_out, x) and _differ_at(f, g, x) for x in _SAMPLES):
        return False
    raise Undecided(
        "unproved",
        "the function agrees wherever it was tried, but could not be proved to agree",
        "write it with + - * / and integer powers only",
    )


def _agree(f: Value, g: Value, domain: Domain, left_out: list[Value]) -> bool:
    """By algebra. Raises `TraceEnded` if that does not settle it."""
    token = _is_tracing.set(True)
    try:
        left, right = Symbolic.traced(f), Symbolic.traced(g)
        ours, theirs = left.poles(domain), right.poles(domain)
        have_one_formula = left.agrees_with(right)
    except (Malformed, Undecided) as stop:
        if isinstance(stop, Undecided) and stop.code != "unproved":
            raise
        raise TraceEnded from None
    finally:
        _is_tracing.reset(token)
    for own, other in ((ours, theirs), (theirs, ours)):
        for x in own.points:
            if contains(other.points, x) or contains(left_out, x):
                continue
            # The functions are called, since a family's formula says for itself where it fails.
            if (_value_at(f, x) is _NO_VALUE) != (_value_at(g, x) is _NO_VALUE):
                return False
    if not have_one_formula or ours.factors == theirs.factors:
        return have_one_formula
    if are_rational([*ours.points, *theirs.points, *left_out]):
        return False
    raise TraceEnded  # the roots of a factor may be among those points


def _differ_at(f: Value, g: Value, argument: Value) -> bool:
    """True is proved. False says nothing."""
    try:
        left, right = _value_at(f, argument), _value_at(g, argument)
        if left is _NO_VALUE or right is _NO_VALUE:
            return left is not right
        return not equal(left, right)
    except Undecided as stop:
        if stop.code != "unproved":
            raise
        return False


def _value_at(function: Value, argument: Value) -> Value:
    try:
        return function(argument)
    except Malformed as stop:
        if stop.code not in ("division-by-zero", "domain"):
            raise
        return _NO_VALUE
