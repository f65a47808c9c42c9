"""The constructors of forms. Each imports its form when it is first called."""

from __future__ import annotations

from certlang.interpreter.builtins.arguments import takes_packed
from certlang.values.containers import SetOfForms
from certlang.values.types import Value, members


@takes_packed
def union(collections: Value) -> Value:
    """union(collections)

    The union of a collection of collections, as `A | B | ...` would give it: a set if they are
    all listed, and else a form. A point that lies in several of them counts once.

    Example:
        union([{1, 2}, {2, 3}])  #=> {1, 2, 3}
        len(union({0}^i * {1} * {0, 1}^(39 - i) for i in 0..39))  #=> 2^40 - 1
    """
    from certlang.expanders.algebra import unite

    if isinstance(collections, SetOfForms):
        return unite(*collections.items)
    return unite(*members(collections, "a collection of collections"))


@takes_packed
def span(rows: Value, over: Value = None) -> Value:
    """span(rows, over=F)

    All linear combinations of the rows, which may be dependent. An integer i in a row means
    `F(i)`. `over` may be left out if the rows hold field elements, or be an integer m for the
    integers modulo m.

    Example:
        len(span(words("1011 0112 1120"), over=GF(3)))  #=> 9
        list(span([(2, 4)], over=6))  #=> [(0, 0), (2, 4), (4, 2)]
    """
    from certlang.expanders.codes.span import span

    return span(rows, over)


@takes_packed
def paraboloid(Q: Value, over: Value) -> Value:
    """paraboloid(Q, over=F)

    The points (x, Q(x)), for each x in F^n. Q has n parameters, and gives one value or a tuple.

    Example:
        list(paraboloid(lambda x: x^2, over=GF(3)))  #=> [(0, 0), (1, 1), (2, 1)]
    """
    from certlang.expanders.codes.paraboloid import Paraboloid

    return Paraboloid(Q, over)


@takes_packed
def quadric(Q: Value, over: Value) -> Value:
    """quadric(Q, over=F)

    The points x of F^n with Q(x) = 0. Q has n parameters; if it gives a tuple, every entry is 0.

    Example:
        len(quadric(lambda x, y: x^2 + y^2 - 1, over=GF(10007)))  #=> 10008
    """
    from certlang.expanders.codes.quadric import Quadric

    return Quadric(Q, over)


@takes_packed
def reed_solomon(F: Value, k: Value, points: Value = None) -> Value:
    """reed_solomon(F, k, points=F)

    The values of each polynomial of degree below k at the points. `None` among them is the point
    at infinity, where the value is the coefficient of degree k - 1.

    Example:
        (0, 1, 2, 1) in reed_solomon(GF(3), 2, points=[0, 1, 2, None])  #=> True
    """
    from certlang.expanders.codes.reed_solomon import reed_solomon

    return reed_solomon(F, k, points)


@takes_packed
def concatenate(outer: Value, inner: Value) -> Value:
    """concatenate(outer, inner)

    The words of `outer`, with each symbol x replaced by a word: `coefficients(x) @ rows` if
    `inner` is `span(rows)`, and else `inner[int(x)]`.

    Example:
        list(concatenate(words("01 10"), words("00 12")))  #=> [(0, 0, 1, 2), (1, 2, 0, 0)]
    """
    from certlang.expanders.codes.concatenate import concatenate

    return concatenate(outer, inner)


@takes_packed
def orbit(seeds: Value, *maps: Value) -> Value:
    """orbit(seeds, g1, g2, ...)

    The closure of a collection under functions of one argument. It holds what they return, flat
    sequences of numbers becoming vectors. Rules can use maps made by `perm`, `cycles` or `affine`.

    Example:
        list(orbit([1], lambda x: 2 * x % 7))  #=> [1, 2, 4]
        len(orbit([{0, 1, 3}], cycles(0..6)))  #=> 7
    """
    from certlang.expanders.symmetric.orbit import Orbit

    return Orbit(seeds, maps)


