"""Random expressions of each sort. Now and then one of another sort is put in its place."""

from functools import wraps

from meaning.reference.interpreter import value_of
from meaning.reference.values import is_collection

STRASSEN = (
    "[((1,0,0,1), (1,0,0,1), (1,0,0,1)), ((0,0,1,1), (1,0,0,0), (0,0,1,-1)), "
    "((1,0,0,0), (0,1,0,-1), (0,1,0,1)), ((0,0,0,1), (-1,0,1,0), (1,0,1,0)), "
    "((1,1,0,0), (0,0,0,1), (-1,1,0,0)), ((-1,0,1,0), (1,1,0,0), (0,0,0,1)), "
    "((0,1,0,-1), (0,0,1,1), (1,0,0,0))]"
)
COLLECTIONS = "points integers graph blocks colouring squares scheme vectors signs".split()  # noqa: SIM905


def sort(recipes):
    """Makes a method of one that lists its simple recipes, and then those that nest."""

    @wraps(recipes)
    def draw(self, *arguments):
        if self.depth and self.chance(self.nonsense):
            return self.anything()
        self.depth += 1
        simple, nested = recipes(self, *arguments)
        go_deeper = nested and self.chance(self.nesting**self.depth)
        text = self.one(*(nested if go_deeper else simple))()
        self.depth -= 1
        return f"({text})"

    return draw


