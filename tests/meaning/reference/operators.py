"""The operators, on numbers, sequences and collections."""

import ast
import operator
from fractions import Fraction
from functools import partial, reduce
from itertools import product

from meaning.reference import scalars
from meaning.reference.outcomes import Senseless, Unspecified, doubt, leave_open, need
from meaning.reference.scalars import Element, is_number, is_real, rational
from meaning.reference.values import (
    MOST_MEMBERS,
    Generator,
    Gram,
    Graph,
    Group,
    Kronecker,
    List,
    Points,
    Template,
    Vec,
    as_edge,
    as_element,
    as_graph,
    as_member,
    as_points,
    flatten,
    inner_strings,
    is_collection,
    make_points,
    make_set,
    members,
    need_labels_as_written,
    need_one_reading,
    read_from,
)


def _arithmetic(operation, a, b):
    """On two numbers, or on each entry of a vector."""
    if isinstance(a, Vec) or isinstance(b, Vec):
        if operation in (operator.add, operator.sub):
            leave_open(not isinstance(a, tuple) or not isinstance(b, tuple), "such a sum")
            need(len(a) == len(b), "vectors of one length")
            return Vec(map(partial(_arithmetic, operation), a, b))
        leave_open(not is_number(a) and not is_number(b), "such a product")
        pairs = [(x, b) for x in a] if isinstance(a, Vec) else [(a, y) for y in b]
        return Vec(_arithmetic(operation, x, y) for x, y in pairs)
    need(is_number(a) and is_number(b), "numbers")
    result = a + b * -1 if operation is operator.sub else operation(a, b)
    return rational(result) if isinstance(result, Fraction) else result


def _is_plain(sequence):
    leave_open(isinstance(sequence, (Generator, Template, Kronecker)), "whether this is a list")
    return type(sequence) in (List, tuple, str)


def add(a, b):
    if _is_plain(a) & _is_plain(b) and type(a) is type(b):
        return type(a)(a + b)
    return _arithmetic(operator.add, a, b)


def subtract(a, b):
    if is_collection(a) and is_collection(b):
        return combine(operator.sub, a, b)
    return _arithmetic(operator.sub, a, b)


def negative(a):
    return _arithmetic(operator.mul, a, -1)


def multiply(a, b):
    if is_collection(a) and is_collection(b):
        leave_open(isinstance(a, Group), "a product of groups")
        left, right = as_points(a), as_points(b)
        leave_open(len(left) * len(right) > MOST_MEMBERS, "a large product")
        return read_from(make_points(x + y for x, y in product(left, right)), a, b)
    for sequence, times in ((a, b), (b, a)):
        if isinstance(times, int) and _is_plain(sequence):
            leave_open(len(sequence) * times > MOST_MEMBERS, "a long sequence")
            return type(sequence)(sequence * times)
    return _arithmetic(operator.mul, a, b)


def power(a, b):
    if not is_collection(a):
        return scalars.power(a, b)
    need(isinstance(b, int) and b >= 0, "a natural exponent")
    leave_open(b > 100, "a large power")
    return read_from(reduce(multiply, [as_points(a)] * b, make_points([()])), a)


def divide(a, b):
    leave_open(not is_number(b), "such a divisor")
    divisor = a.beside(b) if isinstance(a, Element) else b
    return _arithmetic(operator.mul, a, scalars.inverse(divisor))


def _whole_division(operation, a, b):
    leave_open(not all(isinstance(x, (int, Fraction)) for x in (*flatten(a), b)), "such a division")
    need(b != 0, "a divisor that is not 0")
    return _arithmetic(operation, a, b)


def interval(first, last):
    need(isinstance(first, int) and isinstance(last, int), "integers as the ends of a range")
    return range(first, last + 1)


def subscript(sequence, index):
    leave_open(type(sequence) not in (List, tuple, Vec, str), "such a subscript")
    if isinstance(index, slice):
        return List(sequence[index]) if type(sequence) is List else sequence[index]
    need(isinstance(index, int) and -len(sequence) <= index < len(sequence), "an index in range")
    return sequence[index]


def _kinds(*values):
    return {kind for value in values for kind in type(value).__mro__}


