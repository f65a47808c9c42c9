"""The mathematical objects that answers are. Each knows the nested lists that spell it out."""

from __future__ import annotations

from abc import abstractmethod
from types import ModuleType
from typing import ClassVar

from certlang.problems.answer_type import Reading, Size, Type
from certlang.values.types import Value


class Object(Type):
    """More than its nested lists: an object has usual layouts, pictures and structures."""

    is_ordered: ClassVar[bool] = False  # whether the order of its items matters
    keys: ClassVar[tuple[str, ...]] = ()  # under which JSON objects usually hold it

    @property
    def structure(self) -> Type:
        from certlang.families.answers import structures  # a small check starts without them

        return self.spelled_with(structures)

    @abstractmethod
    def spelled_with(self, types: ModuleType) -> Type:
        """The nested lists, made of the types of `structures`."""

    def conform(self, value: Value, reading: Reading) -> Value:
        return self.structure.conform(value, reading)


class PointSet(Object):
    """Points with `length` coordinates each."""

    sizes: ClassVar[tuple[str, ...]] = ("length",)
    keys: ClassVar[tuple[str, ...]] = (
        "points",
        "vectors",
        "words",
        "codewords",
        "coordinates",
        "coords",
        "code",
        "cap",
    )
    length: Size


class Words(PointSet):
    """Distinct words over 0..alphabet-1. If they are `often_linear`, rows may be generators."""

    sizes = ("length", "alphabet")

    def __init__(self, length: Size, alphabet: Size, often_linear: bool = False) -> None:
        self.length, self.alphabet, self.often_linear = length, alphabet, often_linear

    @property
    def window(self) -> tuple[int, int]:
        return 0, self.alphabet - 1

    def spelled_with(self, types: ModuleType) -> Type:
        return types.Items(types.Point(self.length, self.alphabet), is_set=True)

    def describe(self, plural: bool = False) -> str:
        spelling = "each a list of its coordinates or a string of digits"
        return f"a list of words of length {self.length}, {spelling}"

    def describe_certified(self) -> str:
        return f"a collection of words of length {self.length}"


class IntegerSet(PointSet):
    """Distinct integers in 1..greatest."""

    sizes = ("greatest",)
    keys = ("set", "elements", "numbers")
    length = 1

    def __init__(self, greatest: Size) -> None:
        self.greatest = greatest

    @property
    def window(self) -> tuple[int, int]:
        return 1, self.greatest

    def spelled_with(self, types: ModuleType) -> Type:
        return types.Items(types.Number("integer", low=1, high=self.greatest), is_set=True)

    def describe(self, plural: bool = False) -> str:
        return "a list of integers"

    def describe_certified(self) -> str:
        return "a collection of integers"


class GridPoints(PointSet):
    """Distinct pairs of integers in 0..side-1."""

    sizes = ("side",)
    length = 2

    def __init__(self, side: Size) -> None:
        self.side = side

    @property
    def window(self) -> tuple[int, int]:
        return 0, self.side - 1

    def spelled_with(self, types: ModuleType) -> Type:
        high = self.side - 1 if isinstance(self.side, int) else None
        return types.Items(types.Record((types.Number("integer", False, 0, high),) * 2), None, True)

    def describe(self, plural: bool = False) -> str:
        return "a list of pairs (x, y)"

    def describe_certified(self) -> str:
        return "a collection of pairs (x, y)"


class PlanePoints(PointSet):
    """So many points of the plane. They lie on the integer grid unless they are `real`."""

    sizes = ("count", "real")
    length = 2

    def __init__(self, count: Size, real: bool | str = True) -> None:
        self.count, self.real = count, real

    def spelled_with(self, types: ModuleType) -> Type:
        coordinate = types.Number("real" if self.real else "integer")
        return types.Items(types.Record((coordinate, coordinate)), self.count)

    def describe(self, plural: bool = False) -> str:
        return f"a list of exactly {self.count} pairs (x, y)"


