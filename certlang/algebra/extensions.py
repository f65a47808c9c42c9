"""The fields GF(p^k) with k > 1: by polynomials, and by tables of logarithms where those fit."""

from __future__ import annotations

from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from certlang.algebra.elements import Field
from certlang.algebra.library import flint, product_steps
from certlang.algebra.modular import (
    Residues,
    broadcast_size,
    charge_entries,
    from_digits,
    to_digits,
    widened,
)
from certlang.runtime.budget import STEPS_PER_SECOND, Budget, charge, hold, off_the_clock, reserve
from certlang.runtime.errors import Malformed, Undecided
from certlang.values.text import show
from certlang.values.types import Array

LARGEST_TABLE = 1 << 18
MOST_BITS = 2048
CONWAY_FILE = Path(__file__).with_name("conway.json")
_GALOIS_STEPS = 4 * STEPS_PER_SECOND  # importing it, whether or not that has happened
_FEW_ROOTS = 100  # so few are tried sooner than FLINT is loaded
_WHAT = "building a field"


def extension_field(prime: int, degree: int, modulus: tuple[int, ...] | None) -> Field:
    name = f"GF({show(prime)}^{degree})"
    if (prime**degree).bit_length() > MOST_BITS:
        raise Undecided(
            "field-size",
            f"{name} is too large: a field that is not prime has under 2^{MOST_BITS} elements",
        )
    if modulus is None:
        built = PolynomialField(prime, _conway(prime, degree, name), is_default=True)
    else:
        modulus = tuple(coefficient % prime for coefficient in modulus)
        is_default = modulus == _shipped(prime, degree)
        built = PolynomialField(prime, modulus, is_default)
        if not is_default and not built.is_irreducible():  # hypothesis
            raise Malformed(
                "bad-modulus",
                f"the modulus {show(list(modulus))} has a factor over GF({show(prime)}), "
                "so it gives no field",
                "the constant term comes first; leave `modulus` out to get Conway's",
            )
    return TableField(built) if built.order <= LARGEST_TABLE else built


@cache
def _conway_table() -> dict[str, list[int]]:
    import json

    return json.loads(CONWAY_FILE.read_bytes())


def _shipped(prime: int, degree: int) -> tuple[int, ...] | None:
    """The file gives, for each prime and degree from 2, the lower terms as one numeral."""
    numerals = _conway_table().get(str(prime), [])
    if degree - 2 >= len(numerals) or not numerals[degree - 2]:
        return None
    return (*to_digits(numerals[degree - 2], prime, degree).tolist(), 1)


def _conway(prime: int, degree: int, name: str) -> tuple[int, ...]:
    if modulus := _shipped(prime, degree):
        return modulus
    charge(_GALOIS_STEPS, f"looking up the modulus of {name}")
    with off_the_clock():
        import galois

        try:
            return tuple(galois.conway_poly(prime, degree).coeffs.tolist()[::-1])
        except (LookupError, OverflowError):
            raise Malformed(
                "bad-modulus",
                f"no Conway polynomial is on record for {name}",
                "give an irreducible polynomial as `modulus=[...]`, constant term first",
            ) from None


def _prepaid() -> Budget:
    """For what a field pays as it is built, but makes on first use: a rule often needs none."""
    return Budget()


