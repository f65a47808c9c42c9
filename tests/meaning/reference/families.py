"""The problems, by their definitions. Each takes an answer, and gives the objective or raises."""

from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product

from meaning.reference import forms
from meaning.reference.operators import equal, subtract
from meaning.reference.outcomes import Invalid, Senseless, doubt, leave_open, need, require
from meaning.reference.scalars import Element, is_number, is_real
from meaning.reference.values import (
    Closure,
    Form,
    Gram,
    Kronecker,
    Points,
    Template,
    as_graph,
    as_label,
    flatten,
    is_collection,
    is_flat,
    labels_in,
    make_set,
    members,
    need_labels_as_written,
    need_one_field,
)

_MOST_TESTED = 130


def _listed(answer, *kinds):
    """The members of an answer that is listed, or is a form of one of these kinds."""
    need(isinstance(answer, kinds) or not isinstance(answer, Form), "a form of another kind")
    leave_open(isinstance(answer, (str, tuple)), "whether this is a collection")
    listed = members(answer)
    leave_open(len(listed) > _MOST_TESTED, "a large answer")
    return listed


def _points(answer, width, fits, prime=None):
    """The points of an answer. A set counts each once, and a list that repeats one is invalid."""

    def coordinates(entry):
        if isinstance(entry, Element):
            need(entry.p == prime, "elements of the problem's field")
            return entry.coefficients
        leave_open(isinstance(entry, bool), "whether True is 1")
        need(fits(entry), "coordinates in range")
        return [entry]

    listed = _listed(answer, Points, Closure)
    spelled = [flatten(member) for member in listed]
    points = [tuple(x for entry in point for x in coordinates(entry)) for point in spelled]
    need(all(len(point) == width for point in points), f"points of length {width}")
    require(isinstance(answer, frozenset) or len(set(points)) == len(points))
    return set(points)


def _integer_points(answer, width, low, high, prime=None):
    return _points(answer, width, lambda x: isinstance(x, int) and low <= x <= high, prime)


def apfree_q(answer, q, n):
    points = _integer_points(answer, n, 0, q - 1, prime=q)
    for x, y in permutations(points, 2):
        z = tuple((2 * b - a) % q for a, b in zip(x, y, strict=True))
        require(z == x or z not in points)
    return len(points)


def capset(answer, d):
    return apfree_q(answer, 3, d)


def shannon(answer, q, d):
    words = _integer_points(answer, d, 0, q - 1, prime=q)
    for x, y in combinations(words, 2):
        require(any(1 < abs(a - b) < q - 1 for a, b in zip(x, y, strict=True)))
    return len(words)


def trifference(answer, n, m=1):
    words = _integer_points(answer, n, 0, 2, prime=3)
    for triple in combinations(words, 3):
        require(sum(len(set(column)) == 3 for column in zip(*triple, strict=True)) >= m)
    return len(words)


def lineq(answer, a, b, n):
    leave_open(a + b == 0, "no z")
    numbers = {x for (x,) in _integer_points(answer, 1, 1, n)}
    require(all(Fraction(a * x + b * y, a + b) not in numbers for x, y in permutations(numbers, 2)))
    return len(numbers)


def corners(answer, n):
    points = _integer_points(answer, 2, 0, n - 1)
    for (x, y), (right, level) in permutations(points, 2):
        require(level != y or (x, y + right - x) not in points)
    return len(points)


def kissing_theta(answer, d, cos):
    if isinstance(answer, Gram):
        dots = answer
        require(_rank_if_semidefinite(dots) <= d)
    else:
        vectors = _points(answer, d, is_real)
        leave_open(len(vectors) > 50, "many vectors")
        dots = [[sum(x * y for x, y in zip(u, v, strict=True)) for v in vectors] for u in vectors]
    require(all(row[i] > 0 for i, row in enumerate(dots)))
    for i, j in combinations(range(len(dots)), 2):
        signed_square = dots[i][j] * dots[i][j] * (1 if dots[i][j] > 0 else -1)
        require(signed_square <= cos * abs(cos) * dots[i][i] * dots[j][j])
        leave_open(cos == 1 and dots[i] == dots[j] and dots is answer, "one vector twice")
    return len(dots)


def _rank_if_semidefinite(matrix):
    if not matrix:
        return 0
    (pivot, *top), *rows = [list(map(Fraction, row)) for row in matrix]
    require(pivot > 0 or not any([pivot, *top]))
    rest = [[x - r[0] * y / (pivot or 1) for x, y in zip(r[1:], top, strict=True)] for r in rows]
    return bool(pivot) + _rank_if_semidefinite(rest)


