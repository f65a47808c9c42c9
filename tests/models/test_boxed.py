"""LaTeX answers: what is read, and what is refused rather than guessed at."""

from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from certlang.interpreter.program import evaluate_text
from certlang.models.replies.boxed import read_boxed
from certlang.models.replies.nesting import parse, parse_by_grammar
from certlang.models.replies.shapes import NUMBER, Shape, list_of
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed, Stop

LIST = list_of(NUMBER)
TABLE = list_of(LIST)
WORDS = list_of(Shape("word", length=3))
POINTS = list_of(Shape("point", length=3))
MIXED = Shape("record", (TABLE, LIST, NUMBER), 3)


def read(text, shape):
    with Budget(2):
        return read_boxed(text, shape, F)


def cases(table):
    return [(text, value) for value, *texts in table for text in texts]


# fmt: off
NUMBERS = [
    (5, "5", "+5", "5.", "005", "5.000", "$5$", "n = 5", "x = y = 5", "(5)", r"\{5\}", "[[5]]",
     r"\text{5}", r"\mathbf{5}", r"\displaystyle 5", r"\;5", r"\frac{10}{2}", "|{-5}|", "10/2",
     r"\left|-5\right|", r"\lfloor 5.5 \rfloor", r"10 \div 2", "(2+3)", r"\boxed{5}",
     r"\begin{aligned} x &= 2 + 3 \\ &= 5 \end{aligned}", "2 +\n 3", r"\ln e^5", r"\log_2 32"),
    (1000, "1e3", "1 000", r"1\,000", "1{,}000", "1,000", r"1,\!000", "10^3", r"10 \times 100"),
    (1024, "2^{10}", "2^10", "2**10", r"2\cdot\mathbf{512}"),
    (14, "2(3+4)", "(2)(7)", r"2\left(3+4\right)", r"2 \cdot [3 + 4]"),
    (10, r"\binom{5}{2}", r"\sum_{i=1}^{4} i", "5!/12"),
    (2, r"\sqrt[3]{8}", r"\sqrt4", "4^{1/2}", r"2\cos 0", r"\sqrt{4} \approx 2.1"),
    (F(1, 2), r"\frac12", r"\dfrac{1}{2}", r"\tfrac{1}{2}", "0.5", "2^{-1}",
     r"\frac{\frac{1}{3}}{\frac{2}{3}}"),
    (F(-1, 2), r"-\frac{1}{2}", "\u22121/2"),
    (F(1, 3), r"0.\overline{3}"),
    (F(1, 10), "0.1"),
    (F(3, 2), r"1\frac{1}{2}"),
    (-12345678901234567891, "-12345678901234567891"),
    (10**23, "1e23"),
    (2**60 + F(1, 2), r"2^{60}+\frac{1}{2}"),
    (F(10**20 + 1, 2), r"\dfrac{10^{20}+1}{2}"),
    (10**60000 + 1, "10^{60000}+1"),
    (9 * 10**4999 - 1, r"9 \cdot 10^{4999} - 1", "8" + "9" * 4999),
]
LISTS = [
    ([1, 2, 3], "1,2,3", "(1, 2, 3)", "[1, 2, 3)", r"\{1,2,3\}", "{1,2,3}", "1,2,3,", "[[1,2,3]]",
     r"1\n2\n3", "1\n2\n3", "1 2 3", "1;2;3", "1~2~3", "1,~2,~3", r"1,\,2,\ 3", r"1,\quad 2,\;3",
     r"\left(1,2,3\right)", r"\Bigl[1,2,3\Bigr]", r"\big(1,2,3\big)", r"\langle 1,2,3 \rangle",
     "a=1, b=2, c=3", "(a,b,c)=(1,2,3)", r"a_{1,1} = 1, a_2 = 2,\\ a_3 = 3", r"1,2,\\3", "(1,2,3).",
     r"\begin{pmatrix}1&2&3\end{pmatrix}", r"\begin{bmatrix}1\\2\\3\\\end{bmatrix}",
     r"\begin{aligned} &1, 2, \\ &3 \end{aligned}", r"\begin{gathered}1,2\\[2pt]3\end{gathered}",
     r"\begin{cases} a = 1 \\ b = 2 \\ c = 3 \end{cases}", r"1, 2 \text{ and } 3", "1,\n2,\n3",
     r"\begin{array}{l} 1, 2, \\ 3 \end{array}", r"\underbrace{1, 2}_{2 \text{ terms}}, 3",
     r"\text{1, 2, 3}", r"1 \quad 2 \quad 3", r"\left\{\begin{array}{l}1\\2\\3\end{array}\right.",
     "1, 1+1, (1+2)", r"\text{Answer: } 1, 2, 3", r"\color{red}{1,2,3}",
     r"\Large \mathcal{S} = (1,2,3)",
     r"f(1) = 1, f(2) = 2 \cdot 1 = 2, |S| = 3", r"\text{the list} = (1, 2, 3)"),
    ([], "[]", r"\{\}", r"\emptyset"),
    ([7], "7", "(7)"),
    ([1, -2], "1 -2", "1\n-2"),
    ([1000, 2000], "1 000, 2 000", r"1\,000, 2{,}000"),
    ([F(1, 2), F(1, 3)], "\\frac12\n\\frac13", "1/2 1/3", r"\frac{1}{2}, \frac{1}{3}"),
]
TABLES = [
    ([[1, 2], [3, 4]], "(1,2),(3,4)", "(1,2)(3,4)", r"(1,2),\;(3,4)", r"(1,2),\\(3,4)", "1,2;3,4",
     r"\{(1,2),[3,4]\}", "1 2\n3 4", "1,2\n3,4", "(1,2)\n(3,4)",
     r"A=\begin{pmatrix}1&2\\3&4\end{pmatrix}",
     r"\begin{array}{c|c}1&2\\\hline 3&4\\\end{array}",
     r"\begin{array}{*{2}{c}}1,2\\3,4\end{array}",
     r"\begin{array}1&2\\3&4\end{array}", r"\begin{tabular}{|c|c|}1&2\\[2pt]3&4\end{tabular}",
     r"\left(\begin{array}{cc}1&2\\3&4\end{array}\right)",
     r"\begin{array}{c}(1,2)\\(3,4)\end{array}",
     r"\begin{align*}&(1,2),\\&(3,4)\end{align*}",
     "\\begin{array}{cc}\n1 & 2 \\\\\n3 & 4\n\\end{array}",
     r"\begin{pmatrix}1\\2\end{pmatrix}, \begin{pmatrix}3\\4\end{pmatrix}"),
    ([[1, 2, 3]], "1,2,3", "(1,2,3)", "[[1,2,3]]"),
    ([[1], [2]], "[[1],[2]]", "(1),(2)", r"\begin{matrix}1\\2\end{matrix}"),
    ([[], [1]], "[], [1]"),
]
STRINGS = [
    (["xoo", "oxo"], "xoo, oxo", r"\text{xoo}, \texttt{oxo}", '["xoo", "oxo"]', "xoo\noxo",
     "xoo oxo",
     r"\begin{array}{ccc}x&o&o\\o&x&o\end{array}", r"\begin{matrix}x o o\\o x o\end{matrix}",
     "(x,o,o),(o,x,o)", r"xoo\noxo"),
    (["001", "010"], "001, 010", "001,010", "001 010", r"\begin{matrix}0&0&1\\0&1&0\end{matrix}"),
]
OTHERS = [
    (POINTS, "012, 120", ["012", "120"]),
    (POINTS, "(0,1,2)", [[0, 1, 2]]),
    (POINTS, r"\{(0,1,2), (1,2,0)\}", [[0, 1, 2], [1, 2, 0]]),
    (POINTS, "00, 01, 02", ["00", "01", "02"]),
    (MIXED, r"\begin{pmatrix}1&2\\3&4\end{pmatrix}, (5, 6), 7", [[[1, 2], [3, 4]], [5, 6], 7]),
    (list_of(TABLE), r"\begin{matrix}(1,2)&(3,4)\\(5,6)&(7,8)\end{matrix}",
     [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]),
    (list_of(NUMBER, 2), "100 200", [100, 200]),
    (list_of(NUMBER, 1), "100 200", [100200]),
    (Shape("word"), "0012", "0012"),
    (Shape("formula"), r"f(x) = \frac{1-x}{1+x}", r"\frac{1-x}{1+x}"),
    (Shape("formula"), r"x \mapsto (x+1)(x+2)", "(x+1)(x+2)"),
]
UNCLEAR = [
    r"1, 2, \ldots, 9", "1, 2, ..., 9", r"1, \cdots", "1…", r"\pm 1", r"x \approx 1.41", "5 +",
     "1,,2",
    r"\underbrace{1}_{5 \text{ times}}", r"\underbrace{1, 1}_{n}", "(1, 2", "1, 2)", "x", "x =", "",
    r"2(1, 2)", r"(1,2)^T", "x <= 5", "1,000, 2,000", "100 200", "1 2, 3", r"1 \text{ or } 2",
    r"\begin{matrix}1&&2\end{matrix}", "0{,}5", r"\unknown{5}", "1/0",
    r"\{2^k \mid k = 3\}", r"\{2^k : k = 1, 2\}", r"2^k \text{ for } k = 1, 2", r"a=1\ b=2",
     "a_2 = 5, a_1 = 3",
    r"\{1,2\} \Rightarrow |S| = 2", r"1, 2 \text{ for } n = 30", "A = (1, 2) B = (3, 4)",
     "3, 5, 1,200",
]
# fmt: on


