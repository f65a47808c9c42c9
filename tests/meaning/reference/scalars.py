"""Numbers: integers and fractions are Python's; field elements and irrational numbers are here."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache, total_ordering
from itertools import count, product

from meaning.reference.outcomes import Unspecified, leave_open, need

# Conway's polynomials without their leading 1, constant term first.
_MODULI = {4: (1, 1), 8: (1, 1, 0), 9: (2, 2)}


def is_prime(n):
    return n > 1 and all(n % p for p in range(2, min(n, 1000)))


def is_number(value):
    return isinstance(value, (int, Fraction, Real, Element))


def is_real(value):
    return isinstance(value, (int, Fraction, Real))


def rational(value):
    return value.numerator if value.denominator == 1 else value


def _convolution(a, b):
    result = [0] * (len(a) + len(b) - 1)
    for (i, x), (j, y) in product(enumerate(a), enumerate(b)):
        result[i + j] += x * y
    return result


@total_ordering
@dataclass(frozen=True, eq=False)
class Element:
    """The element of GF(q) whose coefficients are the digits of `number` in base p."""

    q: int
    number: int

    @property
    def p(self):
        return next(p for p in count(2) if self.q % p == 0)

    @property
    def coefficients(self):
        degree = len(_MODULI.get(self.q, [0]))
        return [self.number // self.p**i % self.p for i in range(degree)]

    def _of(self, coefficients):
        return Element(self.q, sum(c % self.p * self.p**i for i, c in enumerate(coefficients)))

    def beside(self, other):
        """In arithmetic, an integer n is 1 + ... + 1."""
        if isinstance(other, int):
            return self._of([other])
        leave_open(isinstance(other, Fraction), "a fraction beside an element")
        need(isinstance(other, Element) and other.q == self.q, "a number of the same field")
        return other

    def __add__(self, other):
        pairs = zip(self.coefficients, self.beside(other).coefficients, strict=True)
        return self._of(map(sum, pairs))

    def __mul__(self, other):
        terms = _convolution(self.coefficients, self.beside(other).coefficients)
        while len(terms) > len(self.coefficients):
            top = terms.pop()
            for i, c in enumerate(_MODULI[self.q], len(terms) - len(self.coefficients)):
                terms[i] -= top * c
        return self._of(terms)

    __radd__, __rmul__ = __add__, __mul__

    def __bool__(self):
        return self.number != 0

    def __eq__(self, other):
        """As members. The operator `==` is in `operators.py`."""
        if isinstance(other, Element):
            leave_open(other.q != self.q and other.number == self.number, "two fields")
            return other.number == self.number
        return isinstance(other, int) and other == self.number < self.p

    def __hash__(self):
        return hash(self.number)

    def __lt__(self, other):
        leave_open(not isinstance(other, Element) or other.q != self.q, "the order of two fields")
        return self.number < other.number


def elements(q):
    need(type(q) is int and q > 1, "the order of a field")
    leave_open(q not in _MODULI and not (is_prime(q) and q < 100), "a field that is not at hand")
    return [Element(q, number) for number in range(q)]


@total_ordering
@dataclass(frozen=True)
class Real:
    """An irrational sum of rational multiples of 1, r, ..., r^5, where r is the sixth root of 2."""

    terms: tuple

    def __add__(self, other):
        return _real(map(sum, zip(self.terms, _terms(other), strict=True)))

    def __mul__(self, other):
        terms = [*_convolution(self.terms, _terms(other)), 0]
        return _real(terms[i] + 2 * terms[i + 6] for i in range(6))

    __radd__, __rmul__ = __add__, __mul__

    def __lt__(self, other):
        difference = self + other * -1
        return difference.__floor__() < 0

    def __floor__(self):
        for bits in count(200, 200):
            ends = [[c * r**i for r in _sixth_root(bits)] for i, c in enumerate(self.terms)]
            low, high = sum(map(min, ends)) // 1, sum(map(max, ends)) // 1
            if low == high:
                return low


@cache
def _sixth_root(bits):
    low = 0
    for bit in reversed(range(bits + 1)):
        low += (1 << bit) * ((low + (1 << bit)) ** 6 <= 2 << 6 * bits)
    return Fraction(low, 1 << bits), Fraction(low + 1, 1 << bits)


def _terms(number):
    need(is_real(number), "a real number")
    return number.terms if isinstance(number, Real) else (number, 0, 0, 0, 0, 0)


def _real(terms):
    first, *others = terms
    return Real((first, *others)) if any(others) else rational(first)


def power(base, exponent):
    need(is_number(base) and is_real(exponent), "a number to a real power")
    if not isinstance(exponent, int):
        return _root(base, exponent)
    leave_open(abs(exponent) > 1000, "a large power")
    if exponent < 0:
        return power(inverse(base), -exponent)
    if isinstance(base, (int, Fraction)):
        return rational(base**exponent)
    result = base * 0 + 1
    for _ in range(exponent):
        result *= base
    return result


def _root(base, exponent):
    need(is_real(base), "a root of a real number")
    if type(base) is int and base in (1, 2, 4, 8) and isinstance(exponent, Fraction):
        sixths = 6 * (base.bit_length() - 1) * exponent
        if sixths.denominator == 1:
            whole, rest = divmod(int(sixths), 6)
            return _real(Fraction(2) ** whole * (i == rest) for i in range(6))
    raise Unspecified("a root that is not at hand")


def inverse(number):
    need(is_number(number) and number != 0, "a divisor that is not 0")
    leave_open(isinstance(number, Real), "an irrational divisor")
    return power(number, number.q - 2) if isinstance(number, Element) else 1 / Fraction(number)
