"""Random expressions, mostly well typed, and the ways of evaluating them that must agree."""

import functools
import itertools
import math
import operator
import re
from fractions import Fraction
from unittest import mock

import numpy as np

from certlang.interpreter import engine
from certlang.interpreter.builtins import lookup
from certlang.interpreter.scope import Scope
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Stop
from certlang.syntax.parse import parse_certificate
from certlang.values.packed import from_array
from certlang.values.types import Irrational, Stream
from certlang.vectorize import (
    collecting,
    combinatorial,
    down_sums,
    gathering,
    loops,
    nested_loops,
    products,
    wide,
    within_reals,
)
from certlang.vectorize.builtins import WAYS

# In a template, <kind> is an expression. A name between [[ and ]] is bound in the parts marked +.
PYTHON = {
    "int": [
        *[f"(<int> {symbol} <int>)" for symbol in ("+", "-", "*", "+", "*", "//", "%", "&", "|")],
        *["(<int> + <int> * <int>)", "(<int> - <int> - <int>)", "-<int>", "~<int>", "+<bool>"],
        *["(<int> % <positive>)", "(<int> // <positive>)", "(<int> % -<positive>)"],
        *["(<int>) ** <small>", "(<int> << <small>)", "(<int> >> <small>)", "(-1) ** abs(<int>)"],
        *["2 ** (<int> % 70)", "(<int> >> <int> % 70)", "(<int> << <int> % 40)"],
        *["(<int> if <bool> else <int>)", "(<int> if <int> else <bool>)", "(<bool> + <bool>)"],
        *["(<int> and <int>)", "(<int> or <int>)", "abs(<int>)", "comb(<int> % 9, <int> % 4)"],
        *["round(<int>)", "(((<int>) ** 9 - <int>) % <positive>)", "int(<bool>)", "isqrt(<int>)"],
        *["min(<int>, <int>)", "max(<int>, <int>, <int>)", "gcd(<int>, <int>)"],
        "lcm(<int>, <int>)",
        *["xor(<int>, <int>)", "pow(<int>, abs(<int>), <int>)", "divmod(<int>, <int>)[1]"],
        *["sum(<ints>)", "sum(<ints>, <int>)", "min(<ints>)", "max(<ints>)", "len(list(<ints>))"],
        *["prod(<tuple>)", "<tuple>[<int> % 2]", "<tuple>[-1]", "<tuple>.count(<int>)"],
        *["[5, -3, 8, 0][<int> % 7 - 3]", "[[1, 2], [3, 4], [5, 6]][<int> % 3][<int> % 2]"],
        *["{0: 4, 1: 9, 2: -1}[<int> % 3]", "{(0, 1): 4, (1, 1): 9}[<int> % 2, 1]"],
        "(lambda [[int]]: <+int>)(<int>)",
        "reduce(lambda [[int]], [[int]]: <+int> % 99, <tuple>)",
        *["sum(<+bool> for [[int]] in <ints>)", "len(<set>)", "len(<set>)", "len(<list>)"],
        *["<list>[<int> % 3 - 1]", "<list>[0]", "<list>.count(<int>)", "<list>.index(<int> % 3)"],
        *["{0: 4, 3: 9, -1: 2}.get(<int>, <int>)", "{0: [4], 1: [], 2: [3, 1]}[<int> % 3][-1]"],
        *["sum(<set>)", "len({<+tuple> for [[int]] in <ints>})", "len(list(<tuples>))"],
        *["{i: i * i for i in range(-3, 9)}[<int> % 9]", "max(<ints>, default=<int>)"],
        *["min(<ints>, key=lambda [[int]]: <+int>)", "prod(<ints>)", "gcd(<int>, <int>, <int>)"],
        "pow(<int> % 6 + 1, -<positive>, <small> + 7)",
    ],
    "bool": [
        *[f"(<set> {symbol} <set>)" for symbol in ("<", "<=", "==", ">")],
        *["(<list> == <list>)", "(<list> < <list>)", "(not <list>)", "(<tuple> in list(<tuples>))"],
        "any(6 // (u - 2) == <+int> for u in <ints> for [[int]] in <ints>)",
        "all(6 // (u - 1) > <+int> for [[int]] in <ints> for u in <+ints>)",
        *["(<int> in <set>)", "(<set> in [{0, 1}, {2}, {1, 2}, set()])", "(not <set>)"],
        *[f"(<int> {symbol} <int>)" for symbol in ("<", "<=", "==", "!=", ">", ">=")],
        *[f"(<tuple> {symbol} <tuple>)" for symbol in ("<", "==", ">=")],
        *["(<int> < <int> <= <int>)", "(not <int>)", "(<bool> and <bool>)", "(<bool> | <bool>)"],
        *["(<bool> or <bool> and not <bool>)", "bool(<int> and <bool>)", "(<bool> is True)"],
        *["(<int> in <ints>)", "(<int> not in {0, 2, 7, -1})", "(<int> in {3, 10 ** 9, -4})"],
        *["(<tuple> in {(0, 1), (1, 1), (2, -1)})", "(<tuple> in [[0, 1], [1, 1]])"],
        *["any(<ints>)", "all(<+bool> for [[int]] in <ints>)"],
        "any(<+bool> for [[int]] in <ints>)",
    ],
    "set": [
        *["{<int> % 7, <int> % 5}", "{<int>, 2}", "set(<tuple>)", "(<set> & <set>)"],
        *["(<set> | <set>)", "(<set> - <set>)", "{<+int> % 62 for [[int]] in <tuple>}"],
        *["[{1}, {0, 2}, set()][<int> % 3]", "[{-1}, {0, 2, 99}, set()][<int> % 3]", "set(<ints>)"],
    ],
    "list": [
        *["list(<ints>)", "sorted(<ints>)", "sorted(<set>)", "(<list> + <list>)", "<list>[::-1]"],
        *["<list>[<int> % 5 - 2 :]", "<list>[1 : <int>]", "<list>[:-1]", "list(reversed(<list>))"],
        *["[[], [2, 0, 1], [5]][<int> % 3]", "[<+int> for [[int]] in <ints> if <+bool>]"],
        "[<+int> - u for [[int]] in <ints> for u in <+ints>]",
        "list(map(lambda [[int]], [[int]]: <+int>, <ints>, <list>))",
    ],
    "tuple": [
        *["(<int>, <int>)", "(<int>, <int>)", "(<int>, 1)", "<tuple>[::-1]"],
        "(*<tuple>, <int>)[1:]",
        *["(<tuple> + <tuple>)[1:3]", "(<tuple> if <bool> else <tuple>)", "tuple(sorted(<tuple>))"],
        *["tuple(<+int> for [[int]] in <tuple>)", "tuple(reversed(<tuple>))", "(<tuple> * 2)[1:3]"],
        *["tuple(map(lambda [[int]]: <+int>, <tuple>))", "min(<tuples>)", "max(<tuple>, <tuple>)"],
    ],
    "ints": [
        *["range(<small>)", "range(<int> % 9)", "range(<int> % 5, <int> % 11)", "range(-4, 19)"],
        *["range(<int> % 9, -3, -2)", "range(1, 9, <int> % 4)", "<tuple>", "[<int>, <int>, 3]"],
        *["[<+int> for [[int]] in <ints>]", "<list>", "<list>"],
        *["accumulate(<ints>)", "chain(<ints>, <list>)", "map(abs, <ints>)", "map(sum, <tuples>)"],
        *["sorted(<ints>, key=abs)", "sorted(<ints>, reverse=True)"],
        "(<+int> for [[int]] in <ints> if <+bool>)",
        "(<+int> for [[int]], [[int]] in <tuples>)",
        "[<+int> for [[tuple]] in <tuples> for [[int]] in range(3) if <+bool>]",
        "sorted({<+int> for [[int]] in <ints>})",
        "sorted(<ints>, key=lambda [[int]]: <+tuple>, reverse=<bool>)",
        "[max(list(<ints>), key=lambda [[int]]: <+int>, default=1)]",
        "list(filter(lambda [[int]]: <+bool>, <ints>))",
    ],
    "tuples": [
        *["product(range(3), <ints>)", "product(range(-1, 3), repeat=2)", "zip(<ints>, <ints>)"],
        *["combinations(range(5), 2)", "permutations(<ints>, 2)", "enumerate(<ints>, 1)"],
        *["combinations_with_replacement([3, 1, 2], 2)", "[<tuple>, <tuple>]"],
        *["[<+tuple> for [[int]] in <ints>]", "sorted(set(<tuples>))", "combinations(<list>, 2)"],
        *["{<+int>: <+int> for [[int]] in range(5)}.items()", "product(<list>, repeat=2)"],
    ],
}
CERTLANG = {
    **PYTHON,
    "int": [
        *PYTHON["int"],
        *["int(<element>)", "jacobi(<int>, 15)", "cycles((0, 2, 3))(<int> % 5)"],
        *["[3, 2^70, -2^64][<int> % 3]", "bit_count([5, 2^70 - 1, -2^64][<int> % 3] & <int>)"],
        *["weight(<vector>)", "(<vector> @ <tuple>)", "bit_count(<int>)"],
        *["len(<+int> for [[int]] in <ints> if <+bool>)", "(<int> / <positive>)"],
    ],
    "bool": [
        *PYTHON["bool"],
        *["(<element> == <element>)", "(<element> == <int>)", "(<element> < <element>)"],
        *["(<element> in {0, 1, 4})", "(<int> in {F(1), F(2)})", "(<element> in (<int>, 1))"],
        *["(<vector> == <tuple>)", "bool(<element>)", "((<element>, 1) == <tuple>)"],
        *["distinct(<ints>)", "(<element> in {<+element> for [[int]] in <ints>})"],
    ],
    "ints": [
        *PYTHON["ints"],
        "(<int> % 4..<int> % 9)",
        "<vector>",
        "{3, 1, <int>}",
        "<set>",
        "digits(<int> % 200, 3)",
    ],
    "tuples": [*PYTHON["tuples"], "(0..2)^2", "({0, 1}^2 | {(5, 1)})"],
    "set": [*PYTHON["set"], "support(<vector>)", "support((<element>, 1, <int>))"],
    "element": [
        *[f"(<element> {symbol} <element>)" for symbol in "+-*/"],
        *["F(<int> % 5)", "F(<int>)", "(<element> * <int>)", "(<int> - <element>)", "-<element>"],
        *["<element>^<small>", "<element>^(<int>)", "(<element> if <bool> else <element>)"],
        *["sum(<+element> for [[element]] in F)", "(F(<vector> % 3) @ <vector>)"],
        "max(<+element> for [[element]] in F if <+bool>)",
    ],
    "vector": [
        *["vec(<int>, <int>)", "vec(<tuple>)", "(<vector> + <tuple>)", "(<int> * <vector>)"],
        *["(<vector> % <positive>)", "-<vector>", "(<vector> @ [[1, 2], [0, <int>]])"],
        *["digits(<int> % 10, 3, 2)", "sum(<+vector> for [[int]] in 0..2)"],
    ],
}
# With fractions, roots and words. D, P and W are packed, and X holds floats: see `DATA`.
MIXED = {
    **PYTHON,
    "int": [
        *PYTHON["int"][:20],
        *[f"{name}(<real>)" for name in ("floor", "ceil", "round", "int")],
        *["(<real> // <real>)", "len(<word>)", "<word>.count(<letter>)", "ord(<letter>)"],
        *["<word>.index(<letter>)", "int(<word>)", "int(<word>, 2)", "len(set(<words>))"],
        "sum(a != b for a, b in zip(<word>, <word>))",
        "sum(ord(a) * 2 - (b < a) for a, b in zip(<word>, <word>) if b != '1')",
        *["{'0': 5, '1': 7, 'a': -1}[<letter>]", "{'01': 2}.get(<word>, 0)", "len({*<reals>})"],
        *["(<row> @ <row>)", "sum(a * b for a, b in zip(<row>, <row>, strict=True))"],
        "sum(1 // (a + b - 3) for a, b in zip(<row>, <row>))",
    ],
    "bool": [
        *[f"(<real> {symbol} <real>)" for symbol in ("<", "<=", "==", "!=", ">", ">=")] * 2,
        *[f"(<word> {symbol} <word>)" for symbol in ("<", "==", ">=", "in")],
        *["(<point> < <point>)", "(<point> == <point>)", "(<real> in <reals>)", "bool(<real>)"],
        *["(<letter> in <word>)", "(<word> in <words>)", "distinct(<reals>)", "(<int> < <int>)"],
        *["all(<+bool> for [[real]] in <reals>)", "any(<+bool> for [[letter]] in <word>)"],
        *["(<real> in range(3))", "(<word> == <tuple>)", "(<int> < <real> <= <real>)"],
    ],
    "real": [
        *[f"(<real> {symbol} <real>)" for symbol in "++--**/%"],
        *["(<int> / <positive>)", "(<int> / <int>)", "(<real> * <bool>)", "-<real>", "<int>"],
        *["(<real>)^<small>", "(<real>)^-2", "(<int>)^(<int> % 5 - 2)", "abs(<real>)"],
        *["sqrt(<real>)", "sqrt(<int> % 5)", "sqrt(<real>^2)", "abs(<real>)^(3/2)"],
        *["min(<real>, <real>)", "max(<real>, <bool>)", "max(<real>, 0, <real>)"],
        *["sum(<reals>)", "min(<reals>)", "max(<reals>)", "sum(<reals>, <real>)", "prod(<point>)"],
        *["(<real> if <bool> else <real>)", "(<real> or <real>)", "<point>[<int> % 2]"],
        *["(<point> @ <point>)", "D[<int> % 7]", "X[<int> % 9]", "det([<point>, <point>])"],
        *["min(<reals>, key=lambda [[real]]: <+real>)", "max(<reals>, default=<real>)"],
    ],
    "point": [
        *["(<real>, <real>)", "(<int>, <real>)", "P[<int> % 4]", "(vec(<point>) - <point>)"],
        *["(vec(<point>) / <real>)", "min(<points>)", "(<point> if <bool> else <point>)"],
        "sum((vec(p) for p in <points>), vec(0, 0))",
    ],
    "reals": [
        *["D", "X", "D[1:]", "(X + [0])", "<point>", "sorted(<reals>)", "sorted({*<reals>})"],
        *["[<+real> for [[real]] in <reals>]", "(<+real> for [[int]] in <ints> if <+bool>)"],
        *["[<+real> for [[point]] in <points>]", "(<+real> for [[int]] in range(<int> % 23))"],
        "[<+real> for [[real]], [[real]] in combinations(<reals>, 2)]",
        *["sorted(<reals>, key=abs, reverse=True)", "convolve(<reals>, X)", "counts(<reals>)"],
        "reversed(<reals>)",
        *["accumulate(<reals>)", "X[<int> % 5 :]", "{<+real> for [[real]] in <reals>}"],
    ],
    "points": ["P", "zip(<reals>, <reals>)", "[<+point> for [[real]] in <reals>]", "sorted(P)"],
    "letter": ["<word>[<int> % 2]", "<word>[-1]", "max(<word>)", "('a' if <bool> else <letter>)"],
    "word": [
        *["W[<int> % 4]", "<letter>", "(<word> + <word>)", "<word>[::-1]", "<word>[1:]"],
        *["'0110a1'[<int> % 4 :][:2]", "(<word> if <bool> else <word>)", "(<word> * 2)"],
        *["''.join(<+letter> for [[letter]] in <word>)", "'é'.join(<words>)", "min(<words>)"],
        *[
            "str(<int>)",
            "bin(<int>)",
            "''.join(sorted(<word>))",
            "<word>[<int> % 2 : <int> % 2 + 2]",
        ],
        *["<word>[:<int>]", "<word>[<int>:]", "['', '01', '1a1'][<int> % 3]"],
    ],
    "mixed": ["(<word>, <real>, <bool>)", "[<point>, <int>]", "list(<reals>)", "(<word>, None)"],
    "words": ["W", "<word>", "[<+word> for [[word]] in <words>]", "sorted(set(<words>))"],
    "row": ["M[<int> % 3]", "M[<int> % 3]", "(M @ transpose(M) @ M)[<int> % 3]"],
}
FLOATS = [0.1, 0.2, 0.30000000000000004, 0.3, -0.0, 1.0, 1 - 2**-53, 2.5, 0.1]
EXTREMES = [1e300, -1e300, 5e-324, 2e-308, 1e-160, 1e154, 2.0**53, 2.0**53 + 2, 0.0]
DATA = """
    D = [x for x in [0.1, 0.2, 0.3, 1/3, 2, 0.1, -7/2]]
    P = [p for p in [(0.5, 1), (1/3, 1/4), (1/3, 0.25), (-0.6, 0.8)]]
    W = [w for w in ["0110", "1a10", "0110", "1001"]]
    M = [r for r in [(1, -1, 2, 0), (1, 1, 1, 1), (2, 0, -1, 2)]]
"""
LEAVES = {
    "real": ["(1/2)", "0.1", "0.3", "(-1/3)", "2", "0", "1e-30", "(1 + 1e-17)", "sqrt(2)", "1e200"],
    "point": ["(1/2, 1)", "(0.6, 0.8)"],
    "reals": ["D", "X"],
    "points": ["P"],
    "letter": ["'0'", "'1'", "'a'"],
    "word": ["'01'", "'0110'", "'1a10'", "''"],
    "words": ["W"],
    "mixed": ["('01', 1/2)"],
    "row": ["M[0]"],
    "int": [
        *"0123457",
        "-1",
        "-6",
        "11",
        "46341",
        "2147483647",
        "-2147483648",
        "2 ** 61",
        "10**30",
    ],
    "set": ["{0, 2}", "{1}", "set()"],
    "list": ["[]", "[1, 0, 1]"],
    "small": [*"0123"],
    "positive": [*"12378", "1000003"],
    "bool": ["True", "False"],
    "tuple": ["(0, 1)", "(2, -1)"],
    "ints": ["range(5)", "[4, -2, 0, 4]"],
    "tuples": ["[(0, 1), (2, 3), (1, 1)]"],
    "element": ["F(1)", "F(2)", "F(4)"],
    "vector": ["vec(1, 2)"],
}