def kissing(answer, d):
    return kissing_theta(answer, d, Fraction(1, 2))


def _turn(p, q, r):
    return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])


def _least_triangle(answer, n, triangles):
    """In the region that these triangles make up."""
    points = _points(answer, 2, lambda x: isinstance(x, int))
    need(len(points) == n >= 3, "n points")
    leave_open(n > 20, "many triangles")
    for p in points:
        turns = [[_turn(a, b, p), _turn(b, c, p), _turn(c, a, p)] for a, b, c in triangles]
        require(any(min(each) >= 0 or max(each) <= 0 for each in turns))
    least = min(abs(_turn(*triple)) for triple in combinations(points, 3))
    return Fraction(least, sum(abs(_turn(*triangle)) for triangle in triangles))


def heilbronn(answer, n):
    side = 10_000
    return _least_triangle(answer, n, [[(x, x), (0, side), (side, 0)] for x in (0, side)])


def heilbronn_shape(answer, n, T):
    leave_open(len(T) != 3 or not _turn(*T), "no triangle")
    return _least_triangle(answer, n, [T])


def schur(answer, k):
    classes = forms.colour_classes(answer)
    leave_open(sum(map(len, classes)) > 4 * _MOST_TESTED, "a long colouring")
    need(len(classes) <= k, "at most k colours")
    require(all(x + y not in each for each in classes for x, y in product(each, each)))
    return len(set().union(*classes))


def degdiam(answer, d, k):
    leave_open(isinstance(answer, (str, tuple)), "whether this is a collection")
    edges = [edge for edge in as_graph(answer) if len(edge) == 2]
    written = [edge for edge in members(answer) if isinstance(edge, (tuple, list, frozenset))]
    fields = {x.q for edge in written for x in edge if isinstance(x, Element)}
    doubt(len(fields) > 1, "labels of two fields may be one integer")
    leave_open(not 0 < len(edges) < 2 * _MOST_TESTED, "an empty or a large graph")
    vertices = frozenset().union(*edges)
    around = {v: frozenset().union(*(edge for edge in edges if v in edge)) for v in vertices}
    for vertex in vertices:
        ball = {vertex}
        for _ in range(min(k, len(vertices))):
            ball = set().union(*(around[each] for each in ball))
        require(len(around[vertex]) <= d + 1 and ball == vertices)
    return len(vertices)


def covering(answer, v, k, t):
    need(1 <= t <= k <= v, "1 <= t <= k <= v")
    need(not isinstance(answer, (Template, Kronecker, Gram)), "blocks")
    need_labels_as_written(answer)
    leave_open(isinstance(answer, (str, tuple)) or v > 12, "such an answer")
    listed = members(answer)
    leave_open(any(isinstance(block, (Template, Kronecker)) for block in listed), "such a block")
    need_one_field(as_label(label) for block in listed for label in members(block))
    blocks = [frozenset(map(as_label, labels_in(block))) for block in listed]
    need(list(map(len, blocks)) == list(map(len, listed)), "each point once in a block")
    labels = frozenset().union(*blocks)
    require(len(labels) == v and all(len(block) <= k for block in blocks))
    require(all(any(set(each) <= block for block in blocks) for each in combinations(labels, t)))
    return len(set(blocks) if isinstance(answer, frozenset) else blocks)


def mols(answer, n):
    squares = _listed(answer, Kronecker, Closure)
    leave_open(isinstance(answer, frozenset) or not squares, "such squares")
    need(getattr(answer, "of_squares", True), "squares")
    grids = [[members(row) for row in members(square)] for square in squares]
    leave_open(any(isinstance(x, frozenset) for s in squares for x in (s, *s)), "rows in no order")
    need(all([len(row) for row in grid] == [n] * n for grid in grids), "squares of order n")
    labels = [[as_label(label) for row in grid for label in row] for grid in grids]
    require(all(len(set(each)) == n for each in labels))
    guides = zip(*product(range(n), range(n)), strict=True)
    for a, b in combinations([*guides, *labels], 2):
        require(len(set(zip(a, b, strict=True))) == n * n)
    return len(squares)


