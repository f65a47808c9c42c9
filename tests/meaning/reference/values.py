"""Collections. A form is the Python set or list of its members, in a class that names its kind."""

from meaning.reference.outcomes import Senseless, Unspecified, doubt, leave_open, need
from meaning.reference.scalars import Element, is_number

MOST_MEMBERS = 17_000
DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


class Vec(tuple):
    """It equals the tuple of its entries."""


class List(list):
    def __eq__(self, other):
        """It equals the vector of its entries, though the two may be refused side by side."""
        if not isinstance(other, Vec):
            return list.__eq__(self, other)
        doubt(is_equal := tuple(self) == other, "a vector beside its own list")
        return is_equal

    def __ne__(self, other):
        return not self == other

    def __hash__(self):
        return hash(tuple(self))


class Generator(List):
    @classmethod
    def of(cls, items):
        try:
            return cls(items)
        except Senseless:
            raise Unspecified("a generator is lazy, so its fault may never be met") from None


class Form:
    """What is described and not listed."""

    respelled = False  # whether a string or a nested tuple was taken for a point


class Points(Form, frozenset):
    """Flat tuples. If the form is `scalar`, its members are given out as bare numbers."""

    scalar = False


class Closure(Form, frozenset):
    """An orbit whose members are no points, such as blocks."""


class Group(frozenset):
    """Its attribute `times` multiplies."""


class Graph(Form, frozenset):
    """Edges, each a set of two labels, or of one for a loop."""


class Template(Form, List):
    """The colours of 1..N."""


class Kronecker(Form, List):
    """Squares or triples."""

    of_squares = False


class Gram(Form, List):
    """The rows of a Gram matrix."""


class Field(frozenset):
    def __call__(self, value):
        q, p = len(self), min(self).p
        if isinstance(value, Element):
            leave_open(value.q != q, "an element of another field")
            return value
        if not is_number(value):
            leave_open(not isinstance(value, (Vec, List)), "a field of something else")
            return type(value)(map(self, value))
        leave_open(not isinstance(value, int), "a field of a fraction")
        need(q == p or 0 <= value < q, "the number of an element")
        return Element(q, value % q)


def is_collection(value):
    return isinstance(value, (frozenset, list, range))


def members(value):
    """The members in order."""
    need(not isinstance(value, Gram), "more than a Gram matrix, to have members")
    need(isinstance(value, (frozenset, list, range, tuple, str)), "a collection")
    leave_open(len(value) > MOST_MEMBERS, "a large collection")
    if isinstance(value, Graph):
        return sorted((tuple(members(edge) * 2)[:2] for edge in value), key=_order)
    if isinstance(value, Points):
        return [point[0] if value.scalar else Vec(point) for point in sorted(value, key=_order)]
    return sorted(value, key=_order) if isinstance(value, frozenset) else list(value)


def _order(value):
    if is_number(value):
        return 0, getattr(value, "number", value)
    if isinstance(value, str):
        return 1, value
    return 3 if isinstance(value, frozenset) else 2, [_order(each) for each in members(value)]


def as_member(value):
    """What a value is inside a set: there a form is the set or the list of its members."""
    leave_open(isinstance(value, (range, Gram)), "such a member")
    if isinstance(value, (Points, Graph)):
        return frozenset(members(value))
    if isinstance(value, (tuple, list)):
        return (List if isinstance(value, list) else type(value))(map(as_member, value))
    return frozenset(value) if isinstance(value, frozenset) else value


def make_set(items):
    return frozenset(map(as_member, items))


def flatten(point):
    """The coordinates of a point, however it is spelled."""
    if isinstance(point, str):
        need(set(point) <= set(DIGITS), "a word of digits")
        return tuple(map(DIGITS.index, point))
    if is_number(point):
        return (point,)
    leave_open(isinstance(point, (bool, Form, Generator)), "whether this spells a point")
    need(isinstance(point, (tuple, list, range)), "a point")
    return tuple(coordinate for part in members(point) for coordinate in flatten(part))