def fill(template, random, templates, depth, names=()):
    fresh = []

    def bind(found):
        fresh.append((f"v{len(names) + len(fresh)}", found[1]))
        return fresh[-1][0]

    def part(found):
        return expression(
            found[2], random, templates, depth, (*names, *fresh) if found[1] else names
        )

    return re.sub(r"<(\+?)(\w+)>", part, re.sub(r"\[\[([a-z]+)\]\]", bind, template))


def expression(kind, random, templates, depth, names=()):
    if depth and kind in templates and random.random() < 0.85:
        return fill(random.choice(templates[kind]), random, templates, depth - 1, names)
    known = [name for name, sort in names if sort == kind]
    return random.choice(known if known and random.random() < 0.8 else LEAVES[kind])


def comprehension(random, templates):
    kinds = [
        "int",
        "int",
        "bool",
        "tuple",
        "list",
        *["element", "vector"] * ("vector" in templates),
    ]
    loops = ["[[int]] in <ints>", "[[int]] in range(-7, 30)", "[[tuple]] in <tuples>"]
    loops += ["[[int]], [[int]] in <tuples>", *["[[element]] in F"] * ("element" in templates)]
    loops += ["[[list]] in [[3, 1], [], [0, 2, 2], [1]]", "[[set]] in [{-1, 1}, {2, 70}, set()]"]
    loop = random.choice([*loops, "[[set]] in [{0, 1}, {2, 60}, set(), {1}]"])
    inner = random.choice(
        ["", "", " if <+bool>", " for w in <+ints>", " for w in <+tuples> if w[0]"]
    )
    kind = random.choice(kinds)
    element = f"<+{kind}>"
    element = f"({element}, w)" if " w " in inner else element
    reductions = [name + "({})" for name in ("sum", "min", "max", "prod", "sorted", "all")]
    outer = random.choice(["[{}]", "[{}]", "[{}]", "[{}]", "{{{}}}", *reductions])
    outer = "[{}]" if kind == "list" else outer  # Python cannot hash or multiply lists
    return fill(
        outer.format(f"{element} for {loop}{inner}"), random, templates, random.randint(1, 3)
    )


