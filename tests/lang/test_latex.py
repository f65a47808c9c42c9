import contextlib
from random import Random

import pytest

from certlang.interpreter.latex import read_function, read_number
from certlang.interpreter.program import evaluate_text
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed, Stop, Undecided

READINGS = {
    "-12345678901234567891": "-12345678901234567891",
    "007": "7",
    "+5": "5",
    "5.": "5",
    "12.000": "12",
    "0.1": "1/10",
    ".5": "1/2",
    "1e23": "10^23",
    "1 000": "1000",
    "1{,}000": "1000",
    r"1\,000\,000": "10^6",
    r"0.1\overline{6}": "1/6",
    "\N{MINUS SIGN}3": "-3",
    r"2^{60}+\frac{1}{2}": "2^60 + 1/2",
    r"\dfrac{10^{20}+1}{2}": "(10^20 + 1) / 2",
    r"10^{60000}+1": "10^60000 + 1",
    r"9 \cdot 10^{4999} - 1": "9 * 10^4999 - 1",
    "2**10": "1024",
    "2^10": "1024",
    "2^3^2": "512",
    "2^-2": "1/4",
    "-2^2": "-4",
    r"8^{1/3}": "2",
    r"2^{3}5^{2}": "200",
    r"\frac12": "1/2",
    r"-\tfrac{\frac{1}{2}}{3}": "-1/6",
    r"1\frac{1}{2}": "3/2",
    r"-1\frac{1}{2}": "-3/2",
    r"6 \div 4 \times 2": "3",
    "2(3+4)": "14",
    r"\left(1+2\right)\big(3\big)": "9",
    "10!": "3628800",
    r"\binom{5}{2}": "10",
    r"\lfloor 7/2 \rfloor + \lceil 7/2 \rceil": "7",
    "|1-|2-5||": "2",
    r"\left|-2\right||-3|": "6",
    r"\sqrt3": "sqrt(3)",
    r"2\sqrt{12}": "4 * sqrt(3)",
    "3*sqrt(3)/2": "3 * sqrt(3) / 2",
    r"\sqrt[3]{-8}": "-2",
    r"\frac{\pi}{2}": "pi / 2",
    r"\cos\frac{\pi}{3}": "1/2",
    r"\sin^2(\pi/4)": "1/2",
    r"\tan(\pi/4)": "1",
    r"\sin 2\pi + 1": "1",
    r"\ln e^2": "2",
    r"\log_8 13": "log(13) / log(8)",
    r"\log_{10}(1000)": "3",
    r"\ln(7)/\ln(4)": "log(7) / log(4)",
    r"\sum_{i=1}^{4} i": "10",
    r"\displaystyle \mathbf{5} + \text{1}": "6",
    "$n = 5$": "5",
}


@pytest.mark.parametrize(("text", "expected"), READINGS.items())
def test_an_expression_is_read_exactly(text, expected):
    assert read_number(text) == evaluate_text(expected)


@pytest.mark.parametrize(
    "text",
    [
        *["", "5 +", "1 2 3", "1\n2", "(1", "1,2", "x", "1/0", "5!!", "1/2(3)", "1.2.3", "|1"],
        *[r"\sqrt12", r"\sqrt{-1}", r"\pm 1", r"\ldots", r"\sin", r"\sin^{-1} 1", r"\sinh 1"],
        *[r"\text{1}\text{2}", r"(-1)!", r"\sum_{i=1}^{\pi} i", "__import__('os')"],
    ],
)
def test_unclear_text_is_refused(text):
    with pytest.raises(Malformed):
        read_number(text)


@pytest.mark.parametrize("text", ["(10^{9})!", "9^9^9^9", r"\sum_{i=1}^{10^{15}} i", "1e999999999"])
def test_costly_text_is_refused_at_once(text):
    with pytest.raises(Undecided), Budget(1):
        read_number(text)


def test_a_formula_is_a_function():
    assert read_function(r"f(x) = 2x^2 - \frac{1}{x}", "x")(2) * 2 == 15
    assert read_function(r"2\frac{1}{x}", "x")(2) == 1


def test_spliced_text_gives_a_value_or_a_stop(tries=400):
    random, texts = Random(0), list(READINGS)
    for _ in range(tries):
        left, right = random.choices(texts, k=2)
        text = left[: random.randint(0, len(left))] + right[random.randint(0, len(right)) :]
        with contextlib.suppress(Stop), Budget(0.05):
            assert not isinstance(read_number(text), (float, str, bool))
