"""The language on one card, for a model: the core, and what is of use to one family."""

from __future__ import annotations

from typing import NamedTuple

from certlang.interpreter.builtins.catalogue import describe
from certlang.problems.family import Family

CORE = """\
A certificate states a construction in a small language. A checker evaluates it exactly, proves \
it by rule or lists and tests it, and computes the objective. It has about a minute: enough for \
some 10^8 simple steps, but not for a long search.

Statements: `problem ...` first (its parameters become names); bindings `A = e` and `a, b = e`; \
functions `f(x, y) = e` or `lambda x, y: e`, which may recurse; then `answer e`, exactly once. \
`#` starts a comment. There are no loops, `if` statements, imports, attributes or changes in \
place: use comprehensions, `reduce` and `a if c else b`.

Expressions mean what they mean in Python (numbers, strings, tuples, lists, sets, dicts, \
comprehensions, slices), except that `^` is the power, `/` and decimals are exact, and `a..b` is \
the integers from a to b, both included. These need no import: Python's usual built-ins; comb \
factorial gcd lcm isqrt prod floor ceil accumulate chain combinations permutations product \
reduce; xor, is_prime, factor, digits(n, base, length), and the exact sqrt, pi, sin, cos, exp, log.

`vec(1, 2)` or `vec(iterable)` is a vector: `+`, `-` and scalar `*`, `/`, `%` act on each entry, \
and `@` is the dot or matrix product. On tuples and lists, `+` joins, as in Python."""

FIELDS = """\
`F = GF(q)` is a finite field, as the set of its elements. `F(i)` is element number i, `int(x)` \
goes back, and `primitive(F)` generates the non-zero elements. Integers mix with elements."""

POINTS = """\
A point may be a tuple, a vector or a string of digits; nested tuples are flattened. A set counts \
each point once, but a list that repeats one is invalid. An integer outside the alphabet is never \
reduced. For collections, `A * B` is each point of A followed by each of B, `A^k` is the power, \
and `|`, `&`, `-` are as on sets."""

_PROVED = "The checker proves these from their parts where it can, so they may be huge:"
_WORDS = f"{FIELDS} Over a prime field, an element of GF(p^k) counts as k coordinates.\n\n{POINTS}"


class Topic(NamedTuple):
    answer: str  # what to give; the parameters are filled in
    notes: str
    names: str  # of built-ins, whose docstrings describe them
    example: str  # small enough to give no record away