def mixed_comprehension(random):
    loop = random.choice(
        [
            *[
                "[[real]] in <reals>",
                "[[real]], [[real]] in product(X, D)",
                "[[point]] in <points>",
            ],
            *["[[int]] in range(-3, 14)", "[[word]], [[word]] in combinations(W, 2)"],
            *["[[letter]] in <word>", "[[row]], [[row]] in product(M, M)"],
        ]
    )
    inner = random.choice(["", "", " if <+bool>", " for [[real]] in <reals>"])
    kind = random.choice(["real"] * 3 + ["bool", "bool", "int", "point", "word", "mixed"])
    names = ("sum", "min", "max", "sorted", "all", "distinct", "counts", "set", "list", "list")
    text = f"{random.choice(names)}(<+{kind}> for {loop}{inner})"
    return fill(text, random, MIXED, random.randint(1, 2))


def typed(value):
    """The value with its types spelt out, since 1 == True."""
    if isinstance(value, Stream):
        value = value.listed()
    if isinstance(value, (set, frozenset)):
        return "set", sorted(map(typed, value), key=repr)
    if isinstance(value, Irrational):  # one number has many spellings
        return "real", round(value, 9)
    if isinstance(value, dict):
        return "dict", typed(list(value.items()))
    if isinstance(value, (tuple, list)):
        return type(value).__name__.lower(), [typed(item) for item in value]
    if isinstance(value, (int, Fraction)) and max(map(abs, value.as_integer_ratio())) >> 9000:
        return type(value).__name__, *map(hex, value.as_integer_ratio())  # too long for `repr`
    return type(value).__name__, value


