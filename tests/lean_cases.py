"""A small answer for each checker of the Lean library, and ways to spoil the module that proves it.

Each corruption is a pair: some text of the module, and what replaces it wherever it stands.
"""

import re
from typing import NamedTuple

import certlang
from certlang.lean.theorems import theorem_of
from certlang.runtime.budget import Budget


class Case(NamedTuple):
    certificate: str
    checker: str
    statement: str
    objective: tuple[str, str]
    data: tuple[str, str]
    evidence: tuple[str, str] | None = None  # a list has none but itself


def theorem(certificate):
    return theorem_of(certlang.check(certificate), Budget())


def corruptions(case, declarations):
    """The text after each corruption, by its kind. Lines may be broken at any space."""
    spoiled = {}
    for kind in ("objective", "data", "evidence"):
        if change := getattr(case, kind):
            pattern = r"\s+".join(map(re.escape, change[0].split(" ")))
            spoiled[kind], count = re.subn(pattern, change[1], declarations)
            assert count, f"{change[0]} is not in\n{declarations}"
    return spoiled


_PENTAGON = 'C = set(words("00 12 24 31 43"))'
_TETRACODE = 'span(words("1011 0112"), over=GF(3))'

LISTS = {
    "capset": Case(
        'problem capset(d=2)\nanswer words("00 01 10 11")',
        "Block.code",
        "HasCap 2 4",
        ("2 4 :=", "2 5 :="),
        ("[1, 1]]", "[0, 2]]"),
    ),
    "apfree_q": Case(
        "problem apfree_q(q=4, n=1)\nanswer {0, 2}",
        "Block.code",
        "HasProgressionFreeSet 4 1 2",
        ("1 2 :=", "1 3 :="),
        ("[2]]", "[0]]"),
    ),
    "shannon": Case(
        f"problem shannon(q=5, d=2)\n{_PENTAGON}\nanswer C",
        "Block.code",
        "HasShannonCode 5 2 5",
        ("2 5 :=", "2 6 :="),
        ("[4, 3]", "[4, 4]"),
    ),
    "trifference": Case(
        'problem trifference(n=4)\nanswer words("0000 0112 0221 1011 1120")',
        "Trifference.sound",
        "HasTrifferentCode 4 1 5",
        ("1 5 :=", "1 6 :="),
        ("[1, 1, 2, 0]", "[1, 1, 1, 1]"),
    ),
    "lineq": Case(
        "problem lineq(a=1, b=1, n=14)\nanswer [1, 2, 4, 5, 10, 11, 13, 14]",
        "LinEq.sound",
        "HasSolutionFreeSet 1 1 14 8",
        ("14 8", "14 9"),
        ("5, 10", "5, 9"),
    ),
    "corners": Case(
        "problem corners(n=3)\nanswer [(0, 1), (0, 2), (1, 0), (2, 0)]",
        "Corners.sound",
        "HasCornerFreeSet 3 4",
        ("3 4", "3 5"),
        ("[0, 2]", "[0, 0]"),
    ),
    "schur": Case(
        "problem schur(k=2)\nanswer [0, 1, 1, 0]",
        "Schur.sound",
        "HasSchurColouring 2 4",
        ("2 4", "2 5"),
        ("1, 1, 0", "1, 1, 1"),
    ),
    "kissing": Case(
        "problem kissing(d=2)\nanswer [(1, 0), (0, 1), (-1, 0), (0, -1)]",
        "Kissing.sound",
        "HasSphericalCode 2 (1 / 2) 4",
        (") 4", ") 5"),
        ("[0, 1]", "[1, 1]"),
    ),
    "kissing_theta": Case(
        "problem kissing_theta(d=2, cos=sqrt(3) / 2)\n"
        "answer [(2, 0), (sqrt(3), 1), (1, sqrt(3)), (0, 2)]",
        "SurdKissing.sound",
        "HasSurdSphericalCode 2 3 0 1 2 4",
        ("2 4 :=", "2 5 :="),
        ("[3, 0, 1, 0]", "[4, 0, 1, 0]"),
        ("[[1, 0, 3, 0]]", "[[1, 0, 2, 0]]"),
    ),
    "heilbronn": Case(
        "problem heilbronn(n=4, real=True)\nanswer [(0, 0), (1, 0), (0, 1), (1, 1)]",
        "Heilbronn.square",
        "HasHeilbronnSet 4 (1 / 2)",
        ("(1 / 2)", "(51 / 100)"),
        ("[1, 1, 1, 1]", "[2, 1, 1, 1]"),
    ),
    "heilbronn with a root": Case(
        "problem heilbronn(n=3, real=True)\nanswer [(0, 0), (1, 0), (0, sqrt(2) / 2)]",
        "SurdHeilbronn.square",
        "HasSurdHeilbronnSet 3 2 0 1 4",
        ("0 1 4", "0 1 3"),
        ("[0, 0, 0, 1]", "[0, 0, 0, 2]"),
        ("square 2", "square 1"),
    ),
    "heilbronn_shape": Case(
        "problem heilbronn_shape(n=4, T=[[0, 0], [0, 9], [9, 0]])\n"
        "answer [(0, 0), (9, 0), (0, 9), (3, 3)]",
        "Heilbronn.triangle",
        "HasHeilbronnSetInTriangle 4 (1 / 3)",
        ("(1 / 3)", "(34 / 100)"),
        ("[1, 3, 1, 3]", "[1, 1, 1, 1]"),
    ),
    "heilbronn_shape with a root": Case(
        "problem heilbronn_shape(n=3, T=[[0, 0], [2, 0], [0, 2]], real=True)\n"
        "answer [(0, 0), (2, 0), (0, sqrt(2))]",
        "SurdHeilbronn.triangle",
        "HasSurdHeilbronnSetInTriangle 3 2 0 1 2",
        ("0 1 2", "0 2 2"),
        ("[0, 0, 0, 1]", "[0, 0, 0, 2]"),
        ("triangle 2", "triangle 3"),
    ),
    "degdiam": Case(
        "problem degdiam(d=2, k=2)\nanswer [(i, (i + 1) % 5) for i in 0..4]",
        "DegDiam.sound",
        "HasGraph 2 2 5",
        ("2 5", "2 6"),
        ("[[1, 4]", "[[2, 4]"),
    ),
    "covering": Case(
        "problem covering(v=7, k=3, t=2)\nanswer [{i, (i + 1) % 7, (i + 3) % 7} for i in 0..6]",
        "Covering.sound",
        "HasCovering 7 3 2 7",
        ("2 7", "2 6"),
        ("[0, 1, 3]", "[0, 1, 2]"),
    ),
    "mols": Case(
        "problem mols(n=3)\nanswer field_squares(3)",
        "Mols.sound",
        "HasOrthogonalSquares 3 2",
        ("3 2", "3 3"),
        ("[2, 0, 1], [1, 2, 0]]", "[1, 2, 0], [2, 0, 1]]"),
    ),
    "matmul": Case(
        "problem matmul(n=1, m=2, p=1)\nanswer [[[1, 0], [1, 0], [1]], [[0, 1], [0, 1], [1]]]",
        "MatMul.integral",
        "HasScheme 1 2 1 2",
        ("1 2 :=", "1 1 :="),
        ("1, 1]]", "1, -1]]"),
    ),
    "matmul with fractions": Case(
        "problem matmul(n=1, m=1, p=1, rational=True)\nanswer [[[2], [1/6], [3]]]",
        "MatMul.rational",
        "HasRationalScheme 1 1 1 1",
        ("1 :=", "0 :="),
        ("18", "17"),
    ),
    "matmul over a field": Case(
        "problem matmul(n=1, m=1, p=1, over=GF(5))\nanswer [[[2], [1], [3]]]",
        "MatMul.modular",
        "HasModularScheme 5 1 1 1 1",
        ("1 :=", "0 :="),
        ("3]]", "4]]"),
    ),
    "labs": Case(
        "problem labs(N=5)\nanswer [1, 1, 1, -1, 1]",
        "Labs.sound",
        "HasMeritFactor 5 (25 / 4)",
        ("25 / 4", "26 / 4"),
        ("-1", "1"),
    ),
}