_PLANE = Topic(
    "a list of exactly {n} pairs (x, y)",
    "",
    "orbit",
    "problem heilbronn(n=4)\n"
    "answer orbit([(1000, 0)], lambda p: (10000 - p[1], p[0]))  # a quarter turn",
)
_SPHERE = Topic(
    "a collection of vectors with {d} entries, which may be rationals and square roots",
    POINTS,
    "arrangements signs span orbit perm gram words",
    "problem kissing(d=4)\nanswer signs(arrangements([1, 0, 0, 0])) | signs([1, 1, 1, 1])",
)
_CAP = "problem capset(d=6)\nS = {(x, x^2) for x in GF(3)}\nanswer S^2 * {0, 1}^2"
_CAP_NAMES = "paraboloid quadric orbit affine cycles union greedy words"
TOPICS = {
    "capset": Topic("a collection of points of length {d}", _WORDS, _CAP_NAMES, _CAP),
    "apfree_q": Topic(
        "a collection of points of length {n}",
        _WORDS,
        _CAP_NAMES,
        "problem apfree_q(q=5, n=3)\nanswer paraboloid(lambda x: x^2, over=GF(5)) * {0, 1}",
    ),
    "shannon": Topic(
        "a collection of words of length {d}",
        POINTS,
        "span orbit affine cycles union greedy words",
        "problem shannon(q=5, d=5)\nC = {(i, 2*i % 5) for i in 0..4}\nanswer C^2 * {0, 2}",
    ),
    "trifference": Topic(
        "a collection of words of length {n}",
        f"{FIELDS}\n\n{POINTS}",
        "span reed_solomon concatenate orbit greedy words",
        'problem trifference(n=16)\ninner = span(words("1011 0112"), over=GF(3))\n'
        "answer concatenate(reed_solomon(GF(9), 2, points=0..3), inner)",
    ),
    "lineq": Topic(
        "a collection of integers",
        POINTS,
        "numerals greedy",
        "problem lineq(a=1, b=1, n=100)\nanswer numerals({0, 1}^4, base=3, offset=1)",
    ),
    "corners": Topic(
        "a collection of pairs (x, y)",
        POINTS,
        "diagonals numerals greedy",
        "problem corners(n=10)\nanswer diagonals(numerals({0, 1}^2, base=3, offset=-2), n)",
    ),
    "schur": Topic(
        "the list of the colours of 1, 2, ..., N, or a list of sets that together cover 1..N",
        "",
        "template",
        "problem schur(k=3)\nanswer template([0, 1, 1, 0], 3, offsets=[-1, 0], classes=[[1]])",
    ),
    "heilbronn": _PLANE,
    "heilbronn_shape": _PLANE,
    "kissing": _SPHERE,
    "kissing_theta": _SPHERE,
    "degdiam": Topic(
        "a collection of edges (u, v); a vertex may be any value",
        FIELDS,
        "cayley lift cyclic semidirect group cycles",
        "problem degdiam(d=3, k=2)\nanswer lift(cyclic(5), [(0, 0, 1), (0, 1, 0), (1, 1, 2)])",
    ),
    "covering": Topic(
        "a collection of blocks, each a set of at most {k} points; a point may be any value, and "
        "there must be exactly {v} in all",
        FIELDS,
        "orbit perm cycles span support union",
        "problem covering(v=7, k=3, t=2)\nanswer orbit([{0, 1, 3}], cycles(0..6))",
    ),
    "mols": Topic(
        "a list of squares, each a list of {n} rows; a symbol may be any value",
        FIELDS,
        "kronecker",
        "problem mols(n=36)\n"
        "squares(F) = [[[a*x + y for y in F] for x in F] for a in F if a != 0]\n"
        "answer kronecker(squares(GF(4)), squares(GF(9)))",
    ),
    "matmul": Topic(
        "a list of triples (u, v, w), each part a matrix or a flat list",
        "",
        "kronecker matrix transpose",
        "problem matmul(n=2, m=2, p=2)\n"
        "unit(i, j) = [[int((r, c) == (i, j)) for c in 0..1] for r in 0..1]\n"
        "answer [(unit(i, j), unit(j, k), unit(i, k)) for i, j, k in product(0..1, repeat=3)]",
    ),
    "labs": Topic(
        "a list of exactly {N} signs",
        FIELDS,
        "jacobi",
        "problem labs(N=11)\nanswer [jacobi(i + 3, 11) or 1 for i in range(N)]",
    ),
}
GENERAL = Topic(
    "",
    "",
    "",
    "problem sidon(n=100)\np = 5\nterm(i) = 2*p*i + i^2 % p + 1\n"
    "answer {term(i) for i in range(p)}",
)


def topic_of(problem: Family) -> Topic:
    return TOPICS.get(problem.name, GENERAL)


def card(problem: Family) -> str:
    topic = topic_of(problem)
    entries = [entry for name in topic.names.split() if (entry := describe(name))]
    forms = [entry for entry in entries if entry.topic == "forms"]
    parts = [CORE, topic.notes]
    for title, listed in ((_PROVED, forms), ("Also:", [e for e in entries if e not in forms])):
        lines = [f"- `{entry.signature}`: {' '.join(entry.meaning.split())}" for entry in listed]
        parts.append("\n".join([title, *lines]) if lines else "")
    parts.append(f"An example, for another problem:\n```cert\n{topic.example}\n```")
    return "\n\n".join(filter(None, parts))
