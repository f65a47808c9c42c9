"""Random certificates: answers to every family, and questions about values that a verdict shows."""

from fractions import Fraction
from itertools import count
from random import Random

from meaning.expressions import COLLECTIONS, Expressions
from meaning.reference import families
from meaning.reference.interpreter import judge, value_of
from meaning.reference.scalars import Element, Real
from meaning.reference.values import Form, Vec

# Its objective is the length of the list, so it shows any positive integer.
COUNTER = "problem covering(v=1, k=1, t=1)\n{}\nanswer [[0]] * (1 + {})"

# These hold for any A and B that are not refused, even where the manual leaves the value open.
LAWS = (
    "len(A) == len(list(A))",
    "len(A | B) == len(list(A | B)) and len(A - B) == len(list(A - B))",
    "all(x in A for x in A)",
    "distinct(A) == (len(set(A)) == len(A))",
    "all(x in A | B for x in A) and all(x in A | B for x in B)",
    "not any(x in B for x in A - B)",
    "all((x in A - B) != (x in A & B) for x in A)",
    "len(A - B) + len(A & B) + len(B - A) == len(A | B)",
    "A | B == B | A and A & B == B & A",
    "(A == B) == (B == A)",
    "len({A, B}) == 1 + (A != B)",
    "(A == B) == ([A] == [B]) == (A in [B]) == (A in {B: 0}) == (not distinct([A, B]))",
    "len(A * B) == len(A^1) * len(B^1)",
    "is_permutation(A, reversed(list(A)))",
)
QUESTIONS = (
    *("len(A)", "len(set(A))", "distinct(A)", "bool(A)", "len({A, B})", "A in [B]", "A in {B}"),
    *("A == B", "A <= B", "A < B", "len(A - B)", "len(A & B)", "len(A | B)", "distinct([A, B])"),
    *("sum(x in B for x in A)", "is_permutation(A, B)"),
)


def program(seed, index):
    """A certificate, which depends on nothing but these two numbers."""
    rng = Random(f"{seed} {index}")
    makers = _answer, _question, _law, _value, _loop, _large, _twins, _named, _asked_often, _cut
    make = rng.choices((*makers, _residues), [46, 20, 15, 9, 9, 1, 3, 3, 2, 0.3, 2])[0]
    return make(Expressions(rng))


def valid_certificates(seed=0):
    """Endless pairs of a valid certificate of a built-in family and its objective."""
    built_in = tuple(f"problem {family.__name__}(" for family in families.BUILT_IN)
    for index in count():
        text = _answer(Expressions(Random(f"{seed} {index}")))
        outcome = judge(text)
        if text.startswith(built_in) and outcome.status == "valid" and not outcome.may_refuse:
            yield text, outcome.objective


def _pair(draw):
    make = getattr(draw, draw.one(*COLLECTIONS, "points", "points", "graph", "sets"))
    a = make()
    b = draw.alike(a) if draw.chance(0.3) else draw.anything() if draw.chance(0.1) else make()
    return f"A = {a}\nB = {b}"


def _used(bindings, question):
    """A form that nobody looks at may keep its fault to itself."""
    return "\n".join(line for line in bindings.splitlines() if line[0] in question)


def _question(draw):
    member = draw.one(draw.point(draw.width), draw.integer(), draw.edge())
    question = draw.one(*QUESTIONS, *[f"{member} in A"] * 3)
    return COUNTER.format(_used(_pair(draw), question), f"({question})")


def _law(draw):
    law = draw.one(*LAWS)
    return COUNTER.format(f"{_used(_pair(draw), law)}\nlaw = {law}", "law")


def _large(draw):
    """Forms of thousands of members, on either side of the usual thresholds."""
    a = f"{draw.listed(draw.entry, 1, 2)} * {{0, 1}}^{draw.upto(11, 12)}"
    b = draw.one(a, f"({a}) - {{0}}^13", f"{draw.points(1)} * (0..1)^12")
    return COUNTER.format(f"A = {a}\nB = {b}", f"({draw.one(*QUESTIONS[4:14])})")


def _twins(draw):
    """A collection beside its own members, written in another way."""
    b = draw.one(draw.respelled("A"), draw.respelled("A"), "numerals(A, 2)", "list(A)", "A^1")
    question = draw.one(*QUESTIONS[4:], "[A] == [B]", "len(set(A) - B)")
    return COUNTER.format(f"A = {draw.points()}\nB = {b}", f"({question})")