def combine(operation, a, b):
    """`|`, `&` and `-`. The kind of a form says what the members of the other side are."""
    if isinstance(a, int) and isinstance(b, int):
        return operation(a, b)
    need(is_collection(a) and is_collection(b), "two collections")
    kinds = _kinds(a, b)
    need(not kinds & {Template, Kronecker, Gram}, "sets, and no forms that are lists")
    if Graph in kinds:
        return Graph(operation(as_graph(a), as_graph(b)))
    if operation is operator.and_ and isinstance(a, range) and a[MOST_MEMBERS:]:
        a = _part_of_range(a, b)
    if operation is not operator.or_ and isinstance(b, range) and b[MOST_MEMBERS:]:
        leave_open(isinstance(a, Points) and not a.scalar, "vectors in a long range")
        b = _part_of_range(b, a)
    if Points in kinds and not all(is_point(x) for side in (a, b) for x in members(side)):
        need(operation is operator.or_, "points, and no labels")
        need_labels_as_written(a)
        need_labels_as_written(b)
        doubt(True, "the points may have faults of their own")
    elif Points in kinds:
        return read_from(_combine_points(operation, a, b), a, b)
    left, right = make_set(members(a)), make_set(members(b))
    if operation is not operator.or_:
        _need_one_spelling(left, right)
    kept = operation(left, right)
    return frozenset(x for x in (*left, *right) if x in kept)  # of equal members, the left one


def _may_be_one(x, y):
    if isinstance(x, (tuple, list)) and isinstance(y, (tuple, list)):
        return len(x) == len(y) and all(map(_may_be_one, x, y))
    element, number = (x, y) if isinstance(x, Element) else (y, x)
    if isinstance(element, Element) and isinstance(number, Fraction):
        doubt(True, "a fraction may mean an element")
    if isinstance(element, Element) and isinstance(number, int):
        return element.number in (number, number % element.p)
    return x == y


def _part_of_range(numbers, other):
    """Those of a long range that the other side holds, however it spells them."""
    held = [x for x in members(other) if contains(numbers, x)]
    points = [p for x in members(other) if not is_number(x) for p in _points_spelled(x)]
    return List(held + [p[0] for p in points if len(p) == 1 and contains(numbers, p[0])])


def _need_one_spelling(left, right):
    missed = left - right
    leave_open(len(missed) * len(right) > 10 * MOST_MEMBERS, "large plain sets")
    for x, y in product(missed, [y for y in right if y not in left]):
        need(not _may_be_one(x, y), "no number like -1 or p opposite an element")
    one, other = ({x for y in side for x in _points_spelled(y)} for side in (missed, right))
    need(not one & other, "one spelling of a point on both sides")
    for blocks, side in ((missed, right), (right, missed)):
        as_sets = {frozenset(x) for x in side if isinstance(x, (tuple, list))}
        need(not as_sets & blocks, "blocks as sets on both sides, or on neither")


def _leaves(value):
    is_nest = isinstance(value, (tuple, list))
    return [x for part in value for x in _leaves(part)] if is_nest else [value]


def is_point(member):
    try:
        flatten(member)
    except Senseless:
        return False
    return not inner_strings(member)


def _points_spelled(member):
    try:
        point = flatten(member)
    except Senseless:
        return []
    labels = [member] if isinstance(member, str) and len(member) == 1 else inner_strings(member)
    written_out = tuple(c for x in point for c in getattr(x, "coefficients", [x]))
    return [point, written_out] if all(map(str.isdigit, labels)) else []


def _combine_points(operation, a, b):
    left, right = as_points(a), as_points(b)
    scalar = left.scalar and (right.scalar or operation is operator.sub)
    if operation is operator.or_:
        if left and right and len(min(left, key=len)) != len(min(right, key=len)):
            leave_open(Element in map(type, flatten([*left, *right])), "lengths that may yet agree")
            return Points(left | right)
        return make_points([*left, *right], scalar)
    if not left or not right:
        doubt(any(Element in map(type, x) for x in left | right), "an empty set has fields")
        return make_points(operation(left, right), scalar)
    x, y = next(iter(left)), next(iter(right))
    need_one_reading([x, y])
    if len(x) != len(y):
        is_number_gone = operation is operator.sub and right.scalar and len(x) > 1
        need(not is_number_gone, "points, not numbers, to take from points")
        doubt(True, "points of two lengths")
        return make_points(left if operation is operator.sub else [], scalar)
    for s, t in zip(x, y, strict=True):
        need(len({each.q for each in (s, t) if isinstance(each, Element)}) < 2, "one field")
    shared = {point for point in left if point in right}
    _doubt_numbers_of_elements(x, right)
    _doubt_numbers_of_elements(y, left)
    doubt(Element in map(type, x + y) and len(shared) in (0, len(left)), "an empty set has fields")
    if operation is operator.sub:
        return make_points(left - shared, scalar)
    return make_points((map(as_element, y, point) for point in shared), scalar)


