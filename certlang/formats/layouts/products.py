"""Schemes written as products of sums, such as (a11 + a22)*(b11 + b22)*(c11 + c22)."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from certlang.formats.reading import Reading
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.arrays import narrowed
from certlang.values.text import show
from certlang.values.types import Array, Value, rational

ENTRY = re.compile(
    r"([abcABC])(?:_?([0-9])([0-9])(?![0-9_])|_?([0-9]{1,6})_([0-9]{1,6})"
    r"|_?[\[{]{1,2} *([0-9]{1,6}) *(?:,|\]\[) *([0-9]{1,6}) *[\]}]{1,2}|_\{([0-9])([0-9])\})"
)
_TOKEN = re.compile(rf"{ENTRY.pattern}|(?P<number>[0-9]+(?:\.[0-9]+)?)|\S")
_NAME = re.compile(r"\s*([A-Za-z]_?[0-9]+)\s*:?=")
TIMES = re.compile("[\N{CIRCLED TIMES}\N{MIDDLE DOT}\N{MULTIPLICATION SIGN}]|\\\\otimes|\\\\cdot")
_TERM = re.compile(r"([-+]?(?<![0-9./])[0-9./]*+)\*?([A-Za-z]_?[0-9]++)(/[0-9]++)?(?=[-+]|$)")

Sum = dict[tuple[int, int], Value]


class Product(NamedTuple):
    """A number times a sum of entries of each of some matrices."""

    scale: Value
    sums: dict[str, Sum]


def factors(text: str, reading: Reading) -> list[Array]:
    """The coefficients of a, b and c, each of the shape (products, rows, columns)."""
    charge(600 * len(text), "reading the scheme")
    hold(40 * len(text), "reading the scheme")
    products: list[Product] = []
    lines = [line.strip().strip('",;') for line in text.split("\n")]
    for number, line in enumerate(_with_outputs(lines), 1):
        line = line.removesuffix("+")
        if not line:
            continue
        if not products and not ENTRY.search(line) and line[0].isalpha() and ")*(" not in line:
            reading.note(f"line {number} was taken as a title: {show(line, 60)}")
            continue
        try:
            products.append(_Parser(line, reading).whole())
        except Malformed as error:
            hint = "write each line like (a11 + 2*a12)*(b21 - b22)*(c11 + c21)"
            raise Malformed("bad-product", f"line {number}: {error.message}", hint) from None
    base = min(min(index) for p in products for terms in p.sums.values() for index in terms)
    base = min(base, 1)
    arrays = []
    for letter in "abc":
        rows, columns = np.max([index for p in products for index in p.sums[letter]], 0) + 1 - base
        hold(16 * len(products) * int(rows) * int(columns), "reading the scheme")
        charge(60 * len(products) * int(rows) * int(columns), "reading the scheme")
        array = np.zeros((len(products), rows, columns), object)
        for place, product in enumerate(products):
            for (i, j), value in product.sums[letter].items():
                scaled = value * product.scale if letter == "c" else value
                array[place, i - base, j - base] = rational(scaled)
        arrays.append(narrowed(array))
    reading.note(f"read a product on each line, with indices counted from {base}")
    return arrays


def _with_outputs(lines: list[str]) -> list[str]:
    """Lines such as `c11 = m1 + m4` become third factors of the lines `m1 = ...` and `m4 = ...`."""
    shares: dict[str, list[str]] = {}
    lines = list(lines)
    for index, line in enumerate(lines):
        entry, _, terms = line.replace(" ", "").replace(":=", "=").partition("=")
        if terms and entry[:1] in "cC" and ENTRY.fullmatch(entry):
            if stray := _TERM.sub("", terms):
                raise Malformed("bad-product", f"line {index + 1}: cannot read {show(stray, 30)}")
            for scale, name, divisor in _TERM.findall(terms):
                scale += "" if scale.strip("+-") else "1"
                shares.setdefault(name, []).append(f"+({scale}{divisor})*{entry}")
            lines[index] = ""
    for index, line in enumerate(lines if shares else ()):
        if (name := _NAME.match(line)) and name[1] in shares:
            lines[index] = f"({line[name.end() :]})*({''.join(shares.pop(name[1]))})"
    if shares:
        raise Malformed("bad-product", f"the product {show(next(iter(shares)))} is never defined")
    return lines


class _Parser:
    def __init__(self, line: str, reading: Reading) -> None:
        name = _NAME.match(line)
        line = line[name.end() if name else 0 :].replace("\N{MINUS SIGN}", "-")
        self.tokens = list(_TOKEN.finditer(line))[::-1]
        self.reading = reading
        if line.count("(") != line.count(")"):
            raise Malformed("bad-product", f"a bracket is unmatched in {show(line, 200)}")

    def whole(self) -> Product:
        product = self.sum()
        if self.tokens:
            raise self.unexpected()
        for letter in "abc":
            if letter not in product.sums:
                raise Malformed("bad-product", f"the product has no factor in {letter}")
        return product

    def takes(self, mark: str) -> bool:
        found = bool(self.tokens) and self.tokens[-1][0] == mark
        if found:
            self.tokens.pop()
        return found

    def unexpected(self) -> Malformed:
        if not self.tokens:
            return Malformed("bad-product", "the line ends too early")
        token = self.tokens[-1]
        return Malformed("bad-product", f"cannot read {show(token.string[token.start() :], 30)}")

    def sum(self) -> Product:
        terms = [self.product()]
        while self.tokens and self.tokens[-1][0] in "+-":
            terms.append(self.product())
        if len(terms) == 1:
            return terms[0]
        letters = {"".join(term.sums) for term in terms}
        if len(letters) != 1 or len(letter := letters.pop()) != 1:
            raise Malformed("bad-product", "a sum mixes entries of several matrices, or numbers")
        total: Sum = {}
        for scale, sums in terms:
            charge(300 * len(sums[letter]), "reading the scheme")
            for index, value in sums[letter].items():
                total[index] = total.get(index, 0) + scale * value
        return Product(1, {letter: total})

    def product(self) -> Product:
        scale, sums = self.factor()
        while self.tokens and self.tokens[-1][0] not in "+-)":
            divides = not self.takes("*") and self.takes("/")
            other = self.factor()
            if divides and (other.sums or not other.scale):
                raise Malformed("bad-product", "only a number other than 0 can divide")
            if sums.keys() & other.sums.keys():
                raise Malformed("bad-product", "two factors hold entries of the same matrix")
            scale = Fraction(scale) / other.scale if divides else scale * other.scale
            charge(scale.numerator.bit_length() + scale.denominator.bit_length(), "reading numbers")
            sums = sums | other.sums
        return Product(scale, sums)

    def factor(self) -> Product:
        if self.takes("-"):
            scale, sums = self.factor()
            return Product(-scale, sums)
        if self.takes("+"):
            return self.factor()
        if self.takes("("):
            inner = self.sum()
            if not self.takes(")"):
                raise self.unexpected()
            return inner
        if not self.tokens or not (self.tokens[-1][1] or self.tokens[-1]["number"]):
            raise self.unexpected()
        token = self.tokens.pop()
        if token["number"]:
            return Product(self.reading.number(token[0]), {})
        i, j = (int(index) for index in token.groups()[1:] if index)
        return Product(1, {token[1].lower(): {(i, j): 1}})