def matmul(answer, n, m, p):
    listed = _listed(answer, Kronecker, Closure)
    leave_open(isinstance(answer, frozenset) or n * m * p > 27, "such a scheme")
    need(not getattr(answer, "of_squares", False), "triples")
    triples = list(map(forms.as_matrices, listed))
    need(all((len(u), len(v), len(v[0])) == (n, m, p) for u, v, _ in triples), "the right shapes")
    need(all(isinstance(x, int) for x in flatten(triples)), "integers")
    for i, j, k, a, b, c in product(*map(range, (n, m, p) * 2)):
        found = sum(u[i][j] * v[b][k] * w[a][c] for u, v, w in triples)
        require(found == ((i, j, k) == (a, b, c)))
    return len(triples)


def labs(answer, N):
    need(not isinstance(answer, (frozenset, Kronecker, Gram)), "a sequence")
    leave_open(not is_flat(answer) and not isinstance(answer, range), "such a sequence")
    need(all(getattr(x, "q", 2) == 2 for x in answer), "signs or bits")
    entries = [getattr(x, "number", x) for x in members(answer)]
    need(len(entries) == N > 1 and (set(entries) <= {0, 1} or set(entries) <= {1, -1}), "N signs")
    s = [1 if x == 1 else -1 for x in entries]
    energy = sum(sum(s[i] * s[i + k] for i in range(N - k)) ** 2 for k in range(1, N))
    return Fraction(N * N, 2 * energy)


def greedy(problem, candidates):
    leave_open(problem.func not in (lineq, corners), "greedy for this problem")
    kept = frozenset()
    for candidate in members(candidates):
        leave_open(isinstance(candidate, frozenset), "a set that is taken whole")
        try:
            problem(kept | make_set([candidate]))
        except Invalid:
            continue
        leave_open(not is_number(candidate) and not is_flat(candidate), "which spelling is kept")
        kept |= make_set([candidate])
    return kept


# Shipped family files. Their types flatten nothing.


def _typed_set(answer, fits, size=None):
    leave_open(not is_collection(answer), "such a set")
    listed = [as_label(member) for member in members(answer)]
    leave_open(len(listed) > _MOST_TESTED, "a large answer")
    need(size in (None, len(listed)) and all(map(fits, listed)), "its type")
    require(len(set(listed)) == len(listed))
    return listed


def _between(low, high):
    def fits(x):
        leave_open(isinstance(x, (bool, str, Element)), "whether this is an integer")
        return isinstance(x, int) and low <= x and (high is None or x <= high)

    return fits


def _tuple_of(fits, length):
    def tuple_fits(point):
        leave_open(isinstance(point, (str, frozenset)), "whether this is a tuple")
        return isinstance(point, tuple) and len(point) == length and all(map(fits, point))

    return tuple_fits


def _all_differ(values):
    require(len(set(values)) == len(values))


def sidon(answer, n):
    numbers = _typed_set(answer, _between(1, n))
    _all_differ([x + y for x, y in combinations_with_replacement(numbers, 2)])
    return len(numbers)


def golomb(answer, m):
    marks = _typed_set(answer, _between(0, None), m)
    _all_differ([abs(x - y) for x, y in combinations(marks, 2)])
    return max(marks) - min(marks)


def no3inline(answer, n):
    points = _typed_set(answer, _tuple_of(_between(0, n - 1), 2))
    require(all(_turn(*triple) for triple in combinations(points, 3)))
    return len(points)


def imo_shortlist_2002_n4(answer, k):
    quadruples = _typed_set(answer, _tuple_of(_between(1, None), 4), k)
    for m, a, b, c in quadruples:
        require(m == quadruples[0][0] and a <= b <= c)
        require((a * b + b * c + a * c + 1) * (a + b + c) == m * a * b * c)


def swiss_2024_12_selection(answer):
    """Its one solution is n + 1. The programs' formulas have all their faults below 40."""
    leave_open(not callable(answer), "a formula as text")
    doubt(True, "two formulas may be too hard to compare")
    for n in range(1, 40):
        try:
            require(equal(subtract(answer(n), n), 1))
        except Senseless:
            raise Invalid from None


BUILT_IN = (
    *(apfree_q, capset, corners, covering, degdiam, heilbronn, heilbronn_shape, kissing),
    *(kissing_theta, labs, lineq, matmul, mols, schur, shannon, trifference),
)
FILES = golomb, imo_shortlist_2002_n4, no3inline, sidon, swiss_2024_12_selection
FAMILIES = {family.__name__: family for family in (*BUILT_IN, *FILES)}