def _doubt_numbers_of_elements(model, points, is_operand=True):
    for point in points:
        for element, entry in zip(model, point, strict=False):
            if isinstance(element, Element) and not isinstance(entry, Element):
                is_natural = isinstance(entry, int) and entry >= 0
                doubt(entry not in range(element.p), "3 may mean F(3)")
                if is_operand:
                    need(is_natural, "no number like -1, which may mean an element")


def contains(collection, value):
    _doubt_residues(collection, value)
    found = _contains(collection, value)
    if not found and is_number(value) and not isinstance(collection, (Points, Graph, range)):
        twins = (x for x in members(collection) if {type(x), type(value)} == {int, Element})
        need(not any(equal(x, value) for x in twins), "`in` to agree with `==`")
    return found


def _doubt_residues(collection, value):
    listed = collection[:9] if isinstance(collection, range) else collection
    leaves = _leaves([value, *listed]) if is_collection(listed) or type(listed) is tuple else []
    leaves += [c for x in leaves if isinstance(x, str) and x.isdigit() for c in flatten(x)]
    primes = {x.p for x in leaves if isinstance(x, Element)}
    is_odd = primes and any(is_real(x) and x not in range(min(primes)) for x in leaves)
    doubt(is_odd, "a number outside 0..p-1 may mean an element")


def _contains(collection, value):
    if isinstance(collection, Graph):
        try:
            return as_edge(value) in collection
        except Senseless:
            return False
    if isinstance(collection, Points):
        try:
            point = flatten(value)
        except Senseless:
            return False
        _doubt_numbers_of_elements(next(iter(collection), ()), [point], is_operand=False)
        return point in collection
    if isinstance(collection, range):
        number = value.number if isinstance(value, Element) else value
        return isinstance(number, int) and number in collection and number == value
    leave_open(isinstance(collection, (str, Kronecker, Group)), "such a search")
    return as_member(value) in map(as_member, members(collection))


def equal(a, b):
    for element, other in ((a, b), (b, a)):
        if isinstance(element, Element) and is_number(other):
            leave_open(not isinstance(other, int) and getattr(other, "q", 0) != element.q, "mixed")
            return element.number == element.beside(other).number
    if isinstance(a, frozenset) and isinstance(b, frozenset):
        is_equal = _includes(a, b) and _includes(b, a)
        need(is_equal == (as_member(a) == as_member(b)), "`==` to agree with being one member")
        return is_equal
    for form, other in ((a, b), (b, a)):
        is_described = isinstance(form, frozenset) and type(form) is not frozenset
        need(not is_described or not isinstance(other, (list, range)), "two sets, or two lists")
    leave_open(any(isinstance(x, (Kronecker, Gram)) for x in (a, b)), "such an equality")
    if any(isinstance(a, kind) and isinstance(b, kind) for kind in (tuple, (list, Vec))):
        return len(a) == len(b) and all(map(equal, as_member(a), as_member(b)))
    return not isinstance(a, frozenset) and not isinstance(b, frozenset) and a == b


def _includes(larger, smaller):
    if _kinds(larger, smaller) & {Points, Graph}:
        try:
            return not combine(operator.sub, smaller, larger)
        except Senseless:
            raise Unspecified("whether sets of two kinds are unequal or refused") from None
    return smaller <= larger


def less_equal(a, b):
    if isinstance(a, frozenset) and isinstance(b, frozenset):
        return _includes(b, a)
    leave_open(not is_real(a) or not is_real(b), "the order of such values")
    return a == b or a < b


def less(a, b):
    return less_equal(a, b) and not less_equal(b, a)


BINARY = {
    ast.Add: add,
    ast.Sub: subtract,
    ast.Mult: multiply,
    ast.Div: divide,
    ast.FloorDiv: partial(_whole_division, operator.floordiv),
    ast.Mod: partial(_whole_division, operator.mod),
    ast.Pow: power,
    ast.LShift: interval,
    ast.BitOr: partial(combine, operator.or_),
    ast.BitAnd: partial(combine, operator.and_),
    ast.Eq: equal,
    ast.NotEq: lambda a, b: not equal(a, b),
    ast.Lt: less,
    ast.LtE: less_equal,
    ast.Gt: lambda a, b: less(b, a),
    ast.GtE: lambda a, b: less_equal(b, a),
    ast.In: lambda a, b: contains(b, a),
    ast.NotIn: lambda a, b: not contains(b, a),
}