class Vectors(PointSet):
    """Real vectors, of which only the inner products matter."""

    keys = (*PointSet.keys, "gram", "gram_matrix")

    def __init__(self, length: Size) -> None:
        self.length = length

    def spelled_with(self, types: ModuleType) -> Type:
        return types.Items(types.Items(types.Number("real"), self.length))

    def describe(self, plural: bool = False) -> str:
        entries = f"{self.length} entries, which may be rationals and square roots"
        return f"a list of vectors with {entries}"

    def describe_certified(self) -> str:
        return self.describe().replace("a list", "a collection")


class Colouring(Object):
    """A colour for each of 1, 2, ..., N, out of so many."""

    sizes = ("colours",)
    keys = ("colouring", "coloring", "colours", "colors", "classes", "partition", "word")
    is_ordered = True

    def __init__(self, colours: Size) -> None:
        self.colours = colours

    def spelled_with(self, types: ModuleType) -> Type:
        return types.Items(types.Label())

    def describe(self, plural: bool = False) -> str:
        each = f"each an integer from 0 and below {self.colours}"
        return f"the list of the colours of 1, 2, ..., N, {each}"

    def describe_certified(self) -> str:
        return "the list of the colours of 1, 2, ..., N, or a list of sets that together cover 1..N"


class Signs(Object):
    """A sequence of 1 and -1."""

    sizes = ("length",)
    keys = ("sequence", "signs", "bits")
    is_ordered = True

    def __init__(self, length: Size) -> None:
        self.length = length

    def spelled_with(self, types: ModuleType) -> Type:
        return types.Items(types.Sign(), self.length)

    def describe(self, plural: bool = False) -> str:
        return f"a list of exactly {self.length} signs"


class Graph(Object):
    """A simple graph, as its edges. Any value may label a vertex."""

    keys = ("edges", "links", "edge_list", "adjacency")

    def spelled_with(self, types: ModuleType) -> Type:
        return types.Items(types.Items(types.Label(), 2, takes_set="always"))

    def describe(self, plural: bool = False) -> str:
        return "a list of edges (u, v), on vertices that are numbered from 0"

    def describe_certified(self) -> str:
        return "a collection of edges (u, v); a vertex may be any value"


class Blocks(Object):
    """Sets of at most `size` out of so many points. `strength` tells a title from a block."""

    sizes = ("points", "size", "strength")
    keys = ("blocks", "design")

    def __init__(self, points: Size, size: Size, strength: Size = None) -> None:
        self.points, self.size, self.strength = points, size, strength

    def spelled_with(self, types: ModuleType) -> Type:
        return types.Items(types.Items(types.Label(), self.size, takes_set="always"))

    def describe(self, plural: bool = False) -> str:
        each = f"each a list of {self.size} integers from 0 and below {self.points}"
        return f"a list of blocks, {each}"

    def describe_certified(self) -> str:
        return (
            f"a collection of blocks, each a set of at most {self.size} points; a point may be "
            f"any value, and there must be exactly {self.points} in all"
        )


class Squares(Object):
    """A list of squares of one order, with a label in each cell."""

    sizes = ("order",)
    keys = ("squares", "mols")
    is_ordered = True

    def __init__(self, order: Size) -> None:
        self.order = order

    def spelled_with(self, types: ModuleType) -> Type:
        return types.Items(types.Items(types.Items(types.Label(), self.order), self.order))

    def describe(self, plural: bool = False) -> str:
        n = self.order
        return f"a list of squares, each a list of {n} rows of {n} integers from 0 and below {n}"

    def describe_certified(self) -> str:
        return f"a list of squares, each a list of {self.order} rows; a symbol may be any value"


class Scheme(Object):
    """Triples of matrices that are n by m, m by p and n by p, each of them nested or flat."""

    sizes = ("n", "m", "p")
    keys = ("triples", "scheme", "factors", "decomposition", "multiplications")

    def __init__(self, n: Size, m: Size, p: Size) -> None:
        self.n, self.m, self.p = n, m, p

    def spelled_with(self, types: ModuleType) -> Type:
        flat = types.Items(types.Number("real"))
        return types.Items(types.Items(types.Either(types.Items(flat), flat), 3))

    def describe(self, plural: bool = False) -> str:
        return "a list of triples (u, v, w), each part a flat list"

    def describe_certified(self) -> str:
        return "a list of triples (u, v, w), each part a matrix or a flat list"
