"""The exact value of a tree of LaTeX, by the language's own operators and built-ins."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from lark import Tree

from certlang.interpreter import builtins
from certlang.interpreter.operators import add, divide, multiply, negative, power, subtract
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.syntax.literals import number_value
from certlang.values.text import show
from certlang.values.types import Value

Node: TypeAlias = Tree[Any]
Letters: TypeAlias = Mapping[str, Value]

_SEPARATORS = re.compile(r"\\[, ]|\{,\}| ")
_REPEATING = re.compile(r"([0-9]+)\.([0-9]*)\\[a-z]+\{([0-9]+)\}")
_QUOTIENTS = {"tan": ("sin", "cos"), "cot": ("cos", "sin"), "sec": ("", "cos"), "csc": ("", "sin")}
_PREFIXES = ("function", "sigma")


def _apply(name: str, *arguments: Value) -> Value:
    if name in _QUOTIENTS:
        return divide(*(_apply(part, *arguments) if part else 1 for part in _QUOTIENTS[name]))
    return builtins.lookup(name)(*arguments)


def _root(degree: Value, value: Value) -> Value:
    if type(degree) is not int or degree < 1:
        raise Malformed("unreadable", f"a root cannot have the degree {show(degree)}")
    if degree > 1 and degree % 2 and value < 0:
        return negative(_root(degree, negative(value)))
    return power(value, divide(1, degree))


_OPERATIONS: dict[str, Callable[..., Value]] = {
    "add": add,
    "subtract": subtract,
    "multiply": multiply,
    "divide": divide,
    "fraction": divide,
    "negative": negative,
    "power": power,
    "root": _root,
    "group": lambda value: value,
    "braces": lambda value: value,
    "square_root": lambda value: _apply("sqrt", value),
    "factorial": lambda value: _apply("factorial", value),
    "binomial": lambda top, bottom: _apply("comb", top, bottom),
    "absolute": lambda value: _apply("abs", value),
    "floor": lambda value: _apply("floor", value),
    "ceiling": lambda value: _apply("ceil", value),
    "pi": lambda: builtins.lookup("pi"),
}


def evaluate(node: Node, letters: Letters) -> Value:
    """`letters` gives the values of the variables. Any other letter but e is refused."""
    charge(2000, "evaluating LaTeX")
    kind, parts = node.data, node.children
    if kind == "number":
        return number_value(_SEPARATORS.sub("", str(parts[0])))
    if kind == "repeating":
        return _repeating(str(parts[0]))
    if kind == "letter":
        return _letter(str(parts[0]), letters)
    if kind == "run" or kind in _PREFIXES:
        return _run(parts if kind == "run" else [node], letters)
    if kind == "power" and parts[0].data == "letter" and parts[0].children[0] == "e":
        return _apply("exp", evaluate(parts[1], letters))
    if kind == "factorial" and parts[0].data == "factorial":
        raise _ambiguous("`!!` may be a double factorial, or two factorials")
    if kind == "divide" and parts[1].data == "run" and not _is_one_call(parts[1].children):
        raise _ambiguous("it is not clear how much of a product after `/` is the divisor")
    return _OPERATIONS[kind](*(evaluate(part, letters) for part in parts))


def free_letters(node: Node) -> set[str]:
    used = {str(part.children[0]) for part in node.find_data("letter")}
    return used - {str(part.children[0]) for part in node.find_data("sigma")} - {"e"}


def _ambiguous(why: str) -> Malformed:
    return Malformed("unreadable", why, "add brackets or an operator")


def _is_one_call(factors: Sequence[Node]) -> bool:
    return len(factors) == 2 and factors[0].data == "function"


def _letter(name: str, letters: Letters) -> Value:
    if name in letters:
        return letters[name]
    if name == "e":
        return _apply("exp", 1)
    raise Malformed("unreadable", f"expected a number, but found the letter {name}")


def _repeating(text: str) -> Value:
    whole, fixed, period = _REPEATING.findall(text)[0]
    tail = divide(number_value(period), subtract(power(10, len(period)), 1))
    return divide(add(number_value(whole + fixed), tail), power(10, len(fixed)))


def _is_digits(node: Node) -> bool:
    return node.data == "number" and str(node.children[0]).isdigit()


def _run(factors: Sequence[Node], letters: Letters) -> Value:
    """Factors side by side: a product, unless they are a mixed number."""
    if not factors:
        raise Malformed("unreadable", "a function or a sum has nothing to act on")
    if len(factors) == 2 and _is_digits(factors[0]) and factors[1].data == "fraction":
        whole, part = (evaluate(factor, letters) for factor in factors)
        if all(map(_is_digits, factors[1].children)):
            return add(whole, part) if part < 1 else multiply(whole, part)
        return multiply(whole, part)
    product, place = 1, 0
    while place < len(factors):
        if place:
            _refuse_adjacent_numbers(factors[place - 1], factors[place])
        value, place = _next_factor(factors, place, letters)
        product = multiply(product, value)
    return product


def _refuse_adjacent_numbers(left: Node, right: Node) -> None:
    base = right.children[0] if right.data in ("power", "factorial") else right
    while left.data == "braces":
        left = left.children[0]
    while base.data == "braces":
        base = right = base.children[0]
    is_bare = right is base and left.data != "group"
    if base.data in ("number", "repeating") and (is_bare or left.data in ("number", "repeating")):
        raise _ambiguous(f"the number {base.children[0]} follows another with no operator between")


def _next_factor(factors: Sequence[Node], place: int, letters: Letters) -> tuple[Value, int]:
    """The value of the factor that starts at this place, and the place after it."""
    head, start = factors[place], place + 1
    if head.data == "sigma":
        return _sigma(head, factors[start:], letters), len(factors)
    if head.data != "function":
        return evaluate(head, letters), start
    following = factors[start] if start < len(factors) else None
    if following and following.data == "power" and following.children[0].data == "group":
        argument, exponent = (evaluate(part, letters) for part in following.children)
        return power(_call(head, argument, letters), exponent), start + 1
    if following and following.data in ("group", "braces", *_PREFIXES):
        argument, stop = _next_factor(factors, start, letters)
        return _call(head, argument, letters), stop
    stops = (i for i in range(start, len(factors)) if factors[i].data in _PREFIXES)
    stop = next(stops, len(factors))
    return _call(head, _run(factors[start:stop], letters), letters), stop


def _call(head: Node, argument: Value, letters: Letters) -> Value:
    word, base, exponent = head.children
    name = str(word).lstrip("\\").replace("ln", "log")
    value = _apply(name, argument)
    if base is not None:
        if name != "log":
            raise Malformed("unreadable", f"{name} takes no subscript")
        value = divide(value, _apply("log", evaluate(base, letters)))
    if exponent is None:
        return value
    if (times := evaluate(exponent, letters)) == -1:
        raise _ambiguous(f"{name}^{{-1}} may be an inverse function, or a reciprocal")
    return power(value, times)


def _sigma(head: Node, body: Sequence[Node], letters: Letters) -> Value:
    index, *ends = head.children
    low, high = (evaluate(end, letters) for end in ends)
    if type(low) is not int or type(high) is not int:
        raise Malformed("unreadable", "the ends of a sum must be integers")
    charge(2000 * max(high - low, 0), "evaluating LaTeX")
    total: Value = 0
    for number in range(low, high + 1):
        total = add(total, _run(body, {**letters, str(index): number}))
    return total