def in_python(text):
    names = {**vars(itertools), **vars(math), "pow": pow, "xor": operator.xor}
    try:
        return typed(eval(text, {**names, "reduce": functools.reduce}))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return "error"


def in_certlang(text, *, columns, chunk=1 << 15, floats=FLOATS, seconds=20):
    """With `columns`, every loop tries them, however short it is."""
    with (
        engine.columns("always" if columns else "off"),
        mock.patch.object(collecting, "_LEAST_PACKED", 3),
        mock.patch.object(wide, "CHUNK", chunk),
        mock.patch.multiple(nested_loops, _SHORT=3, _TINY=1, _FEW_ROWS=10),
        mock.patch.object(gathering, "_MOST_ENTRIES", 60 * chunk),
        mock.patch.object(loops, "_LEAST_SPLIT", 8),
        mock.patch.multiple(products, _SHORTEST=2, _LEAST_WORK=0),
        mock.patch.object(combinatorial, "_MANY", 4),
        mock.patch.object(down_sums, "_LEAST_DEFERRED", 4),
        mock.patch.object(within_reals, "_FEW_TERMS", 3),
        Budget(seconds),
    ):
        try:
            scope = Scope(text)
            scope.bind("X", from_array(np.array(floats)))
            *bindings, answer = parse_certificate(text if "answer" in text else f"answer {text}")
            for binding in bindings:
                scope.run(binding)
            return typed(scope.evaluate(answer.value))
        except Stop as error:
            return "error", error.code, error.message


