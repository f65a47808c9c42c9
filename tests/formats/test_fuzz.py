"""Damaged files must end in a verdict. `pytest -m slow` damages many more."""

import random
import runpy
from pathlib import Path

import pytest

import certlang

HERE = Path(__file__).parent
SAMPLES = {
    "capset": runpy.run_path(str(HERE / "test_tables.py"))["SPELLINGS"],
    "degdiam(k=2)": runpy.run_path(str(HERE / "test_layouts.py"))["GRAPHS"],
    "schur": ["12213", "1 4\n2 3\n", "a: 1 4\nb: 2 3\n", '{"1": 0, "2": 1}', "1,a\n2,b\n3,b\n"],
    "mols": ["ab ba\nba ab\n", "012\n120\n201\n", '[["01", "10"]]', "[[[0, 1], [1, 0]]]"],
    "covering(t=1)": ["inf 0 1\n1 2 3\n", '[[1, "a"], [[2, 3]]]'],
    "labs": ["L E s\n3 1 001\n", "1\n-1\n1\n", "[0, 1, 1]", "+-+", '{"bits": "011"}'],
    "kissing": ["2 1 -1\n1 2 1\n-1 1 2\n", "[(1/2, sqrt(3)/2), (1e0, 0)]", '{"gram": [[1]]}'],
    "heilbronn": [
        "x,y\n0,0\n1,0.5\n0,1\n",
        '[{"x": 0, "y": 0}, {"x": 1, "y": 0}, {"x": 0, "y": 1}]',
    ],
    "matmul": [
        "(a11+2*a12)*(b11)*(c11-c21)/2\na12 b21 c11\n",
        '{"u": [[1]], "v": [[1]], "w": [[1]], "z2": true}',
        "T:=TriadSet([Triad([Matrix(1, 1, [[1]]), Matrix(1, 1, [[1]]), Matrix(1, 1, [[1]])])]):",
        "{{{{1}}, {{1}}, {{1}}}}",
    ],
    "lineq(a=1, b=2)": ["1, 2, 5\n6\n", "[1, 2]", '{"digits": {"base": 4}}'],
}
for problem, _, content in runpy.run_path(str(HERE / "test_saved.py"))["CASES"]:
    SAMPLES.setdefault(problem, []).append(content)
COMPLETE = ["capset(d=3)", "shannon(q=13, d=1)", "shannon(q=13)", "corners(n=3)", "corners"]
COMPLETE += ["kissing(d=2)", "mols(n=2)", "labs(N=3)", "matmul(n=1, m=1, p=1)", "schur(k=2)"]
PIECES = [
    *"[]{}(),;:#\"'-+./=\n\t 019aex\0\u00b2",
    "[]",
    "{}",
    "null",
    "true",
    "1e999",
    "9" * 25,
    '""',
]


def damaged(data, draw):
    for _ in range(draw.randrange(4)):
        start = draw.randrange(len(data) + 1)
        stop = start + draw.choice([0, 0, 1, 1, 3, 20])
        piece = draw.choice([draw.choice(PIECES).encode(), b"", data[start:stop] * 2])
        data = data[:start] + piece + data[stop:]
    return data


def cases(count):
    draw = random.Random(count)
    for _ in range(count):
        problem = draw.choice(list(SAMPLES))
        sample = draw.choice([s for s in SAMPLES[problem] if isinstance(s, (str, bytes))])
        data = damaged(sample.encode() if isinstance(sample, str) else sample, draw)
        yield data, problem if draw.random() < 0.6 else draw.choice([*SAMPLES, *COMPLETE])


@pytest.mark.parametrize("count", [3000, pytest.param(20_000, marks=pytest.mark.slow)])
def test_damaged_files_get_a_verdict(count):
    statuses = {certlang.check(data, problem, budget=0.3).status for data, problem in cases(count)}
    assert statuses >= {"valid", "invalid", "malformed"}