def _named(draw):
    """A graph whose labels could be taken for numbers, or for each other."""
    labels = "'a'", 10, 0, 1, *draw.one((), ("'1'", "(0,)"), ("GF(3)(1)", "GF(5)(1)"))

    def some():
        return draw.listed(lambda: draw.one(*labels), 1, 2)

    edges = draw.listed(lambda: f"({draw.one(*labels)}, {draw.one(*labels)})", 2, 4)
    stars = f"{some()} * {some()}", f"arrangements({edges})", "{5} * {6}"
    answer = draw.one(edges, draw.one(*stars), *[f"{edges} {x} {draw.one(*stars)}" for x in "|-"])
    return f"problem degdiam(d=5, k={draw.one(1, 2, 5)})\nanswer {answer}"


def _asked_often(draw):
    """A form answers its first questions from its structure, and later ones from its listing."""
    one, other = (f"GF({q})(1)" for q in draw.rng.choices((2, 3, 5, 9), k=2))
    a = f"{{0, 1}}^7 {draw.one(*'|&-')} {{{draw.one(one, 1)}}}^6 * {{{one}, 0}}"
    return COUNTER.format(f"A = {a}", f"sum(({other},) * 7 in A for _ in 1..5)")


def _residues(draw):
    """An element among numbers that may equal it, or such a number among elements."""
    numbers = draw.one("{%s}", "[%s]") % draw.several(lambda: draw.upto(-2, draw.p + 1))
    element, size = f"GF({draw.q})(i % {draw.q})", draw.one(3, 120)
    elements = draw.one("{%s}", "[%s]") % f"{element} for i in 1..2"
    test = draw.one(f"{element} in {numbers}", f"i % 5 - {draw.upto(0, 1)} in {elements}")
    return COUNTER.format("", f"sum({test} for i in 1..{size})")


def _cut(draw):
    """A large form from which its only odd point is taken away again."""
    odd = f"{{{draw.one('1/2', '1/2', 'sqrt(2)', -1, 7)}}} * {{0}}^13"
    use = draw.one("numerals(A, 3)", "numerals(A, 3)", "A")
    return COUNTER.format(f"H = {odd}\nA = ({{0, 1}}^14 | H) - H", f"len({use}) % 97")


def _loop(draw):
    """A digest of a long loop, which the column engine runs."""
    condition = draw.one("", "", f" if {draw.real(2)} > 0")
    items = (
        f"{draw.real()} for i in 1..{draw.one(4, 13)} for j in 0..{draw.one(9, 'i % 4')}{condition}"
    )
    digest = draw.one(
        *["sum(floor(k * x * 7) for k, x in enumerate(A))", "floor(99 * sum(A))", "len(set(A))"],
        *["floor(99 * max(A))", "sum(x == y for x, y in zip(A, sorted(A)))"],
    )
    return COUNTER.format(f"A = {draw.one('[%s]', '(%s)') % items}", f"{digest} % 97")


def _value(draw):
    """Whether the product finds the very value that the reference does."""
    text = draw.one(draw.fold, draw.fold, draw.points, draw.integers, draw.colouring)()
    value = value_of(text)
    if value is None or isinstance(value, Form):
        value = value_of(text := f"list({text})")
    return COUNTER.format(f"A = {text}", f"(A == {_literal(value)})")


def _literal(value):
    if isinstance(value, (list, tuple, frozenset)):
        inside = "".join(f"{each}, " for each in _in_fixed_order(value, map(_literal, value)))
        shape = "[%s]" if isinstance(value, list) else "(%s)" if type(value) is tuple else None
        return (shape or ("vec([%s])" if type(value) is Vec else "set([%s])")) % inside
    if isinstance(value, Element):
        return f"GF({value.q})({value.number})"
    if isinstance(value, Real):
        return " + ".join(f"{c} * 2^({i}/6)" for i, c in enumerate(value.terms) if c)
    return str(value) if isinstance(value, Fraction) else repr(value)


def _in_fixed_order(value, texts):
    """Python's order of a set of strings differs from run to run."""
    return sorted(texts) if isinstance(value, frozenset) else texts


def _answer(draw):
    """Random answers are mostly invalid, which would hide a wrong count. So several are drawn."""
    make, problems = draw.one(*_TASKS)
    tries = draw.one(1, 3, 6)
    for _ in range(tries):
        answer = draw.anything() if draw.chance(0.1) else make(draw)
        candidates = problems(draw, _Outline(value_of(answer), draw))
        texts = [f"problem {problem}\nanswer {answer}" for problem in candidates]
        draw.rng.shuffle(texts)
        for text in texts[:tries]:
            if judge(text).status == "valid":
                return text
    return texts[0]


