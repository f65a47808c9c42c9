"""The same rows in many spellings, and the faults that must be named with their line."""

from fractions import Fraction

import numpy as np
import pytest

CAP = [[0, 0, 1], [0, 1, 0], [1, 0, 0], [1, 1, 2]]
SPELLINGS = [
    "0 0 1\n0 1 0\n1 0 0\n1 1 2\n",
    "\ufeff0 0 1\r\n0 1 0\r\n\r\n1 0 0\r1 1 2",
    "001\n010\n100\n112\n",
    "001 010\n100 112\n",
    "word\n001\n010\n100\n112\n",
    "0 01\n0 10\n1 00\n1 12\n",
    "x,y,z\n0,0,1\n0,1,0\n1,0,0\n1,1,2\n",
    'A cap of 4 points\n\n"x";"y";"z";\n"0";"0";"1";\n0;1;0;\n1;0;0;\n1;1;2;\n;;;\n',
    ",0,1,2\n0,0,0,1\n1,0,1,0\n2,1,0,0\n3,1,1,2\n",
    "id,a,b,c,remark\n1,0,0,1,first one\n2,0,1,0,ok\n3,1,0,0,ok\n4,1,1,2,ok\n",
    "0\t0\t1\n0\t1\t0\n1\t0\t0\n1\t1\t2\n",
    "4 3\n0 0 1\n0 1 0\n1 0 0\n1 1 2\n",
    "# a cap\n0, 0, 1  # first\n% other\n0, 1, 0\n1, 0, 0\n1, 1, 2\n",
    "```text\n0 0 1\n0 1 0\n1 0 0\n1 1 2\n```\n",
    "0.0 0.0 1.0\n0 1e0 0\n1.000e+00 0 0\n1 1 2\n",
    "[0, 0, 1]\n[0, 1, 0]\n[1, 0, 0]\n[1, 1, 2]\n",
    "(0, 0, 1),\n(0, 1, 0),\n(1, 0, 0),\n(1, 1, 2),\n",
    "[[0,0,1],[0,1,0],[1,0,0],[1,1,2]]",
    '["001", "010", "100", "112"]',
    "['001', '010', '100', '112',]",
    '{"size": 4, "tags": ["a"], "points": [[0,0,1],[0,1,0],[1,0,0],[1,1,2]]}',
    '{"answer": ["001", "010", "100", "112"]}',
    '{"result": {"found": [[0,0,1],[0,1,0],[1,0,0],[1,1,2]]}}',
    "{{0, 0, 1}, {0, 1, 0}, (* two more *)\n {1, 0, 0}, {1, 1, 2}}",
    "cap = [(0, 0, 1), (0, 1, 0),\n  (1, 0, 0), (1, 1, 2),]",
    "[[0 0 1]\n [0 1 0]\n [1 0 0]\n [1 1 2]]",
    "array([[0, 0, 1], [0, 1, 0], [1, 0, 0], [1, 1, 2]], dtype=int8)",
    "1 1 2\n1 2 1\n2 1 1\n2 2 3\n",
    "0 0 1\n0 1 0\n1 0 0\n1 1 -1\n",
    "00+\n0+0\n+00\n++-\n",
    np.array(CAP, np.uint8),
    np.asfortranarray(np.array(CAP, ">f4")),
    np.array(["001", "010", "100", "112"]),
]


@pytest.mark.parametrize("content", SPELLINGS, ids=range(len(SPELLINGS)))
def test_every_spelling_gives_the_same_rows(read, content):
    assert sorted(read(content, "capset(d=3)")) == CAP