@takes_packed
def arrangements(X: Value) -> Value:
    """arrangements(X)

    The coordinates of each point of X in every order. A word, or a flat list or tuple of numbers,
    is one point.

    Example:
        list(arrangements([1, 0, 0]))  #=> [(0, 0, 1), (0, 1, 0), (1, 0, 0)]
    """
    from certlang.expanders.symmetric.arrangements import arrangements

    return arrangements(X)


@takes_packed
def signs(X: Value, code: Value = None) -> Value:
    """signs(X, code=None)

    Each point of X with every change of signs, or with those that a binary code gives: a word has
    the point's full length, and 1 negates. A flat list or tuple of numbers is one point.

    Example:
        len(signs(arrangements([1, 1, 0, 0])))  #=> 24
        list(signs([1, 2], code=words("00 11")))  #=> [(-1, -2), (1, 2)]
    """
    from certlang.expanders.symmetric.signs import signs

    return signs(X, code)


@takes_packed
def gram(M: Value) -> Value:
    """gram(M)

    Vectors whose inner products are the entries of the symmetric matrix M. It can only be the
    whole answer to a kissing problem, which tests that such vectors exist in its dimension.

    Example:
        len(gram([[2, 1], [1, 2]]))  #=> 2
    """
    from certlang.expanders.sequences.gram import gram

    return gram(M)


@takes_packed
def numerals(X: Value, base: Value, offset: Value = 0) -> Value:
    """numerals(X, base, offset=0)

    The integers that the points of X spell, plus the offset. Digits, and a list of bases, come
    most significant first. A digit may be any integer, and equal numbers count once.

    Example:
        list(numerals({0, 1}^2, base=3, offset=1))  #=> [1, 2, 4, 5]
        len(numerals({0, 1}^50, 3) & 0..3^49)  #=> 2^49 + 1
    """
    from certlang.expanders.integers.numerals import numerals

    return numerals(X, base, offset)


@takes_packed
def diagonals(D: Value, n: Value) -> Value:
    """diagonals(D, n)

    The points (x, y), with x and y in 0..n-1, for which x - y is in D.

    Example:
        list(diagonals({-2, 1}, 3))  #=> [(0, 2), (1, 0), (2, 1)]
    """
    from certlang.expanders.integers.diagonals import diagonals

    return diagonals(D, n)


@takes_packed
def template(base: Value, width: Value, offsets: Value, classes: Value, head: Value = ()) -> Value:
    """template(base, width, offsets, classes, head=())

    A Schur colouring of 1..N from a colouring `base` of 1..p, which may be a template, where
    N = width * (p + 1) + min(offsets) - 1. The number width * i + u, for an offset u, has the
    base's colour of i. `classes` lists the other residues of each new colour, and `head` gives
    the classes of 1, 2, ... by their index from 0.

    Example:
        list(template([0], 3, offsets=[-1, 0], classes=[[1]]))  #=> [1, 0, 0, 1]
    """
    from certlang.expanders.sequences.template import template

    return template(base, width, offsets, classes, head)


@takes_packed
def cayley(G: Value, generators: Value) -> Value:
    """cayley(G, generators)

    The edges that join each x of the group G to x a, for each generator a. Inverses come free.

    Example:
        len(cayley(cyclic(13), [1, 5]))  #=> 26
    """
    from certlang.expanders.graphs.lift import cayley

    return cayley(G, generators)


@takes_packed
def lift(G: Value, darts: Value) -> Value:
    """lift(G, darts)

    The edges of a voltage graph: a dart (u, v, a) joins (u, x) to (v, x a) for each x of the
    group G. Inverses come free.

    Example:
        len(lift(cyclic(5), [(0, 0, 1), (0, 1, 0), (1, 1, 2)]))  #=> 15
    """
    from certlang.expanders.graphs.lift import lift

    return lift(G, darts)


@takes_packed
def kronecker(*factors: Value) -> Value:
    """kronecker(A, B, ...)

    The Kronecker product of lists of Latin squares, as many as the shortest list has; or of
    multiplication schemes, whose triples are multiplied as matrices. The shape of a flat triple
    follows from its three lengths.

    Example:
        len(kronecker([[[0, 1], [1, 0]]], [[[0, 1], [1, 0]]]))  #=> 1
    """
    from certlang.expanders.sequences.kronecker import kronecker

    return kronecker(*factors)