class _Outline:
    """Rough measures of any value, to choose parameters under which it might pass."""

    def __init__(self, value, draw):
        items = list(value) if isinstance(value, (frozenset, list, tuple)) else []
        self.size = len(items) or draw.upto(1, 4)
        groups = [list(item) for item in items if isinstance(item, (frozenset, list, tuple))]
        self.longest = max(map(len, groups), default=1) or 1
        self.labels = len({repr(label) for group in groups for label in group}) or 1
        widths = sorted({_width(item) for item in items}) or [draw.width, 2 * draw.width]
        self.width = max(draw.one(*widths) + draw.one(*[0] * 9, 1), 1)


def _width(value):
    if isinstance(value, Element):
        return len(value.coefficients)
    if isinstance(value, str):
        return len(value)
    return sum(map(_width, value)) if isinstance(value, (list, tuple, frozenset)) else 1


def _word_problems(draw, outline):
    n, q = outline.width, draw.one(draw.p, draw.p, draw.p + 1, 11)
    if draw.p == 3:
        return [draw.one(f"capset(d={n})", f"capset(d={n})", f"trifference(n={n})")]
    return [f"apfree_q(q={q}, n={n})", f"shannon(q={q}, d={n})"]


def _grid(draw):
    diagonals = f"diagonals({draw.integers()}, {draw.upto(2, 9)})"
    return draw.one(draw.points(2), draw.points(2), diagonals, f"greedy({draw.points(2)})")


def _grid_problems(draw, outline):
    return ["corners(n=9)", "corners(n=9)", "no3inline(n=9)"]


def _scattered(draw):
    listed = draw.listed(lambda: (draw.upto(0, 5), draw.upto(0, 5)), 3, 5)
    return draw.one(listed, f"{listed} | {draw.points(2)}", f"{draw.points(2)} | {listed}")


def _heilbronn_problems(draw, outline):
    triangle = [(0, 0), (12, 0), (0, draw.upto(5, 12))]
    return [f"heilbronn(n={outline.size})", f"heilbronn_shape(n={outline.size}, T={triangle})"]


def _integers(draw):
    return f"greedy({draw.integers()})" if draw.chance(0.1) else draw.integers()


def _integer_problems(draw, outline):
    n = draw.one(draw.far + 400, 2**140)
    lineq = f"lineq(a={draw.upto(1, 3)}, b={draw.one(1, 2, 5)}, n={n})"
    return [lineq, lineq, f"sidon(n={n})", f"golomb(m={outline.size})"]


def _quadruples(draw):
    return f"{draw.one('{(12, 1, 1)}', '[(12, 1, 1)]')} * {draw.points(1)}"


def _kissing_problems(draw, outline):
    d = outline.width
    return [f"kissing(d={d})", f"kissing_theta(d={d}, cos={draw.one(0, 1, 1, '3/4', '-1/3')})"]


def _covering_problems(draw, outline):
    v, k = outline.labels, min(outline.longest, outline.labels)
    return [f"covering(v={v}, k={k}, t={min(t, k)})" for t in (1, 2)]


def _matmul_problems(draw, outline):
    shapes = [(n, m, p) for n in (1, 2, 4) for m in (1, 2, 4) for p in (1, 2, 4)]
    fitting = [(n, m, p) for n, m, p in shapes if n * m + m * p + n * p == outline.width]
    return ["matmul(n={}, m={}, p={})".format(*shape) for shape in fitting or [(1, 1, 1)]]


_TASKS = (
    *[(Expressions.points, _word_problems)] * 7,
    *[(_grid, _grid_problems), (_integers, _integer_problems)] * 2,
    *[(Expressions.vectors, _kissing_problems), (Expressions.blocks, _covering_problems)] * 2,
    *[(Expressions.graph, lambda _, __: [f"degdiam(d={d}, k={8 - d})" for d in (2, 3, 4, 6, 7)])]
    * 3,
    (Expressions.colouring, lambda _, __: [f"schur(k={k})" for k in (2, 3, 5)]),
    (Expressions.squares, lambda _, outline: [f"mols(n={outline.longest})"]),
    (_scattered, _heilbronn_problems),
    (Expressions.scheme, _matmul_problems),
    (Expressions.signs, lambda _, outline: [f"labs(N={outline.size})"]),
    (_quadruples, lambda _, __: [f"imo_shortlist_2002_n4(k={k})" for k in (1, 2, 3)]),
    (Expressions.formula, lambda _, __: ["swiss_2024_12_selection()"]),
)