@pytest.mark.parametrize(
    ("content", "code", "place"),
    [
        ("0 0 1\n\n0 1\n1 0 0\n", "ragged-row", "line 3 has 2"),
        ("0 0\n0 1 0\n1 0 0\n", "ragged-row", "line 1 has 2"),
        ("001\n10\n100\n", "ragged-row", "line 2"),
        ("[\n[0,0,1],\n[0,1],\n[1,0,0]]", "ragged-row", "line 3"),
        ('{"points": [[0,0,1],\n[0,1,0],\n[1,null,0]]}', "not-a-number", "line 3"),
        ("[[0,0,1],[0,true,0]]", "not-a-number", "entry 2"),
        ("0 0 1\n0 1 0\nthe end\n", "not-a-number", "line 3"),
        ("n/a,0,1\n0,1,0\n", "not-a-number", "line 1"),
        ("#N/A,0,1\n0,1,0\n", "not-a-number", "line 1"),
        ("about 0,0,1\n0,1,0\n", "not-a-number", "line 1"),
        ("x01\n010\n", "bad-digit", "line 1"),
        ("0,,1\n0,1,0\n", "empty-cell", "line 1"),
        ("0\t0\t1\n0\t\t0\n", "empty-cell", "line 2"),
        ("[[0,0,1],[0,,1,0]]", "empty-cell", "line 1"),
        ("0 0 1\n0 nan 0\n", "not-finite", "line 2"),
        ("0 0 1\n0 0.5 0\n", "bad-entry", "line 2"),
        ("0 0 1\n0 1 2\n3 0 0\n", "bad-entry", "line 3"),
        ("0 0 1\n0 99999999999999999999 0\n", "bad-entry", "line 2"),
        ("0 0 1 1\n0 1 0 1\n", "wrong-length", "line 1"),
        ("[[0,0,1],\n[0,1,0]", "stray-text", "line 1"),
        ("[[0,0,1],[0,1,0]]\nand so on", "stray-text", "line 2"),
        ('{"points": [[0,0,1],\n]}', "bad-json", "line 2"),
        ('{"points": [[0,0,1]], "points": [[0,1,0]]}', "repeated-key", "points"),
        ('{"a": [[0,0,1]], "b": [[0,1,0]]}', "ambiguous-layout", '"a", "b"'),
        ("", "empty-file", "no data"),
        ("0 0 1\n".encode("utf-16"), "not-text", "UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_place(check, content, code, place):
    verdict = check(content, "capset(d=3)")
    assert (verdict.status, verdict.code) == ("malformed", code)
    assert place in verdict.message


def test_a_repeated_row_is_not_dropped(check):
    assert check("001\n010\n001\n", "capset").status == "invalid"


def test_the_verdict_says_how_the_file_was_read(check):
    verdict = check("My cap\n1 1 2\n1 2 1\n2 2 3\n", "capset")
    assert (verdict.problem, verdict.objective) == ("capset(d=3)", 3)
    told = " ".join(verdict.notes)
    assert "line 1" in told and "counted from 1" in told and "d=3" in told


def test_a_parameter_that_the_file_does_not_fix_is_asked_for(check):
    assert "`q`" in check("0 0\n1 2\n", "shannon").message


def test_symbols_past_nine(read):
    assert read("0 10\n3 02\n", "shannon(q=11)") == [[0, 10], [3, 2]]
    assert read("a0\n32\n", "shannon(q=11)") == [[10, 0], [3, 2]]
    assert read("10\n2\n", "shannon(q=13, d=1)") == [[10], [2]]


def test_several_words_on_a_line_need_their_length(check):
    assert check("001 010\n100 112\n", "capset").code == "ambiguous-layout"


def test_a_member_picks_the_key(check):
    assert check('{"a": [[0]], "b": [[0], [1]]}', "capset", member="b").objective == 2
    assert check('{"a": [[0]]}', "capset", member="c").code == "no-member"
    assert check("0 1\n", "capset", member="c").code == "no-member"


def test_a_file_may_state_its_problem(check):
    assert check('{"problem": "capset(d=1)", "answer": ["0", "1"]}', None).objective == 2
    assert check('{"family": "capset", "params": {"d": 1}, "answer": ["0"]}', None).objective == 1
    assert check("0\n1\n", None).code == "no-problem"


def test_certificates_and_compact_answers_are_told_from_data(check):
    assert check("\ufeffproblem capset(d=2)\r\nanswer {0, 1}^2\r\n", None).objective == 4
    assert check("S = {0, 1} answer S * S", "capset(d=2)").objective == 4
    assert check('{"product": [["0", "1"], ["0", "2"]]}', "capset(d=2)").objective == 4


@pytest.mark.parametrize("content", ["0,5;0.25\n1;0\n0;1\n", "0,5 0,25\n1 0\n0 1\n"])
def test_decimal_commas_among_other_marks_are_refused(check, content):
    verdict = check(content, "heilbronn")
    assert verdict.status == "malformed" and "line 1" in verdict.message


@pytest.mark.parametrize(
    "content",
    [
        "0.1 0\n1 0\n1 1/3\n",
        "y,x\n0,0.1\n0,1\n1/3,1\n",
        '[{"x": 0.1, "y": 0}, {"y": 0, "x": 1}, {"x": "1", "y": "1/3"}]',
    ],
)
def test_decimals_are_read_as_written(check, content):
    verdict = check(content, "heilbronn_shape(T=[(0, 0), (1, 0), (1, 1/2)])")
    assert verdict.objective == Fraction(3, 5)


def test_a_complete_problem_gains_no_option(check):
    verdict = check("0.1 0\n1 0\n1 1\n", "heilbronn(n=3)")
    assert verdict.status == "malformed" and "real=True" in verdict.hint