def make_points(rows, scalar=False):
    """Each column lies in one field, or in none."""
    rows = list(map(tuple, rows))
    leave_open(len(rows) > MOST_MEMBERS, "a large form")
    leave_open(len(set(map(len, rows))) > 1, "points of several lengths")
    if any(Element in map(type, row) for row in rows):
        need_one_reading(rows)
        rows = zip(*map(_in_one_field, zip(*rows, strict=True)), strict=True)
    points = Points(rows)
    points.scalar = scalar
    return points


def need_one_reading(rows):
    """Written as coefficients, (F(3), 1) and (1, F(3)) would be points of one length."""
    patterns = {tuple(len(getattr(x, "coefficients", [x])) for x in row) for row in rows}
    need(len(set(map(sum, patterns))) == len(patterns), "one reading of the columns")


def _in_one_field(column):
    found = [entry for entry in column if isinstance(entry, Element)]
    if not found:
        return column
    need(len({entry.q for entry in found}) == 1, "one field in a column")
    lifted = [as_element(found[0], entry) for entry in column]
    need(all(isinstance(entry, Element) for entry in lifted), "integers in 0..p-1 beside elements")
    return lifted


def as_element(model, entry):
    """Beside an element, an integer in 0..p-1 stands for one."""
    stands_for_one = isinstance(model, Element) and isinstance(entry, int) and 0 <= entry < model.p
    return Element(model.q, entry) if stands_for_one else entry


def as_points(value):
    """A collection where a set of points is wanted."""
    if isinstance(value, Points):
        leave_open(len(set(map(len, value))) > 1, "points of several lengths")
        return value
    need(not isinstance(value, (Graph, Template, Kronecker, Gram)), "a form of points")
    doubt(isinstance(value, str), "a word is a point, and may be refused as a collection")
    listed = members(value)
    return make_points(map(flatten, listed), scalar=all(map(is_number, listed)))


def is_flat(value):
    return isinstance(value, (tuple, list, range)) and all(map(is_number, value))


def is_respelled(collection):
    if isinstance(collection, Points) or getattr(collection, "respelled", False):
        return collection.respelled
    return not all(is_number(x) or is_flat(x) for x in members(collection))


def read_from(points, *collections):
    points.respelled = any(map(is_respelled, collections))
    return points


def inner_strings(value):
    parts = value if isinstance(value, (tuple, list)) else ()
    return [x for part in parts for x in ([part] if isinstance(part, str) else inner_strings(part))]


def as_label(value):
    """A label is never flattened, but a list is the tuple of its entries."""
    if isinstance(value, (tuple, list)) and not isinstance(value, (Form, Generator)):
        return tuple(map(as_label, value))
    leave_open(isinstance(value, (Form, Generator, range, Field)), "such a label")
    return value


def labels_in(group):
    need(not isinstance(group, str) or "," not in group, "labels with no separator between them")
    return members(group)


def as_edge(value):
    leave_open(isinstance(value, (str, Form)), "whether this spells an edge")
    ends = members(value)
    need(
        len(ends) == 2 or (len(ends) == 1 and isinstance(value, frozenset)), "an edge with two ends"
    )
    return frozenset(map(as_label, ends))


def need_labels_as_written(value):
    need(not getattr(value, "respelled", False), "labels that were not taken for points")


def as_graph(value):
    """A collection where a graph is wanted."""
    if isinstance(value, Graph):
        return value
    need(not isinstance(value, (Template, Kronecker, Gram)), "a graph")
    need_labels_as_written(value)
    edges = list(map(as_edge, members(value)))
    need_one_field(label for edge in edges for label in edge)
    return Graph(edges)


def need_one_field(labels):
    """Labels of two fields may not be one label once their elements are written as integers."""

    def leaves(label):
        return [x for part in label for x in leaves(part)] if type(label) is tuple else [label]

    seen = {}
    for label in labels:
        numbers = tuple(getattr(x, "number", x) for x in leaves(label))
        for place, x in enumerate(leaves(label)):
            if isinstance(x, Element) and x.number < x.p:
                need(seen.setdefault((numbers, place), x.q) == x.q, "labels of one field")
