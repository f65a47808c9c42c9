"""The values of numbers and strings, from their tokens."""

from __future__ import annotations

import re
from fractions import Fraction

from certlang.runtime.budget import charge
from certlang.runtime.costs import gcd_steps, power_steps
from certlang.values.types import rational

PLAIN_DIGITS = 600  # below the least limit that Python can set on int(str)
_ESCAPE = r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|[0-7]{1,3}|[\s\S])"
_ESCAPED = dict(zip("\n\\'\"abfnrtv", ["", *"\\'\"\a\b\f\n\r\t\v"], strict=True))


def number_value(text: str) -> int | Fraction:
    if len(text) < PLAIN_DIGITS and text.isdigit():
        return int(text)
    if text[1:2] in ("x", "X", "b", "B", "o", "O"):
        return int(text, 0)
    mantissa, _, written = text.replace("_", "").lower().partition("e")
    whole, _, decimals = mantissa.partition(".")
    exponent = _integer(written.lstrip("+-") or "0") * (-1 if "-" in written else 1) - len(decimals)
    bits, scale_bits = 4 * len(mantissa), 4 * abs(exponent)
    charge(power_steps(bits + scale_bits), "reading a number")
    if exponent >= 0:
        return _integer(whole + decimals) * 10**exponent
    charge(gcd_steps(bits, scale_bits), "reading a number")
    return rational(Fraction(_integer(whole + decimals), 10**-exponent))


def signed_value(text: str) -> int | Fraction:
    """The value of a number that may have a sign, as in JSON."""
    size = number_value(text.lstrip("+-"))
    return -size if text[0] == "-" else size


def _integer(digits: str) -> int:
    """`int` refuses long input, and takes quadratic time."""
    if len(digits) <= PLAIN_DIGITS:
        return int(digits)
    charge(2 * power_steps(4 * len(digits)), "reading a number")
    half = len(digits) // 2
    return _integer(digits[:-half]) * 10**half + _integer(digits[-half:])


def string_value(text: str) -> str:
    """As in Python, a backslash that starts no escape stays."""
    raw = text[0] == "r"
    quotes = 3 if text.startswith(('"""', "'''"), raw) else 1
    body = text[raw + quotes : -quotes].replace("\r\n", "\n")
    if raw or "\\" not in body:
        return body
    charge(500 * body.count("\\"), "reading a string")
    return re.sub(_ESCAPE, _unescaped, body)


def _unescaped(found: re.Match[str]) -> str:
    escape = found[1]
    if escape[0] in "01234567":
        return chr(int(escape, 8))
    if len(escape) > 1 and not 0xD800 <= int(escape[1:], 16) < 0xE000:
        return chr(int(escape[1:], 16))
    return _ESCAPED.get(escape, found[0])