VARYING = [
    *["x", "x", "(x > 1)", "F(x)", "x * 2^62", "(x, 1)", "[1, x]", "vec(x, 2)", "range(x)"],
    *["{x, 1}", "{x - 1, 70}", "[y for y in range(x)]", "tuple(F(y) for y in range(x))"],
    *[
        "(y for y in (1, 2) if y < x)",
        "digits(x, 2)",
        "[(y, x) for y in range(x)]",
        "(lambda y: x)",
    ],
    "[1, 2^70, 0][x % 3]",
    *["x / 2", "sqrt(x)", "(x / 3, 1)", "'01a2b'[x]", "'01a2b1'[x:x + 2]", "zip(range(x), (1, x))"],
    *["[[], [1], [2, 0]][x % 3]", "{y > 0 for y in range(x)}", "[y for y in range(x) if x > 9]"],
]
FIXED = [
    *["0", "1", "2", "-1", "True", "None", "1/2", "10^40", "'01'", "F(1)", "F", "()", "(1, 0)"],
    *["[0, 1]", "vec(1, 2)", "{0, 1}", "{-1, 70}", "set()", "{1: 2}", "range(3)", "abs"],
    *["(lambda y: -y)", "(lambda y, z: y - z)", "[(0, 1), (1, 2)]", "{F(1)}"],
]
SHAPES = [
    *[f"(? {symbol} ?)" for symbol in ["+", "-", "*", "&", "|", "==", "<", "<=", "in", "or", "@"]],
    *["?[?]", "?[?:?]", "?[::?]", "{?, ?}", "(*?, ?)", "(not ?)", "(? if ? else ?)", "{?: ?}"],
    *["[(z, ?) for z in ?]", "{z for z, _ in ?}", "max(?, key=?)", "min(?, default=?)"],
    *["sorted(?, key=?)", "sorted(?, reverse=?)", "product(?, repeat=?)", "enumerate(?, start=?)"],
]


def untyped(random, depth):
    """Any operation that columns take, on any values, most of which depend on x."""
    if not depth:
        return f"({random.choice(VARYING if random.random() < 0.6 else FIXED)})"
    arguments = ", ".join("?" * random.choice([1, 1, 1, 2, 2, 3]))
    shape = random.choice(
        [
            f"{random.choice([name for name in WAYS if lookup(name)])}({arguments})",
            random.choice(SHAPES),
        ]
    )
    return re.sub(r"\?", lambda _: untyped(random, random.randrange(depth)), shape)
