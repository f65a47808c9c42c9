import json
from fractions import Fraction

import pytest

import certlang
from certlang.families import make_problem
from certlang.models.grading import feedback

CAP = "capset(d=2)"
GOOD = "problem capset(d=2)\nS = {0, 1}\nanswer S^2"
BAD = "problem capset(d=2)\nanswer {0, 1, 2}^2"
WORDS = '["00", "01", "10", "11"]'
BOX = r"\boxed{00, 01, 10, 11}"

FOUR = [
    GOOD,
    "answer {0, 1}^2",
    "problem capset(d=2) S={0,1} answer S^2 expect 4",
    "S = {0, 1}; answer S^2",
    f"\ufeff{GOOD}".replace("\n", "\r\n"),
    f"Here it is.\n```cert\n{GOOD}\n```\nIt has four points, as [1] says.",
    f"```\n{GOOD}\n```",
    f"```python\n{GOOD}\n```\nHere `answer S` is a product.",
    f"~~~certlang\n{GOOD}\n~~~",
    f"```{GOOD}```",
    f'```cert title="cap.cert"\n{GOOD}\n```',
    "Here:\n> ```cert\n> S = {0, 1}\n>\n> answer S^2\n> ```\nDone.",
    "1. First\n   ```cert\n   answer {0, 1}^2\n   ```",
    f"```cert\n{GOOD}",
    f"A stray ``` fence.\n```cert\n{GOOD}\n```",
    f"```cert\n{GOOD}\n```\nTo run it:\n```sh\ncertlang check a.cert\n```",
    f"```cert\n{GOOD}  # not \\boxed{{0}}\n```",
    f"{GOOD}  # not \\boxed{{0}}",
    f"We use a product.\n\n{GOOD}\n\nThis is a cap, and the\nanswer is optimal.",
    f"Let me think.\n{GOOD}\nexpect 4\nDone.",
    "Take a product.\n\nd = 2 is small.\n\nS = {0,\n  1}\n\nT = S\nanswer S *\nT\n- It is a cap.",
    "So: `answer {0, 1}^2` will do.",
    f"```cert\n{BAD}\n```\nNo, rather:\n```cert\n{GOOD}\n```",
    f"{BAD}\nThat has a line.\n{GOOD}",
    f"```cert\n{BAD}\n```\nIn the end ${BOX}$.",
    f"\\boxed{{00}} or better\n```json\n{WORDS}\n```",
    f"<think>```\n{BAD}</think>{BOX}",
    WORDS,
    f'{{"answer": {WORDS}}}',
    f'With x in [0, 3) we get {{"reason": "a }} b", "answer": {WORDS}}}, see [2].',
    f"The answer is {WORDS}.",
    f"```json{WORDS}```",
    '{"answer": {"product": [["0", "1"], ["0", "1"]]}}',
    "[(0, 0), (0, 1), (1, 0), (1, 1)]",
    "```\n00\n01\n10\n11\n```",
    BOX,
    r"\boxed {\{(0,0), (0,1), (1,0), (1,1)\}}",
    r"\fbox{00 01 10 11}",
    rf"\boxed{{00, and then {BOX}",
    f"```latex\n{BOX}\n```",
    [{"role": "assistant", "content": GOOD}, {"role": "user", "content": BAD}],
    [{"role": "tool", "name": "python", "content": BOX}, {"content": "See the output, [1]."}],
    [{"role": "assistant", "content": [{"type": "text", "text": GOOD}]}],
    [
        {"content": r"\boxed{00}"},
        {"role": "user", "content": "More?"},
        {"content": "00, 01, 10, 11"},
    ],
    [{"content": r"\boxed{00}"}, {"content": f"Sorry, take {WORDS} instead."}],
    f"```cert\n{GOOD}\n```\nIts size is $\\boxed{{4}}$.",
    f"```cert\n{GOOD}\n```\nThat settles the\nproblem statement\nin full.",
    f"{BOX}, inside \\boxed{{}} as asked.",
    f"{BOX}\nSo the answer is 4.",
    f"{BOX}\n\nThe sums are:\n[[0, 1], [0, 2]]",
    f"{BOX}\nCheck:\n```\n[[0, 1], [0, 2]]\n```",
    f'{BOX}\n```json\n{{"valid": true}}\n```',
    f"{BOX}\n```python\nanswer = []\nfor x in answer:\n    print(x)\n```",
    f"Take {WORDS} as the cap.\n\n[1] Edel, Extensions of generalized product caps.",
    f"\\boxed{{00}} is small.\n\n**Final answer:** {WORDS}\n\nI hope that this is of help.",
    "\\boxed{00} is small.\n\n**Final answer:** {(0, 0), (0, 1),\n(1, 0), (1, 1)}\nThat is all.",
    f"\\boxed{{00}}. Actually:\n{WORDS}",
    "<think>\\boxed{00}</think><answer>00, 01, 10, 11</answer>",
    f"<think>{BOX}</think>",
    f"{BOX}\nThis is better than [[0, 0]].",
    f"{BOX}\nActually the sums are [[0, 1], [0, 2]].",
    f"\\boxed{{00}}\nWait, that is small. Here is more:\n{WORDS}",
    "**Final Answer**\n\\[\n\\{00, 01,\n\n10, 11\\}\n\\]",
    "The points:\n[0, 0],\n[0, 1]\n[1, 0], [1, 1]",
]