@pytest.mark.parametrize(
    ("shape", "table"), [(NUMBER, NUMBERS), (LIST, LISTS), (TABLE, TABLES), (WORDS, STRINGS)]
)
def test_what_is_plain_is_read_exactly(shape, table):
    wrong = []
    for text, value in cases(table):
        try:
            wrong += [text[:80]] if read(text, shape) != value else []
        except Stop as stop:
            wrong.append((text[:80], stop.message))
    assert not wrong


@pytest.mark.parametrize(("shape", "text", "value"), OTHERS)
def test_the_shape_steers_the_reading(shape, text, value):
    assert read(text, shape) == value


def test_irrational_numbers_stay_exact():
    assert read(r"\sqrt3, \frac{1+\sqrt{5}}{2}", LIST) == evaluate_text("[sqrt(3), (1+sqrt(5))/2]")


@pytest.mark.parametrize("text", UNCLEAR)
def test_what_is_unclear_is_malformed(text):
    with pytest.raises(Malformed):
        read(text, LIST)


def test_spaced_digits_are_never_one_number():
    with pytest.raises(Malformed):
        read("1 2 3", NUMBER)
    assert read("1\n2\n3", NUMBER) == [1, 2, 3]


BRACKETS = [("(", ")"), ("[", "]"), (r"\{", r"\}"), (r"\left(", r"\right)"), ("{", "}")]


