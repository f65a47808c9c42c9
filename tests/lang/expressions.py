"""Random expressions, mostly well typed, and the ways of evaluating them that must agree."""

import functools
import itertools
import math
import operator
import re
from fractions import Fraction
from unittest import mock

from certlang.interpreter import comprehensions, engine
from certlang.interpreter.program import evaluate_text
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Stop
from certlang.values.types import Stream
from certlang.vectorize import gathering, nested_loops, sources, wide_builtins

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
LEAVES = {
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


def typed(value):
    """The value with its types spelt out, since 1 == True."""
    if isinstance(value, Stream):
        value = value.listed()
    if isinstance(value, (set, frozenset)):
        return "set", sorted(map(typed, value), key=repr)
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


def in_certlang(text, *, columns, chunk=1 << 15):
    """With `columns`, every loop tries them, however short it is."""
    with (
        engine.columns("always" if columns else "off"),
        mock.patch.object(comprehensions, "_LEAST_PACKED", 3),
        mock.patch.object(sources, "CHUNK", chunk),
        mock.patch.object(nested_loops, "_SHORT", 3),
        mock.patch.object(gathering, "_MOST_ENTRIES", 60 * chunk),
        mock.patch.object(comprehensions, "_LEAST_SPLIT", 8),
        Budget(20),
    ):
        try:
            return typed(evaluate_text(text))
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
        [f"{random.choice([*wide_builtins._WIDE])}({arguments})", random.choice(SHAPES)]
    )
    return re.sub(r"\?", lambda _: untyped(random, random.randrange(depth)), shape)