@pytest.mark.parametrize("reply", FOUR)
def test_the_final_answer_is_found(reply):
    verdict = certlang.grade(reply, CAP)
    assert (verdict.status, verdict.objective) == ("valid", 4), verdict


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        ("", "empty-reply"),
        (None, "empty-reply"),
        (17, "bad-reply"),
        ({"choices": []}, "bad-reply"),
        ("There is no such set.", "no-final-answer"),
        ("Answer: 00, 01, ...", "unclear"),
        ("Answer:\n1. 00\n2. 01", "no-final-answer"),
        ("Answer: 00, 01,\nAnd then 02", "no-final-answer"),
        ('The answer is ["00"] + ["01"].', "unreadable"),
        ("The coordinates lie in [0, 2], and see [1].", "no-final-answer"),
        (f"<think>{BOX}</think>I found none.", "no-final-answer"),
        (
            [{"role": "tool", "name": "python", "content": WORDS}, {"content": "No."}],
            "no-final-answer",
        ),
        (f"```cert\n{GOOD}\n```\nBetter:\n```cert\n{BAD}\n```", "line"),
        (f"{BOX}, no: \\boxed{{00, 01, 02}}", "line"),
        (f"{BOX}, no: \\boxed{{00, 01, ", "cut-off"),
        (f'{BOX}, no: {{"answer": ["00", "0', "cut-off"),
        (f"{BOX}\n```cert\nproblem capset(d=2)\nS = {{0, ", "syntax"),
        (f"{BOX}\nproblem capset(d=2)\nS = {{0, ", "syntax"),
        (f'{BOX}\n```json\n{{"answer": ["00", ...]}}\n```', "bad-json"),
        (r"\boxed{00, 01, \ldots}", "unclear"),
        (r"\boxed{}", "empty-answer"),
        ('{"answer": null}', "no-answer"),
        ('{"answer": [[NaN, 0]]}', "not-finite"),
        ("problem capset(d=1)\nanswer {0, 1}", "wrong-problem"),
    ],
)
def test_only_the_last_answer_counts(reply, code):
    verdict = certlang.grade(reply, CAP)
    assert verdict.code == code and verdict.message and verdict.problem == CAP


def test_the_style_that_was_asked_for_goes_first():
    reply = f"```cert\n{GOOD}\n```\nIts size is \\boxed{{4}}."
    assert certlang.grade(reply, CAP, style="certificate").objective == 4
    assert certlang.grade(GOOD, CAP, style="json").code == "no-final-answer"
    assert certlang.grade(GOOD, CAP, style="prose").code == "bad-style"