class Expressions:
    """The expressions of one program. They share an alphabet, so that their members meet."""

    def __init__(self, rng):
        self.rng, self.depth = rng, 0
        self.nonsense = self.one(0, 0, 0.05, 0.25)
        self.nesting = self.one(0.4, 0.7, 0.8)
        self.strays = self.one(0, 0, 0, 0.15, 0.3)  # the share of odd entries
        self.elements = self.one(0, 0, 0.5, 0.5, 1)  # the share of entries that are field elements
        self.p, self.q = self.one((3, 3), (3, 3), (3, 9), (3, 9), (5, 5), (2, 2), (2, 4), (7, 7))
        self.width = self.one(1, 2, 2, 3, 3, 4)
        self.order = self.one(2, 3, 4, 5)  # of groups and squares
        self.far = self.one(0, 0, 0, 0, 2**31, 2**62, 2**131)  # where the integers lie

    def one(self, *choices):
        return self.rng.choice(choices)

    def chance(self, probability):
        return self.rng.random() < probability

    def upto(self, low, high):
        return self.rng.randint(low, high)

    def several(self, make, low=1, high=4):
        return ", ".join(str(make()) for _ in range(self.upto(low, high)))

    def listed(self, make, low=1, high=4):
        return self.one("{%s}", "{%s}", "[%s]") % self.several(make, low, high)

    def anything(self):
        return getattr(self, self.one(*COLLECTIONS))()

    def combinations_of(self, make):
        """The recipes that every sort of collection has."""
        return [
            lambda: f"{make()} | {make()}",
            lambda: f"{make()} & {make()}",
            lambda: f"{make()} - {make()}",
            lambda: f"union([{self.several(make, 1, 3)}])",
            lambda: self.one("({0} | {1}) - {1}", "({0} | {1}) & {0}").format(make(), make()),
            lambda: self.copy(make()),
        ]

    def copy(self, text):
        ways = "set(%s)", "list(%s)", "{x for x in %s}", "(x for x in %s)", "[*%s]"
        return self.one(*ways) % text

    # Numbers and points

    @property
    def field(self):
        return f"GF({self.one(2, 3, 4, 5, 9) if self.chance(self.strays) else self.q})"

    def spelled(self, number):
        """An integer, at times as the result of other arithmetic."""
        if not self.chance(self.strays * 3):
            return str(number)
        ways = "{} * 2^(1/3) * 4^(1/3) / 2", "{} * sqrt(2) * sqrt(8) / 4", "{} / 3 * 3"
        return self.one(*ways, "({} + 2^(1/6) - 2^(1/6))").format(number)

    def entry(self):
        if self.chance(self.strays):
            return self.one("1/2", "-1", "sqrt(2)", self.p, "2^64", self.spelled(1))
        if self.chance(self.elements):
            return f"{self.field}({self.one(0, 1, self.upto(0, self.q - 1))})"
        return self.upto(0, self.p - 1)

    def word(self, width):
        return "".join(str(self.upto(0, self.p - 1)) for _ in range(width))

    def point(self, width):
        entries = [str(self.entry()) for _ in range(width)]
        flat, rest = ", ".join(entries), ", ".join(entries[1:])
        if width == 1 and self.chance(0.8):
            return flat
        others = f"[{flat}]", f"vec({flat})", f"({entries[0]}, [{rest}])", repr(self.word(width))
        others += (f"(({flat},),)", f"({self.several(self.coefficients, width, width)},)")
        return self.one(*others) if self.chance(0.2) else f"({flat},)"

    def coefficients(self):
        """An element of the program's field, spelled out."""
        return f"vec({self.word(1 + (self.q > self.p))!r})"

    def respelled(self, text):
        """The same points, each written in another way."""
        ways = "[*x]", "(x,)", "(x[0], x[1:])", "tuple(x)", "{*x}", "tuple(int(c) - 3 for c in x)"
        return f"{{{self.one(*ways)} for x in {text}^1}}"

    def rows(self, width, low=1, high=2):
        return f"words({self.several(lambda: self.word(width), low, high).replace(',', '')!r})"

    def polynomial(self, arity):
        names = "xyzw"[:arity]
        terms = self.several(
            lambda: f"{self.upto(1, 3)} * {self.one(*names)} * {self.one(*names, 1)}", 1, 3
        )
        return f"lambda {', '.join(names)}: {terms.replace(',', ' +')} + {self.upto(0, 1)}"

    def permutation(self, size, signed=False):
        images = self.rng.sample(range(size), size)
        if signed and self.chance(0.5):
            return f"perm({images}, negate=[{self.one(*images)}])"
        return self.one(f"perm({images})", f"cycles({images[: self.upto(1, size)]})")

    def split(self, make, width):
        left = self.upto(1, max(width - 1, 1))
        return make(left), make(max(width - left, 1))

    @sort
    def points(self, width=None):
        width = min(width or self.width, 4)

        def same():
            return self.points(width)

        def affine():
            rows = self.rows(width, width, width)
            seeds = f"[{self.field}(vec({self.word(width)!r}))]"
            return f"orbit({seeds}, affine({self.field}({rows})))"

        listed = [lambda: self.listed(lambda: self.point(width))] * 5
        simple = [
            *listed,
            lambda: f"{self.listed(self.entry, 1, 2)}^{width}",
            lambda: " * ".join(self.listed(self.entry, 1, 2) for _ in range(width)),
            lambda: self.one(self.rows(width, 1, 4), f"(0..1)^{width}", "set()"),
            lambda: f"span({self.rows(width)}, over={self.one(self.field, self.field, self.p)})",
            lambda: self.one(
                f"{self.field}^{min(width, 2)}",
                f"quadric({self.polynomial(min(width, 3))}, over={self.field})",
                f"paraboloid({self.polynomial(max(width - 1, 1))}, over={self.field})",
                f"reed_solomon({self.field}, {self.upto(1, 2)}, "
                f"points=[{self.several(lambda: self.one(0, 1, self.q - 1, None), width, width)}])",
            ),
            lambda: f"arrangements([{self.several(self.entry, width, width)}])",
            affine,
        ]
        nested = [
            *self.combinations_of(same),
            lambda: "{} * {}".format(*self.split(self.points, width)),
            lambda: "{} * {}".format(*self.split(self.points, width)),
            lambda: "product({}, {})".format(*self.split(self.points, width)),
            lambda: f"{self.points(max(width // 2, 1))}^{self.one(2, 2, 2, 1, 0)}",
            lambda: f"{same()} & {self.field}^{min(width, 2)}",
            lambda: f"union({self.points(width)}^1 for _ in 1..2)",
            lambda: f"{same()} {self.one(*'|&-')} {self.field}^{width}",
            lambda: f"arrangements({same()})",
            lambda: f"{(text := same())} {self.one(*'|&-')} {self.respelled(text)}",
            lambda: f"orbit({same()}, {self.permutation(width)})",
            lambda: f"{{x for x in {same()} if weight([x]) % 2}}",
            lambda: f"[x for x in {same()} if x not in {same()}]",
            lambda: f"concatenate({self.points(1)}, {self.rows(width, self.q, self.q)})",
            lambda: f"concatenate({self.points(2)}, span({self.rows(2)}, over=GF({self.p})))",
            lambda: f"diagonals({self.listed(lambda: self.upto(-3, 3))}, {self.p})",
        ]
        return simple, nested

    @sort
    def vectors(self):
        def vector():
            entries = 0, 0, 1, 1, -1, 2, "1/2" if self.strays else 1, self.one("sqrt(2)", 1, 0)
            return f"({self.several(lambda: self.one(*entries), self.width, self.width)},)"

        def code():
            return self.one(f"{{0, 1}}^{self.width}", f"span({self.rows(self.width)}, over=GF(2))")

        simple = [
            lambda: self.listed(vector),
            lambda: f"{self.one('signs', 'arrangements')}({vector()})",
        ]
        nested = [
            *self.combinations_of(self.vectors),
            lambda: f"{self.one('signs', 'arrangements')}({self.vectors()})",
            lambda: f"signs({self.vectors()}, {code()})",
            lambda: f"orbit({self.vectors()}, {self.permutation(self.width, signed=True)})",
            lambda: f"{self.vectors()} * {self.listed(lambda: self.upto(-1, 1))}",
            lambda: self.gram(f"[{self.several(vector)}]"),
        ]
        return simple, nested

    def gram(self, rows):
        dot = f"sum(x * y for x, y in zip(u, v)) - {self.one(0, 0, 1)}"
        return f"gram([[{dot} for v in {rows}] for u in {rows}])"

    def integer(self):
        return self.spelled(self.far + self.upto(1, 12))

    @sort
    def integers(self):
        def numerals(digits):
            return f"numerals({digits}, {self.one(3, 3, 2, 5, [4, 3, 3][: self.width])}, {offset})"

        offset, size = self.far + 1, self.one(3, 8, 120)
        simple = [
            lambda: self.listed(self.integer),
            lambda: self.listed(self.integer),
            lambda: f"{self.integer()}..{self.integer()}",
            lambda: f"range({offset}, {offset + 20}, {self.one(7, 10, -1)})",
            lambda: numerals(f"{{0, 1}}^{self.width}"),
            lambda: f"orbit([1], lambda x: {self.upto(2, 5)} * x % {self.one(7, 13)})",
            lambda: f"{{{offset} + abs({self.term('i')}) % 5 for i in range({size})}}",
        ]
        nested = [
            *self.combinations_of(self.integers),
            lambda: numerals(self.points()),
            lambda: numerals(self.points()),
            lambda: f"{self.integers()} & 1..{self.one(self.far + 8, 2**140)}",
            lambda: f"{{x + 1 for x in {self.integers()}}}",
            lambda: f"orbit({self.integers()}, cycles((1, 2), (4, 5)))",
        ]
        return simple, nested

    def term(self, *names, depth=2):
        """Integer arithmetic in these names."""
        if not depth or self.chance(0.25):
            return str(self.one(*names, *names, self.upto(0, 5), "(-1)", self.far + 1))
        a, b = (self.term(*names, depth=depth - 1) for _ in range(2))
        shapes = "{} + {}", "{} - {}", "{} * {}", "{} // (abs({}) + 1)", "{} % 7", "{}^2"
        return f"({self.one(*shapes, '{0} if {1} % 2 else {1}').format(a, b)})"

    @sort
    def fold(self):
        """A reduction over a loop that is long enough to run on columns."""
        term, size = self.term("i"), self.one(3, 100, 101, 130)
        shapes = "{}", "{}", "(-1)^({} % 2)", "-1", "{} / 2", "{} % 3 == 0", "({}, i % 2)"
        shapes += "{} % 3 - 1", "{} / (i % 3 + 1)", "{} % 4 * sqrt(2)", "['1', '01'][{} % 2]"
        item = self.one(*shapes, "vec({}, 1)", "[{} % 2]", "{{{} % 3, 1}}", self.field + "({} % 2)")
        items = f"({item.format(term)} for i in 1..{size}{self.one('', '', ' if i % 3')})"
        start = self.one(0, 1, "1/2", "[1]", "(1,)", "vec(1, 2)", "'1'", f"{self.field}(1)")
        return [
            *[lambda: f"{self.one('sum', 'prod')}({items}, start={start})"] * 4,
            lambda: f"{self.one('sum', 'min', 'max', 'any', 'all', 'distinct')}({items})",
            lambda: f"{self.one('set', 'sorted', 'list')}({items})",
            lambda: f"list(accumulate({items}))[-1]",
            lambda: f"count({items}, (lambda i: {item.format(term)})(2))",
            lambda: f"sum({self.point(self.width)} in {self.points()} for i in 1..{size})",
            lambda: f"sum((i % 3, {term} % 3) in S for S in [{self.points(2)}] for i in 1..{size})",
            lambda: f"sum({self.far} + i in S for S in ({self.integers()},) for i in 1..{size})",
            lambda: f"sum((i % 5, i % 3) in S for S in [{self.graph()}] for i in 1..{size})",
        ], []

    def real(self, depth=3):
        """Arithmetic in i and j, with fractions, roots and words."""
        if not depth or self.chance(0.15):
            whole = (
                "i",
                "i",
                "j",
                self.upto(-2, 5),
                self.far + 1,
                "['1', '01', '11'][i % 3].count('1')",
            )
            others = (
                "i / 3",
                "j / (i % 4 + 1)",
                "sqrt(2)",
                "sqrt(2^(i % 4))",
                "sqrt(i % 7)",
                "2^(1/3)",
            )
            return f"({self.one(*whole, *others)})"
        shape = self.one(
            *["{} + {}", "{} - {}", "{} * {}", "{} + {}", "{} * {}", "{} / (1 + abs({}))", "{}^2"],
            *["abs({})", "floor({})", "ceil({})", "int({})", "min([{}, {}])", "max([{}, {}, 0])"],
            *["{} // (i % 3 + 1)", "{} % (3/2)", "({} < {})", "({} == {})", "({0} * {0} >= 2 * j)"],
            *["{0} if {1} > 1 else {1}", "len({{{}, {}, 1}})", "sorted([{}, {}])[0]"],
            *["sum({} * k for k in range(i % 3))", "({} in {{0, 1, 1/2, sqrt(2)}})"],
            *["sum(vec({}, {}) * 2)", "any({} <= k for k in 0..j)", "distinct([{}, {}])"],
        )
        return f"({shape.format(self.real(depth - 1), self.real(depth - 1))})"

    def formula(self):
        k = self.upto(-3, 20)
        return "lambda n: " + self.one(
            f"(n + 1) * (n - {k}) / (n - {k})",
            f"n + 1 + 0 / (n - {k})",
            f"n + 1 + 0^({k} - n)",
            f"n + 1 + 0^(n - {k})",
            f"n + (n - {k})^0",
            f"n + abs(n - {k}) - n + {k} + 1",
            f"(n^2 - 1) / (n - 1) + {self.upto(0, 1)}",
            f"(n^2 + {k} * n + n + {k}) / (n + {k})",
            f"n + 1 / (1 / (n - {k})) - n + {k} + 1",
            f"n + 1 if n != {k} else 0",
        )

    # Labelled objects

    def label(self):
        if self.chance(self.strays * 2):
            elements = "GF(3)(1)", "GF(5)(1)"
            return self.one("'a'", "'a'", "'1'", 10, 10, "(0, 1)", "(1,)", "'01'", *elements)
        return self.upto(0, self.order)

    def group(self):
        """A group, and a function that draws its elements."""
        n = self.order
        return self.one(
            (f"cyclic({n})", lambda: self.upto(0, n - 1)),
            (f"cyclic({n})", lambda: self.upto(0, n - 1)),
            (f"cyclic({n})", lambda: self.upto(1, n - 1)),
            (f"cyclic(2, {n})", lambda: (self.upto(0, 1), self.upto(0, n - 1))),
            (f"semidirect(2, {n}, {n - 1})", lambda: (self.upto(0, 1), self.upto(0, n - 1))),
        )

    def edge(self):
        if self.chance(self.strays):
            return repr(self.word(2))
        return self.one("(%s, %s)", "(%s, %s)", "[%s, %s]", "{%s, %s}") % (
            self.label(),
            self.label(),
        )

    @sort
    def graph(self):
        group, element = self.group()

        def dart():
            return self.upto(0, 1), self.upto(0, 1), element()

        simple = [
            lambda: self.listed(self.edge),
            lambda: f"cayley({group}, [{self.several(element, 1, 2)}])",
            lambda: f"lift({group}, [{self.several(dart, 1, 3)}])",
            lambda: f"lift({group}, [{self.several(dart, 1, 3)}])",
        ]
        stars = [lambda: f"{{{self.label()}}} * {self.listed(self.label)}"]
        return simple + stars, self.combinations_of(self.graph)

    @sort
    def blocks(self):
        def block():
            labels = dict.fromkeys(str(self.label()) for _ in range(self.upto(1, 4)))
            if self.chance(self.strays):
                return repr(self.one("", ",").join(self.word(2)))
            return self.one("{%s}", "{%s}", "[%s]", "(%s,)") % ", ".join(labels)

        def base_block():
            return set(self.rng.sample(range(self.order + 1), self.upto(1, 3)))

        simple = [
            lambda: self.listed(block, 1, 5),
            lambda: f"combinations(0..{self.order}, 2)",
            lambda: f"orbit([{self.several(base_block, 1, 2)}], cycles(0..{self.order}))",
            lambda: f"orbit([{base_block()}], {self.permutation(self.order + 1)})",
        ]
        return simple, [*self.combinations_of(self.blocks), lambda: f"map(set, {self.blocks()})"]

    @sort
    def colouring(self):
        def classes():
            size, k = self.upto(2, 9), self.upto(2, 4)
            colour = self.one(f"x % {k}", f"min([x // 2, {k - 1}])", f"x * x % 5 % {k}")
            members = f"x for x in 1..{size} if {colour} == c"
            by_filter = f"filter(lambda x: {colour} == c, 1..{size})"
            each = self.one(f"{{{members}}}", f"[{members}]", f"({members})", by_filter)
            return f"[{self.one(each, each, f'numerals({each}, 2)')} for c in range({k})]"

        def template(base):
            shapes = "3, [-1, 0], [[1]]", "2, [0], [[1]]", "3, [0], [[1], [2]]", "2, [-1], [[0]]"
            return f"template({base}, {self.one(*shapes, '3, [0, 2], [[1]], head=[0, 0]')})"

        simple = [
            lambda: f"[{self.several(self.label, 1, 6)}]",
            lambda: self.one("[{1, 4}, {2, 3}]", "[1..1, 2..3, [4, 1]]", "{{1}, {2, 3}}"),
            lambda: repr(self.one("", ",").join(self.word(self.upto(1, 4)))),
            classes,
            lambda: template(self.one("[0]", "[0, 1]", "[0, 1, 1, 0]")),
        ]
        return simple, [lambda: template(self.colouring()), lambda: self.copy(self.colouring())]

    @sort
    def squares(self):
        n = self.one(self.order, 2, 3)
        cell = self.one(f"(a * x + y) % {n}", f"(a * x + y) % {n} + 7", f"(a * x * y + y) % {n}")
        square = f"[[{cell} for y in range({n})] for x in range({n})]"
        simple = [
            lambda: f"[{square} for a in 1..{self.upto(1, n - 1)}]",
            lambda: f"[{square} for a in [1]] * {self.upto(1, 3)}",
        ]
        nested = [lambda: f"kronecker({self.several(self.squares, 1, 2)})"] * 6
        return simple, nested + self.combinations_of(self.squares)

    @sort
    def scheme(self):
        c = self.one(1, 1, -1, 2)
        simple = [
            lambda: STRASSEN,
            lambda: f"[([1], [1], [{c}])] + [([1], [0], [1])] * {self.upto(0, 2)}",
            lambda: f"[([[1, 0]], [[1], [0]], [[{c}]]), ([[0, 1]], [[0], [1]], [[{c}]])]",
            lambda: f"[((1,), (1, 0), ({c}, 0)), ((1,), (0, 1), (0, {c}))]",
        ]
        nested = [lambda: f"kronecker({self.several(self.scheme, 1, 2)})"] * 6
        return simple, nested + self.combinations_of(self.scheme)

    @sort
    def signs(self):
        symbols = self.one((1, -1), (0, 1), ("GF(2)(0)", "GF(2)(1)"), (0, 1, -1))
        simple = [
            lambda: self.one("[%s]", "vec(%s)") % self.several(lambda: self.one(*symbols), 2, 9),
            lambda: f"[(-1)^({self.term('i')} % 2) for i in 1..{self.one(7, 101)}]",
        ]
        return simple, [lambda: self.copy(self.signs()), lambda: f"reversed({self.signs()})"]

    @sort
    def sets(self):
        """A collection of collections."""
        whole = self.field, self.group()[0], f"{{*0..{self.order - 1}}}", "{1}", "{2}"
        inner = self.one(self.integers, self.points, lambda: self.one(*whole))
        return [lambda: self.listed(inner, 2, 3)], []

    def alike(self, text):
        """Another expression with nearly the same members."""
        ways = [f"({self.copy(text)})", f"({text} | {text})", text, f"({text} & {text})"]
        if is_collection(value := value_of(text)) and not isinstance(value, frozenset):
            ways += [f"list(reversed({text}))"] * 3
        return self.one(*ways)
