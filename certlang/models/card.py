"""The language on one card, for a model: the core, and what is of use to one family."""

from __future__ import annotations

import math

from certlang.families.answers import objects
from certlang.interpreter.builtins.catalogue import describe
from certlang.models.terms import USUAL_TERMS, Terms
from certlang.problems.answer_type import Type
from certlang.problems.family import Family

_CORE = """\
A certificate states a construction in a small language. A checker evaluates it exactly, proves \
it by rule or lists and tests it, and computes the objective. It has {time}: enough \
for some 10^{steps} simple steps, but not for a long search.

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

_SIMPLE_STEPS_PER_SECOND = 2_000_000
_PROVED = "The checker proves these from their parts where it can, so they may be huge:"
_GENERAL_EXAMPLE = (
    "problem sidon(n=100)\np = 5\nterm(i) = 2*p*i + i^2 % p + 1\nanswer {term(i) for i in range(p)}"
)


def core(seconds: float) -> str:
    """What a model must know of the language for any problem."""
    steps = math.floor(math.log10(min(seconds, 1e9) * _SIMPLE_STEPS_PER_SECOND))
    time = f"{seconds:g} second{'s' * (seconds != 1)}"
    return _CORE.format(time=time, steps=max(steps, 0))


def example_for(problem: Family) -> str:
    return problem.example or _GENERAL_EXAMPLE


def _notes(answer: Type) -> str:
    """What to know of the values that make up an answer of this type."""
    match answer:
        case objects.Words():
            coefficients = "Over a prime field, an element of GF(p^k) counts as k coordinates."
            return f"{FIELDS} {coefficients}\n\n{POINTS}"
        case objects.IntegerSet() | objects.GridPoints() | objects.Vectors():
            return POINTS
        case objects.Graph() | objects.Blocks() | objects.Squares() | objects.Signs():
            return FIELDS
    return ""


def card(problem: Family, terms: Terms = USUAL_TERMS) -> str:
    offered = (name for name in problem.helpers if terms.offers(name, problem))
    entries = [entry for name in offered if (entry := describe(name))]
    forms = [entry for entry in entries if entry.topic == "forms"]
    parts = [core(terms.seconds), _notes(problem.answer_type)]
    for title, listed in ((_PROVED, forms), ("Also:", [e for e in entries if e not in forms])):
        lines = [f"- `{entry.signature}`: {' '.join(entry.meaning.split())}" for entry in listed]
        parts.append("\n".join([title, *lines]) if lines else "")
    parts.append(f"An example, for another problem:\n```cert\n{example_for(problem)}\n```")
    return "\n\n".join(filter(None, parts))
