"""The built-in forms, each listed straight from its definition in the manual."""

from functools import reduce
from itertools import count, permutations, product
from math import isqrt, prod
from operator import or_

from meaning.reference.operators import add, combine, is_point, multiply, negative
from meaning.reference.outcomes import Senseless, Unspecified, doubt, leave_open, need, require
from meaning.reference.scalars import Element, is_number, is_real, power
from meaning.reference.values import (
    MOST_MEMBERS,
    Closure,
    Field,
    Form,
    Gram,
    Graph,
    Group,
    Kronecker,
    List,
    Points,
    Template,
    Vec,
    as_label,
    as_member,
    as_points,
    flatten,
    is_collection,
    is_flat,
    labels_in,
    make_points,
    members,
    read_from,
)


def _integers(values):
    need(all(isinstance(value, int) for value in values), "integers")
    return values


def _tuples(pool, length):
    leave_open(len(pool) ** length > MOST_MEMBERS // 10, "a large space")
    return product(pool, repeat=length)


def _dot(xs, ys):
    return reduce(add, map(multiply, xs, ys), 0)


def union(collections):
    parts = members(collections)
    leave_open(not all(map(is_collection, parts)), "a union of tuples or strings")
    if len(parts) > 2 and Points in map(type, parts) and Graph not in map(type, parts):
        has_labels = not all(is_point(x) for part in parts for x in members(part))
        leave_open(has_labels, "which parts are read as points, beside labels")
    parts.sort(key=lambda part: (not isinstance(part, Graph), not isinstance(part, Points)))
    return reduce(lambda a, b: combine(or_, a, b), parts, parts[0] if parts else frozenset())


class Span(Points):
    rows = ()


def span(rows, over=None):
    rows = [flatten(row) for row in members(rows)]
    need(len(set(map(len, rows))) == 1, "rows of one length")
    orders = {x.q for row in rows for x in row if isinstance(x, Element)}
    if isinstance(over, int):
        leave_open(orders or over < 2, "such a span")
        columns = list(zip(*map(_integers, rows), strict=True))
        sums = ([_dot(c, each) % over for each in columns] for c in _tuples(range(over), len(rows)))
        return make_points(sums)
    need(isinstance(over, Field) or (over is None and orders), "a field or a modulus")
    leave_open(over is None, "a field that is left out")
    rows = [[over(x) for x in row] for row in rows]
    columns = list(zip(*rows, strict=True))
    code = Span(tuple(_dot(c, each) for each in columns) for c in _tuples(over, len(rows)))
    code.rows = rows
    return code


def _graph_of(function, field):
    need(isinstance(field, Field) and callable(function), "a function and a field")
    for x in _tuples(field, len(function.parameters)):
        values = flatten(function(*x))
        leave_open(not all(isinstance(y, Element) for y in values), "an integer as a value")
        yield x, tuple(map(field, values))


def paraboloid(Q, over):
    return make_points(x + y for x, y in _graph_of(Q, over))


def quadric(Q, over):
    return make_points(x for x, y in _graph_of(Q, over) if not any(y))


def reed_solomon(F, k, points=None):
    need(isinstance(F, Field), "a field")
    leave_open(k < 1, "no coefficients")
    xs = [x if x is None else F(x) for x in members(F if points is None else points)]
    return make_points(
        [c[-1] if x is None else _dot(c, [power(x, i) for i in range(k)]) for x in xs]
        for c in _tuples(F, k)
    )


def concatenate(outer, inner):
    leave_open(not isinstance(inner, Span) and type(inner) is not List, "such an inner code")

    def word(symbol):
        if not isinstance(inner, Span):
            index = getattr(symbol, "number", symbol)
            leave_open(not isinstance(index, int) or not 0 <= index < len(inner), "no such word")
            return flatten(inner[index])
        leave_open(not isinstance(symbol, Element), "the coefficients of an integer")
        leave_open(
            (symbol.p, len(symbol.coefficients)) != (inner.rows[0][0].q, len(inner.rows)), ""
        )
        return tuple(_dot(symbol.coefficients, each) for each in zip(*inner.rows, strict=True))

    need(as_points(inner) is not None, "inner words")
    return make_points(sum(map(word, point), ()) for point in as_points(outer))


def orbit(seeds, *maps):
    need(all(map(callable, maps)), "functions")
    leave_open(isinstance(seeds, (Template, Kronecker, Graph)), "seeds of another kind")

    def normal(value):
        return Vec(value) if is_flat(value) else as_member(value)

    found = list(dict.fromkeys(map(normal, members(seeds))))
    spelled = any(isinstance(seed, (str, tuple, list)) and not is_flat(seed) for seed in found)
    leave_open(spelled, "whether a seed is flattened")
    for member in found:
        leave_open(len(found) > 200, "a large orbit")
        for function in maps:
            if (image := normal(function(member))) not in found:
                found.append(image)
    are_points = all(map(is_flat, found)) or all(map(is_number, found))
    leave_open(not found, "the kind of an empty orbit")
    try:
        closure = as_points(List(found)) if are_points else Closure(found)
    except Senseless:
        raise Unspecified("an orbit of vectors whose columns have no one field") from None
    closure.respelled = getattr(seeds, "respelled", False)
    return closure


def _point_or_points(value):
    leave_open(isinstance(value, (range, Template)) or value in ((), []), "whether it is a point")
    collection = List([value]) if isinstance(value, str) or is_flat(value) else value
    return read_from(Points(as_points(collection)), collection)


def arrangements(X):
    points = _point_or_points(X)
    leave_open(any(len(point) > 6 for point in points), "many arrangements")
    if any(len({len(getattr(x, "coefficients", [x])) for x in point}) > 1 for point in points):
        need(False, "one reading of the columns")
    return read_from(make_points(x for point in points for x in permutations(point)), points)


def signs(X, code=None):
    points, code = _point_or_points(X), code if code is None else as_points(code)
    leave_open(not points or code == frozenset(), "whether faults are met")
    leave_open(not all(is_real(x) for point in points for x in point), "the sign of an element")
    width = len(next(iter(points)))
    words = list(_tuples((0, 1), width) if code is None else code)
    leave_open(any(getattr(bit, "q", 2) != 2 for word in words for bit in word), "such bits")
    need(all(len(word) == width and set(word) <= {0, 1} for word in words), "a binary code")
    signed = make_points(
        [negative(x) if bit else x for x, bit in zip(point, word, strict=True)]
        for point, word in product(points, words)
    )
    return read_from(signed, points)


def gram(M):
    leave_open(isinstance(M, (frozenset, Form)), "such a matrix")
    rows = Gram(map(flatten, members(M)))
    leave_open(not rows or not all(is_real(x) for row in rows for x in row), "such a matrix")
    need({len(row) for row in rows} == {len(rows)}, "a square matrix")
    need(list(zip(*rows, strict=True)) == rows, "a symmetric matrix")
    return rows


def numerals(X, base, offset=0):
    def number(digits):
        bases = [base] * len(digits) if isinstance(base, int) else members(base)
        need(len(bases) == len(digits), "a base for each digit")
        leave_open(min(bases, default=2) < 2, "a base below 2")
        leave_open(any(isinstance(x, Element) for x in digits), "elements as digits")
        places = [prod(bases[i + 1 :]) for i in range(len(bases))]
        return _dot(_integers([*digits, offset]), [*places, 1])

    return make_points([[number(point)] for point in as_points(X)], scalar=True)


def diagonals(D, n):
    differences = as_points(D)
    need(all(len(_integers(point)) == 1 for point in differences), "a collection of integers")
    leave_open(n < 1, "an empty grid")
    return make_points((x, y) for x, y in _tuples(range(n), 2) if (x - y,) in differences)


def colour_classes(colouring):
    """The set of the numbers of each colour."""
    need(not isinstance(colouring, (Graph, Kronecker, Gram)), "a colouring")
    listed = labels_in(colouring)
    leave_open(not listed or isinstance(colouring, Form) > isinstance(colouring, list), "no list")
    if not any(map(is_collection, listed)):
        need(not isinstance(colouring, frozenset), "colours in order")
        labels = list(map(as_label, listed))
        is_long = any(isinstance(x, (tuple, str)) and len(x) > 1 for x in labels)
        doubt(is_long and len(set(labels)) == len(labels), "labels may be meant as classes")
        return [{x for x, c in enumerate(labels, 1) if c == label} for label in set(labels)]
    leave_open(not all(map(is_collection, listed)), "classes beside colours")
    leave_open(any(isinstance(each, (Template, Kronecker)) for each in listed), "such a class")
    classes = [set(_integers(members(each))) for each in listed]
    numbers = set().union(*classes)
    need(min(numbers, default=1) >= 1, "positive integers")
    require(max(numbers, default=0) == len(numbers))
    return [each for each in classes if each]


def template(base, width, offsets, classes, head=()):
    leave_open(not isinstance(base, list) or isinstance(base, (Kronecker, Gram)), "such a base")
    leave_open(not base or not all(type(colour) is int for colour in base), "renumbered colours")
    offsets, head = set(_integers(members(offsets))), _integers(members(head))
    classes = [{r % width for r in _integers(members(each))} for each in members(classes)]
    residues = [u % width for u in offsets] + [r for each in classes for r in each]
    need(offsets and sorted(residues) == list(range(width)), "each residue once")
    need(all(0 <= index < len(classes) for index in head), "a head of classes")
    first_new = getattr(base, "next_colour", max(base) + 1)

    def colour(x):
        if x <= len(head):
            return first_new + head[x - 1]
        for u in offsets:
            if (x - u) % width == 0:
                need(x > u, "a colour of the base for each number")
                return base[(x - u) // width - 1]
        return first_new + next(j for j, each in enumerate(classes) if x % width in each)

    colours = Template(map(colour, members(range(1, width * (len(base) + 1) + min(offsets)))))
    colours.next_colour = first_new + len(classes)
    return colours


def _group(elements, times):
    group = Group(members(list(elements)))
    group.times = times
    return group


def cyclic(*orders):
    need(min(_integers(orders)) >= 1, "positive orders")
    if len(orders) == 1:
        return _group(range(orders[0]), lambda x, y: (x + y) % orders[0])
    elements = product(*map(range, orders))
    return _group(elements, lambda x, y: tuple(map(lambda a, b, m: (a + b) % m, x, y, orders)))


def semidirect(m, n, a):
    need(pow(a, m, n) == 1 % n, "a^m = 1")
    elements = cyclic(m, n)
    return _group(elements, lambda x, y: ((x[0] + y[0]) % m, (x[1] * a ** y[0] + y[1]) % n))


def _edges(G, a):
    leave_open(not isinstance(G, Group) or as_label(a) not in G, "no element of a group")
    return [(x, G.times(x, a)) for x in G]


def cayley(G, generators):
    pairs = [pair for a in members(generators) for pair in _edges(G, a)]
    return Graph(frozenset(pair) for pair in pairs if len(set(pair)) == 2)


def lift(G, darts):
    darts = [as_label(dart) for dart in members(darts)]
    need(all(isinstance(dart, tuple) and len(dart) == 3 for dart in darts), "darts")
    pairs = [((u, x), (v, y)) for u, v, a in darts for x, y in _edges(G, a)]
    return Graph(frozenset(pair) for pair in pairs if len(set(pair)) == 2)


def _matrix_product(a, b, entry):
    return Vec(Vec(entry(x, y) for x in left for y in right) for left in a for right in b)


def _square_product(a, b):
    def numbered(square):
        labels = members(frozenset(label for row in square for label in row))
        leave_open(len(labels) != len(square), "a square with too many or too few labels")
        return [list(map(labels.index, row)) for row in square]

    return _matrix_product(numbered(a), numbered(b), lambda x, y: x * len(b) + y)


def as_matrices(triple):
    """U, V and W as matrices. The shape of a flat triple follows from its three lengths."""
    need(len(triple := members(triple)) == 3, "a triple")
    u, v, w = cells = [flatten(each) for each in triple]
    need(all(cells), "matrices with cells")
    n = isqrt(len(u) * len(w) // len(v)) or 1
    m, p = len(u) // n, len(w) // n
    need((n * m, m * p, n * p) == tuple(map(len, cells)), "matrices whose shapes fit")
    matrices = [
        tuple(each[i : i + width] for i in range(0, len(each), width))
        for each, width in ((u, m), (v, p), (w, p))
    ]
    leave_open(any(not is_flat(x) and as_label(x) not in matrices for x in triple), "such a shape")
    return matrices


def _is_square(value):
    rows = members(value)
    return all(is_flat(row) and len(row) == len(rows) for row in rows)


def kronecker(*factors):
    leave_open(any(type(factor) not in (List, Kronecker) for factor in factors), "such a factor")
    leave_open(not all(factors), "an empty factor")
    items = [as_label(item) for factor in factors for item in factor]
    if all(map(_is_square, items)):
        leave_open(all(len(item) == 3 for item in items), "squares that are also flat triples")
        groups = zip(*map(as_label, map(List, factors)), strict=False)
        result = Kronecker(reduce(_square_product, group, ((0,),)) for group in groups)
        result.of_squares = True
        return result
    schemes = [list(map(as_matrices, factor)) for factor in factors]
    leave_open(prod(map(len, schemes)) > 100, "a large scheme")
    for scheme in schemes:
        need(len({tuple(len(flatten(x)) for x in triple) for triple in scheme}) == 1, "one shape")
    return Kronecker(
        tuple(
            Vec(map(Vec, reduce(lambda a, b: _matrix_product(a, b, multiply), side)))
            for side in zip(*choice, strict=True)
        )
        for choice in product(*schemes)
    )


def perm(images, negate=()):
    images, negate = _integers(members(images)), _integers(members(negate))
    need(sorted(images) == list(range(len(images))), "a permutation")
    leave_open(not set(negate) <= set(images), "a sign past the last place")

    def move(value):
        leave_open(negate and not isinstance(value, tuple), "signs of what is no vector")
        if isinstance(value, frozenset):
            return frozenset(map(move, members(value)))
        if is_number(value):
            leave_open(not isinstance(value, int), "such a number")
            return images[value] if 0 <= value < len(images) else value
        point = [negative(x) if i in negate else x for i, x in enumerate(flatten(value))]
        leave_open(len(point) < len(images), "a short point")
        return Vec(x for _, x in sorted(zip(map(move_place, count()), point, strict=False)))

    def move_place(place):
        return images[place] if place < len(images) else place

    return move


def cycles(*given):
    rings = [_integers(members(ring)) for ring in given]
    after = {x: y for ring in rings for x, y in zip(ring, ring[1:] + ring[:1], strict=True)}
    need(len(after) == sum(map(len, rings)) and min(after) >= 0, "each place once")
    return perm([after.get(place, place) for place in range(max(after) + 1)])


def affine(M, t=None):
    columns = list(zip(*map(flatten, members(M)), strict=True))
    shift = (0,) * len(columns) if t is None else flatten(t)

    def move(value):
        point = flatten(value)
        leave_open(len({getattr(x, "q", 0) for x in point + sum(columns, ())}) > 1, "conversion")
        need((len(point), len(shift)) == (len(M), len(columns)), "a point that fits the matrix")
        return add(Vec(_dot(point, column) for column in columns), shift)

    return move