@given(st.lists(st.lists(st.fractions(), max_size=4), min_size=1, max_size=4), st.data())
def test_a_written_table_is_read_back(rows, data):
    def bracketed(texts):
        opening, closing = data.draw(st.sampled_from(BRACKETS))
        return (
            opening + data.draw(st.sampled_from([",", ", ", r",\;", ",\n"])).join(texts) + closing
        )

    cells = [[rf"\frac{{{x.numerator}}}{{{x.denominator}}}" for x in row] for row in rows]
    assert read(bracketed(map(bracketed, cells)), TABLE) == rows


@given(st.recursive(st.integers(), st.lists, max_leaves=12), st.sampled_from(["[]", "()"]))
def test_the_short_cut_for_integers_agrees_with_the_grammar(value, brackets):
    text = f"{value}, {value}".translate(str.maketrans("[]", brackets))
    with Budget(2):
        assert parse(text) == parse_by_grammar(text)


PIECES = (
    r'1 23 0 - + , ; & \\ ( ) [ ] { } \{ \} = x . ^ _ ! | " \frac \sqrt \text \left \right. \n \, '
    r"\begin{array} \end{array} \begin{aligned} \end{aligned} \underbrace \approx \quad e \ : a_1"
)


@given(st.randoms(use_true_random=False))
def test_any_text_is_read_or_refused(random):
    for _ in range(20):
        text = "".join(random.choices([*PIECES.split(), " ", "\n"], k=random.randrange(10)))
        for shape in (NUMBER, TABLE, WORDS, POINTS, MIXED):
            try:
                assert read(text, shape) is not None
            except Stop as stop:
                assert stop.message
