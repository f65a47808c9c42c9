"""Number theory, counting and bits."""

from __future__ import annotations

import math

from certlang.algebra import primes
from certlang.interpreter.builtins.arguments import charge_result, integer
from certlang.runtime.budget import charge
from certlang.runtime.costs import divide_steps, gcd_steps, multiply_steps, power_steps
from certlang.runtime.errors import Malformed
from certlang.values.text import counted, show
from certlang.values.types import Dict, Value, Vec

_FEW_DIGITS = 32


def gcd(*integers: Value) -> int:
    """gcd(a, b, ...)

    The greatest common divisor.

    Example: gcd(12, -18, 30)  #=> 6
    """
    result = 0
    for value in integers:
        charge(gcd_steps(result.bit_length(), integer("gcd", value).bit_length()), "taking a gcd")
        result = math.gcd(result, value)
    return result


def lcm(*integers: Value) -> int:
    """lcm(a, b, ...)

    The least common multiple.

    Example: lcm(*(1..10))  #=> 2520
    """
    result = 1
    for value in integers:
        sizes = result.bit_length(), integer("lcm", value).bit_length()
        charge(2 * gcd_steps(*sizes) + multiply_steps(*sizes), "taking an lcm")
        result = math.lcm(result, value)
    charge_result(0, result.bit_length() // 7, "taking an lcm")
    return result


def factorial(n: Value) -> int:
    """factorial(n)

    The product of 1..n.

    Example: factorial(5)  #=> 120
    """
    size = integer("factorial", n, 0) * n.bit_length()
    charge_result(100 + 2 * power_steps(size), size // 7, "taking a factorial")
    return math.factorial(n)


def comb(n: Value, k: Value) -> int:
    """comb(n, k)

    The number of ways to choose k of n things. It is 0 if k is greater than n.

    Example: comb(24, 5)  #=> 42504
    """
    fewer = min(integer("comb", k, 0), integer("comb", n, 0) - k)
    if fewer <= 0:
        return int(fewer == 0)
    size = min(n, fewer * (n.bit_length() - fewer.bit_length() + 3))
    steps = 100 * fewer + 2 * power_steps(size) + 8 * divide_steps(size + fewer, fewer)
    charge_result(steps, size // 7, "taking a binomial coefficient")
    return math.comb(n, fewer)


def isqrt(n: Value) -> int:
    """isqrt(n)

    The square root of an integer, rounded down.

    Example: isqrt(99)  #=> 9
    """
    return primes.integer_root(integer("isqrt", n, 0), 2)


def iroot(n: Value, k: Value) -> int:
    """iroot(n, k)

    The k-th root of an integer, rounded down.

    Example: iroot(10^30 - 1, 3)  #=> 10^10 - 1
    """
    number, degree = integer("iroot", n, 0), integer("iroot", k, 1, "a degree")
    return number if degree == 1 else primes.integer_root(number, degree)


def is_prime(n: Value) -> bool:
    """is_prime(n)

    Whether an integer is prime. The answer is proved: for a likely prime of many digits, the
    search for a proof may use up the budget, and the verdict is then undecided.

    Example: is_prime(2^127 - 1)  #=> True
    """
    return primes.is_prime(integer("is_prime", n))


def factor(n: Value) -> Dict:
    """factor(n)

    The exponent of each prime in a positive integer, as a dict in order of the primes.
    The work grows with the second largest prime, which may have up to about 20 digits.

    Example: factor(360)  #=> {2: 3, 3: 2, 5: 1}
    """
    return Dict(primes.factor(integer("factor", n, 1)))


def jacobi(a: Value, n: Value) -> int:
    """jacobi(a, n)

    The Jacobi symbol, for an odd n. For a prime n it is 1 at the squares, and -1 at the rest but 0.

    Example: [jacobi(a, 7) for a in 0..6]  #=> [0, 1, 1, -1, 1, -1, -1]
    """
    if not integer("jacobi", n, 1, "a modulus") & 1:
        raise Malformed("domain", f"`jacobi` takes an odd modulus, not {show(n)}")
    return primes.jacobi(integer("jacobi", a), n)


def xor(a: Value, b: Value, /, *more: Value) -> int:
    """xor(a, b, ...)

    The exclusive or of the bits. In this language `^` is a power.

    Example: xor(0b1100, 0b1010)  #=> 0b0110
    """
    result = a
    for value in (b, *more):
        size = max(integer("xor", result).bit_length(), integer("xor", value).bit_length())
        charge_result(100 + size // 16, size // 7, "taking an exclusive or")
        result ^= value
    return result


def bit_length(n: Value) -> int:
    """bit_length(n)

    The number of binary digits of an integer, without its sign.

    Example: bit_length(255)  #=> 8
    """
    return integer("bit_length", n).bit_length()


def bit_count(n: Value) -> int:
    """bit_count(n)

    The number of ones among the binary digits of an integer, without its sign.

    Example: bit_count(0b1011)  #=> 3
    """
    charge(integer("bit_count", n).bit_length() // 16, "counting bits")
    return n.bit_count()


def digits(n: Value, base: Value = 10, length: Value = None) -> Vec:
    """digits(n, base=10, length=None)

    The digits as a vector, most significant first. With a length, zeros go in front.

    Example: digits(2027)  #=> vec(2, 0, 2, 7)
    Example: digits(5, 2, length=4)  #=> vec(0, 1, 0, 1)
    """
    size = integer("digits", n, 0).bit_length()
    most = size // (integer("digits", base, 2, "a base").bit_length() - 1) + 1
    wanted = 1 if length is None else integer("digits", length, 0, "a length")
    steps = 500 + 100 * most + 8 * wanted + 3 * divide_steps(size, size // 2)
    charge_result(steps, 8 * max(most, wanted) + size // 7, "finding digits")
    found = _low_digits(int(n), base, most)
    while found and not found[-1]:
        found.pop()
    if length is not None and len(found) > wanted:
        raise Malformed(
            "wrong-length",
            f"{show(n)} has {counted(len(found), 'digit')} in base {show(base)}, "
            f"more than the length of {show(length)}",
            "to keep only the last digits, take n % base^length",
        )
    return Vec([0] * (wanted - len(found)) + found[::-1])


def _low_digits(n: int, base: int, count: int) -> list[int]:
    """Exactly `count` digits, least significant first."""
    if count > _FEW_DIGITS:
        high, low = divmod(n, base ** (count // 2))
        return _low_digits(low, base, count // 2) + _low_digits(high, base, count - count // 2)
    found = []
    for _ in range(count):
        n, digit = divmod(n, base)
        found.append(digit)
    return found
