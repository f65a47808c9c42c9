"""Finite groups, for `cayley` and `lift`. A group is the set of its elements."""

from __future__ import annotations

from certlang.algebra.groups import Cyclic, DirectProduct, Group, Semidirect
from certlang.algebra.maps import Perm
from certlang.algebra.permutation_groups import PermutationGroup
from certlang.interpreter.builtins.arguments import integer, wrong_type
from certlang.runtime.budget import charge
from certlang.values.types import Value


def cyclic(m: Value, /, *more: Value) -> Group:
    """cyclic(m1, m2, ...)

    The integers modulo m1 under addition; with more orders, the tuples of such. `G * H` is the
    direct product of any two groups, and holds pairs.

    Example: list(cyclic(2, 2))  #=> [(0, 0), (0, 1), (1, 0), (1, 1)]
    """
    charge(1500 * len(more), "making a group")
    factors = [Cyclic(integer("cyclic", order, 1, "an order")) for order in (m, *more)]
    return DirectProduct(*factors) if more else factors[0]


def semidirect(m: Value, n: Value, a: Value) -> Group:
    """semidirect(m, n, a)

    The pairs with (x, y)(u, v) = (x + u mod m, y a^u + v mod n), as in Comellas' tables.
    It needs a^m = 1 modulo n.

    Example: len(semidirect(11, 23, 9))  #=> 253
    """
    m, n = (integer("semidirect", order, 1, "an order") for order in (m, n))
    return Semidirect(m, n, integer("semidirect", a))


def group(*generators: Value) -> Group:
    """group(p1, p2, ...)

    The group that permutations generate, in which (x a)(i) = x(a(i)).

    Example: len(group(cycles(0..10), cycles((2, 6, 10, 7), (3, 9, 4, 5))))  #=> 7920
    """
    for generator in generators:
        if not isinstance(generator, Perm):
            hint = "make each with `perm` or `cycles`, and spread a list of them with `*`"
            raise wrong_type("group", "permutations", generator, hint)
    return PermutationGroup(generators)