@pytest.mark.parametrize(
    ("problem", "reply", "objective"),
    [
        ("schur(k=2)", r"\boxed{\{1, 4\}, \{2, 3\}}", 4),
        ("schur(k=2)", r"\boxed{R, B, B, R}", 4),
        ("labs(N=3)", r"\boxed{++-}", Fraction(9, 2)),
        ("labs(N=3)", r"\boxed{+1, 1, -1}", Fraction(9, 2)),
        ("lineq(a=1, b=1, n=5)", "1, 2, 4, 5", 4),
        ("degdiam(d=2, k=1)", r"\boxed{\{a,b\}, \{b,c\}, \{c,a\}}", 3),
        ("covering(v=7, k=3, t=2)", r"\boxed{123, 145, 167, 246, 257, 347, 356}", 7),
        ("schur(k=2)", r"\boxed{\text{Red}: \{1, 4\},\ \text{Blue}: \{2, 3\}}", 4),
        ("mols(n=2)", r"\boxed{\begin{pmatrix}0&1\\1&0\end{pmatrix}}", 1),
        ("matmul(n=1, m=1, p=1)", r"\boxed{([1], [1], [1])}", 1),
        ("covering(v=3, k=2, t=2)", r"\boxed{(1,2),(2,3),(1,3)}", 3),
        ("kissing(d=2)", r"\boxed{(1, 0), (\frac12, \frac{\sqrt3}{2})}", 2),
        ("kissing(d=2)", '[[1, 0], ["1/2", "sqrt(3)/2"]]', 2),
        ("heilbronn(n=3, real=True)", "[[0, 0], [0.1, 0], [0, 1]]", Fraction(1, 20)),
        ("sidon(n=7)", r"\boxed{\{1, 2, 5, 7\}}", 4),
        ("a3-capset-0", "answer {0, 1}^10", 1024),
    ],
)
def test_each_kind_of_family_reads_its_answers(problem, reply, objective):
    verdict = certlang.grade(reply, problem)
    assert verdict.objective == objective, verdict


@pytest.mark.parametrize("text", ["RBBR", "0110", r"\text{impossible}", "1=R, 2=B, 4=R, 3=B"])
def test_a_colouring_is_not_guessed_at(text):
    assert certlang.grade(rf"\boxed{{{text}}}", "schur(k=2)").code == "unclear"


@pytest.mark.parametrize(
    "reply",
    [
        "The answer is 1 " * 10**5,
        "[1], " * 10**5 + "x",
        r"\boxed{(10^{7})!}",
        r"\boxed{9^{9^{9}}}",
        "f(x) = f(x)\nanswer f(1)",
        "answer {x for x in 1..10^15 if x < 0}",
        "\\boxed{" + "(" * 10**5 + "}",
        "\\boxed{" + "{" * 10**4 + "1" + "}" * (10**4 + 1),
        "\\boxed{" * 10**5,
        "[" * 10**5 + "]" * 10**5,
        '{"a": ' * 10**5,
        "```\n" * 10**5,
        "answer x\n" * 10**5,
        "x" * (1 << 25) + "x",
    ],
    ids=lambda reply: reply[:20],
)
def test_a_huge_or_hanging_reply_ends_within_the_budget(reply):
    verdict = certlang.grade(reply, "lineq(a=1, b=1, n=5)", budget=0.2)
    assert verdict.status in ("malformed", "undecided") and verdict.code != "clock"


def test_feedback_names_the_place_and_no_record():
    text = feedback(certlang.grade("answer {0, 1}^10 | Tt", "a3-capset-0"))
    assert "answer {0, 1}^10 | Tt" in text and "^^" in text
    assert feedback(certlang.grade("answer {0, 1}^10", "a3-capset-0")).endswith("objective 1024")
    assert "--" not in feedback(certlang.grade("answer 9^9^9", CAP)).replace("-->", "")


def as_latex(value):
    if isinstance(value, list):
        return rf"\left({', '.join(map(as_latex, value))}\right)"
    return str(value)


def test_mathconstructs_cases_are_judged_alike_in_a_box_and_as_json(shared):
    for line in (shared / "olympiad/cases.jsonl").read_text().splitlines()[::3]:
        if len(line) < 4000:
            case = json.loads(line)
            problem = make_problem(case["problem"], case["params"])
            for reply in (rf"\boxed{{{as_latex(case['answer'])}}}", line):
                assert certlang.grade(reply, problem, isolated=False).valid == case["stated"], reply