RULES = {
    "product": Case(
        'problem capset(d=41)\nanswer words("00 01 10 11")^20 * {0, 2}',
        "HasCode.power",
        f"HasCap 41 {2**41}",
        (str(2**41), str(2**41 + 1)),
        ("[1, 1]]", "[0, 2]]"),
        ("step1 20", "step1 19"),
    ),
    "union of products": Case(
        "problem capset(d=41)\nanswer {0} * {0, 1}^40 | {1} * {1, 2}^40",
        "Block.code",
        f"HasCap 41 {2**41}",
        (str(2**41), str(2**41 + 1)),
        ("[[1], [2]]", "[[1], [1]]"),
        ("[[0, 0, 0, 0, 0, 0,", "[[0, 2, 0, 0, 0, 0,"),
    ),
    "difference": Case(
        f'problem shannon(q=5, d=42)\n{_PENTAGON}\nanswer C^21 - {{"00"}} * {{"12"}} * C^19',
        "Block.code",
        f"HasShannonCode 5 42 {24 * 5**19}",
        (str(24 * 5**19), str(5**21)),
        ("[4, 3]", "[4, 4]"),
        ("[[[0, 1], [1, 0]]]", "[[[1, 1], [1, 1], [0, 1], [0, 1]]]"),
    ),
    "subgroup": Case(
        "problem shannon(q=9, d=3)\nanswer span([(1, 0, 2), (0, 1, 4)], over=9)",
        "Subgroup.sound",
        "HasShannonCode 9 3 81",
        ("81", "82"),
        ("[2, 4]", "[2, 3]"),
        ("sound 2", "sound 1"),
    ),
    "paraboloid": Case(
        "problem capset(d=15)\nanswer paraboloid(lambda x, y: x^2 + y^2, over=GF(3^5))",
        "Paraboloid.sound",
        "HasCap 15 59049",
        ("59049", "59050"),
        ("forms1 forms2", "forms1 forms1"),
        ("sound 5 5", "sound 6 4"),
    ),
    "quadric": Case(
        "problem apfree_q(q=103, n=3)\n"
        "answer quadric(lambda x, y, z: x^2 + y^2 + z^2 - 1, over=GF(q))",
        "Quadric.sound",
        "HasProgressionFreeSet 103 3 10506",
        ("10506", "10507"),
        ("1 1 1 1", "1 1 1 102"),
        ("1 1 1 1", "1 1 0 1"),
    ),
    "linear code": Case(
        f"problem trifference(n=4)\nanswer {_TETRACODE}",
        "Linear.sound",
        "HasTrifferentCode 4 1 9",
        ("1 9", "1 10"),
        ("[0, 1, 1, 2]", "[0, 1, 1, 1]"),
        ("[0, 1, 1, 2]", "[2, 0, 2, 2]"),
    ),
    "concatenation by distance": Case(
        "problem trifference(n=4)\n"
        'answer concatenate(words("0000 0112 0221 1011"), words("0 1 2"))',
        "Distance.sound",
        "HasTrifferentCode 4 1 4",
        ("1 4 :=", "1 5 :="),
        ("[[0], [1], [2]]", "[[0], [1], [1]]"),
        ("sound 3 4 1 4", "sound 3 4 0 4"),
    ),
    "Reed-Solomon code": Case(
        "problem trifference(n=4)\n"
        "outer = reed_solomon(GF(3), 2, points=GF(3)([0, 1, 2]) + [None])\n"
        'answer concatenate(outer, words("0 1 2"))',
        "ReedSolomon.sound",
        "HasTrifferentCode 4 1 9",
        ("1 9", "1 10"),
        ("[0, 1, 2, 3]", "[0, 1, 2, 2]"),
        ("[0, 2, 1]]", "[0, 1, 2]]"),
    ),
    "concatenation past distance": Case(
        "problem trifference(n=54)\nF = GF(27)\n"
        'inner = span(words("101012011 011000112 000111111"), over=GF(3))\n'
        "answer concatenate(reed_solomon(F, 3, points=F([0, 1, 2, 3, 4, 6])), inner)",
        "PastDistance.sound",
        "HasTrifferentCode 54 1 19683",
        ("19683", "19684"),
        ("sound 3 outer", "sound 3 (outer.map (·.take 15))"),
        ("sound 3 outer", "sound 3 (outer.map (0 :: 0 :: 0 :: ·))"),
    ),
    "exact outer test": Case(
        "problem trifference(n=96)\nF = GF(9, modulus=[1, 0, 1])\n"
        'h, *generators = F(words("100000001 1 80106652 72180683"))\n'
        f"answer concatenate(quasi_cyclic(h, generators, 8), {_TETRACODE})",
        "Outer.sound",
        f"HasTrifferentCode 96 1 {3**16}",
        (str(3**16), str(3**16 + 1)),
        ("24 outer", "24 (outer.map (·.take 16))"),
        ("outer symmetries", "outer []"),
    ),
    "sign shells": Case(
        "problem kissing_theta(d=12, cos=5/6)\nanswer signs({1}^12)",
        "Orbits.sound",
        "HasSphericalCode 12 (5 / 6) 4096",
        ("4096", "4097"),
        ("[[1, 1,", "[[1, 2,"),
        ("-1 2 3", "-2 2 3"),
    ),
    "Gram matrix": Case(
        "problem kissing_theta(d=2, cos=-1/2)\n"
        "answer gram([[2, -1, -1], [-1, 2, -1], [-1, -1, 2]])",
        "SurdKissing.sound",
        "HasSurdSphericalCode 2 0 (-1) 0 2 3",
        ("2 3 :=", "2 4 :="),
        ("[[1, 0, 0, 0]", "[[1, 0, 1, 0]"),
        ("[[1, 0, 3, 0]]", "[[1, 0, 4, 0]]"),
    ),
    "carry automaton": Case(
        "problem lineq(a=1, b=1, n=3^20)\nanswer numerals({0, 1}^20, base=3, offset=1)",
        "Numerals.sound",
        f"HasSolutionFreeSet 1 1 {3**20} {2**20}",
        (str(2**20), str(2**20 + 1)),
        ("[[3, 0, 1]", "[[2, 0, 1]"),
        ("sound 1", "sound 0"),
    ),
    "difference lift": Case(
        "problem corners(n=1000000)\nanswer diagonals({0, 1, 3, 4}, n)",
        "Diagonals.sound",
        "HasCornerFreeSet 1000000 3999992",
        ("3999992", "3999993"),
        ("0, 1, 3, 4", "-3, 0, 2, 3"),
        ("0, 1, 3, 4", "0, 1, 4, 3"),
    ),
    "template": Case(
        "problem schur(k=3)\nanswer template([0, 1, 1, 0], 3, [-1, 0], [[1]])",
        "Template.sound",
        "HasSchurColouring 3 13",
        ("3 13", "3 14"),
        ("1, 1, 0", "1, 1, 1"),
        ("[[0, 1, 1]])))", "[[0, 1, 2]])))"),
    ),
    "Cayley graph": Case(
        "problem degdiam(d=4, k=10)\nanswer cayley(cyclic(221), [10, 11])",
        "Voltage.semidirect",
        "HasGraph 4 10 221",
        ("10 221", "10 222"),
        ("[0, 0, 11], [0, 0, 210]", "[0, 0, 12], [0, 0, 209]"),
        ("[[10, 211], [11, 210]]", "[[13, 208]]"),
    ),
    "voltage graph": Case(
        "problem degdiam(d=5, k=61)\n"
        "darts = [(u, u, g) for u in (0, 1) for g in ((0, 1), (1, 0))] + [(0, 1, (0, 0))]\n"
        "answer lift(cyclic(60, 60), darts)",
        "Voltage.tables",
        "HasGraph 5 61 7200",
        ("7200", "7201"),
        ("[0, 1, 0]", "[0, 1, 1]"),
        ("right left", "right left.reverse"),
    ),
    "Kronecker product of squares": Case(
        "problem mols(n=12)\nanswer kronecker(field_squares(3), field_squares(4))",
        "HasOrthogonalSquares.kronecker",
        "HasOrthogonalSquares 12 2",
        ("12 2", "12 3"),
        ("[[0, 1, 2, 3]", "[[0, 1, 3, 2]"),
        ("step1 step2", "step2 step2"),
    ),
    "Kronecker product of schemes": Case(
        "problem matmul(n=1, m=4, p=1)\n"
        "negated = [[[1, 0], [1, 0], [-1]], [[0, 1], [0, 1], [-1]]]\n"
        "answer kronecker(negated, negated)",
        "HasScheme.kronecker",
        "HasScheme 1 4 1 4",
        ("1 4 :=", "1 3 :="),
        ("1, 1]]", "1, -1]]"),
        ("(HasScheme.kronecker step step)", "step"),
    ),
}

CASES = LISTS | RULES