class PolynomialField(Field):
    """Computes with coefficients: on arrays by NumPy, and on single elements by FLINT.

    Until `is_irreducible` says so, it is only a ring.
    """

    def __init__(self, prime: int, modulus: tuple[int, ...], is_default: bool) -> None:
        super().__init__(prime, modulus, is_default)
        self._scalars = Residues(prime)
        self._product_steps = 1000 + 4 * product_steps(self.degree * (2 * prime.bit_length() + 12))
        entry_steps = 10 if self._scalars.dtype is not object else 4 * self._product_steps
        charge(self.degree * (15_000 + self.degree * entry_steps), _WHAT)
        hold(2 * self.degree**2 * (8 + prime.bit_length() // 7), _WHAT)

    @cached_property
    def _powers_of_x(self) -> Array:
        """Up to x^(2k-2), reduced."""
        with _prepaid():
            scalars = self._scalars
            lower = scalars.negative(self.modulus[:-1])
            rows = list(np.eye(self.degree, dtype=scalars.dtype))
            for _ in range(self.degree - 1):
                shifted = np.concatenate(([0], rows[-1][:-1]))
                rows.append(scalars.add(shifted, scalars.multiply(lower, rows[-1][-1])))
            return np.array(rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return PolynomialField, (self.characteristic, self.modulus, self._given_modulus is None)

    def _flint_modulus(self) -> Any:
        return flint().fmpz_mod_poly_ctx(self.characteristic)(list(self.modulus))

    def is_irreducible(self) -> bool:
        prime = self.characteristic
        if self.degree <= 3 and prime < _FEW_ROOTS:  # it has a factor only if it has a root
            charge(2000 * prime, _WHAT)
            terms = list(enumerate(self.modulus))
            return all(sum(c * x**i for i, c in terms) % prime for x in range(prime))
        charge(200_000 + 4 * self.order.bit_length() * self._product_steps, _WHAT)
        return bool(self._flint_modulus().is_irreducible())

    @cached_property
    def _flint_field(self) -> Any:
        kind = "FQ_NMOD" if self.characteristic < 1 << 62 else "FQ"
        return flint().fq_default_ctx(
            modulus=self._flint_modulus(), fq_type=kind, check_prime=False, check_modulus=False
        )

    def _to_flint(self, number: int) -> Any:
        charge(6000 + 600 * self.degree + self._product_steps, "field arithmetic")
        return self._flint_field(self.digits_of(int(number)))

    def _from_flint(self, element: Any) -> int:
        number = 0
        for digit in reversed(element.to_list()):
            number = number * self.characteristic + int(digit)
        return number

    def _numbers(self, coefficients: Array) -> Array:
        return from_digits(coefficients, self.characteristic)

    def multiplier(self, values: Any) -> Array:
        """For each value v, the matrix M over GF(p) with coefficients(x v) = coefficients(x) M."""
        degree, digits = self.degree, self.coefficients(values)
        charge_entries(digits.size * 2 * degree, self.characteristic)
        shifts = np.zeros((*digits.shape[:-1], degree, 2 * degree - 1), digits.dtype)
        places = np.arange(degree)
        shifts[..., places[:, None], places[:, None] + places] = digits[..., None, :]
        return self._scalars.matmul(shifts, self._powers_of_x)

    def add(self, left: Any, right: Any) -> Array:
        return self._numbers(self._scalars.add(self.coefficients(left), self.coefficients(right)))

    def multiply(self, left: Any, right: Any) -> Array:
        degree, prime = self.degree, self.characteristic
        bound = degree * prime**2
        ours, theirs = (widened(self.coefficients(side), bound) for side in (left, right))
        charge_entries(broadcast_size(ours, theirs), bound, passes=degree)
        shape = np.broadcast_shapes(ours.shape, theirs.shape)[:-1]
        product = np.zeros((*shape, 2 * degree - 1), ours.dtype)
        for place in range(degree):
            product[..., place : place + degree] += ours[..., place, None] * theirs
        return self._numbers(self._scalars.matmul(product % prime, self._powers_of_x))

    def matmul(self, left: Array, right: Array) -> Array:
        if right.ndim == 1:
            return self.matmul(left, right[:, None])[..., 0]
        degree, (inner, width) = self.degree, right.shape
        blocks = self.multiplier(right).swapaxes(1, 2).reshape(inner * degree, width * degree)
        spread = self.coefficients(left).reshape(*left.shape[:-1], inner * degree)
        product = self._scalars.matmul(spread, blocks)
        return self._numbers(product.reshape(*left.shape[:-1], width, degree))

    def plus(self, left: int, right: int) -> int:
        if self.characteristic == 2:
            return left ^ right
        return self._from_flint(self._to_flint(left) + self._to_flint(right))

    def times(self, left: int, right: int) -> int:
        return self._from_flint(self._to_flint(left) * self._to_flint(right))

    def to_power(self, number: int, exponent: int) -> int:
        exponent = self.reduced_exponent(exponent, has_zero=not number)
        charge(2 * exponent.bit_length() * self._product_steps, "field arithmetic")
        return self._from_flint(self._to_flint(number) ** exponent) if exponent else 1


class TableField(PolynomialField):
    """Computes with logarithms to the base of a primitive element, and adds by Zech's.

    With n units, the logarithm of 0 is 2n, and the table of powers is 0 from there to 4n,
    so that 0 needs no branch.
    """

    element_steps = 500

    def __init__(self, slow: PolynomialField) -> None:
        self.__dict__.update(slow.__dict__)
        self._slow = slow
        hold(72 * self.order, _WHAT)
        reserve(32 * self.order * self.degree, _WHAT)
        charge(300_000 + (100 + 20 * self.degree) * self.order, _WHAT)

    @cached_property
    def _tables(self) -> tuple[Array, Array, Array]:
        with _prepaid():
            return self._logarithms()

    @cached_property
    def _views(self) -> tuple[Any, ...]:
        """An index into these gives Python's integers."""
        return tuple(table.data for table in self._tables)

    def _logarithms(self) -> tuple[Array, Array, Array]:
        """The powers, the logarithms, and Zech's logarithms."""
        slow, prime, units = self._slow, self.characteristic, self.order - 1
        step = slow.multiplier(slow.primitive().number)
        rows = slow.coefficients([1])
        while len(rows) < units:
            rows = np.concatenate((rows, self._scalars.matmul(rows[: units - len(rows)], step)))
            step = self._scalars.matmul(step, step)
        powers = self._numbers(rows)
        exp = np.concatenate((powers, powers, np.zeros(2 * units + 1, np.int64)))
        log = np.full(self.order, 2 * units)
        log[powers] = np.arange(units)
        # log(a + b) - log a, at log b - log a + 2n. The outer quarters serve a = 0 and b = 0.
        one_more = log[powers + np.where(rows[:, 0] == prime - 1, 1 - prime, 1)]
        zech = np.concatenate(
            (np.arange(-2 * units, -units), one_more, one_more, np.zeros(units + 1, np.int64))
        )
        return exp, log, zech

    def __reduce__(self) -> tuple[Any, ...]:
        return _with_tables, super().__reduce__()[1]

    def _sum(self, tables: tuple[Any, ...], left: Any, right: Any) -> Any:
        exp, log, zech = tables
        start = log[left]
        return exp[start + zech[log[right] - start + 2 * (self.order - 1)]]

    def add(self, left: Any, right: Any) -> Array:
        left, right = widened(left, 0), widened(right, 0)
        charge_entries(broadcast_size(left, right), 0, passes=1 if self.characteristic == 2 else 4)
        return left ^ right if self.characteristic == 2 else self._sum(self._tables, left, right)

    def multiply(self, left: Any, right: Any) -> Array:
        left, right = widened(left, 0), widened(right, 0)
        charge_entries(broadcast_size(left, right), 0)
        exp, log, _ = self._tables
        return exp[log[left] + log[right]]

    def power(self, values: Any, exponent: int) -> Array:
        values = widened(values, 0)
        charge_entries(values.size, 0, passes=2)
        exponent = self.reduced_exponent(exponent, has_zero=not values.all())
        exp, log, _ = self._tables
        powers = exp[log[values] * exponent % (self.order - 1)]
        return powers * (values != 0) if exponent else powers

    def plus(self, left: int, right: int) -> int:
        return self._sum(self._views, left, right)

    def times(self, left: int, right: int) -> int:
        exp, log, _ = self._views
        return exp[log[left] + log[right]]

    def to_power(self, number: int, exponent: int) -> int:
        exponent = self.reduced_exponent(exponent, has_zero=not number)
        exp, log, _ = self._views
        return exp[log[number] * exponent % (self.order - 1)] if number or not exponent else 0


def _with_tables(prime: int, modulus: tuple[int, ...], is_default: bool) -> TableField:
    return TableField(PolynomialField(prime, modulus, is_default))
