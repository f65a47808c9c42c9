"""Replies that can be taken for something which the model did not give as its answer."""

import json
from types import SimpleNamespace

import pytest

import certlang
from certlang.values.text import number_text

SIDON, CAP = "sidon(n=12)", "capset(d=2)"
DRAFT, FINAL = r"Try \boxed{2, 4, 6}.", r"Take \boxed{1, 2, 4, 8}."
REASONING = [
    ("<think>", "</think>"),
    ("<seed:think>", "</seed:think>"),
    ("<thought>\n", "\n</thought>\n"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("Here is my thought process:", "Here is my response:"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
]


def outcome(reply, problem=SIDON):
    verdict = certlang.grade(reply, problem, isolated=False)
    return verdict.objective if verdict.valid else verdict.code


@pytest.mark.parametrize(("opens", "closes"), REASONING)
def test_a_draft_in_the_reasoning_is_no_answer(opens, closes):
    assert outcome(f"{opens}{DRAFT}{closes}Use {{1, 2, 4, 8}}.") == 4
    assert outcome(f"{opens}{FINAL}{closes}I have no set.") == "no-final-answer"
    assert outcome(f"{FINAL}{closes}I have no set.") == "no-final-answer"
    assert outcome(f"{opens}{FINAL} But I should test 1 +") == "cut-off"


@pytest.mark.parametrize(
    "token",
    ["<|im_end|>", "<|eot_id|>", "</s>", "<end_of_turn>\n<eos>", "<\uff5cend▁of▁sentence\uff5c>"],
)
def test_an_end_token_is_no_part_of_the_answer(token):
    for reply in ("answer {1, 2, 4, 8}", "1, 2, 4, 8", "```cert\nanswer {1, 2, 4, 8}"):
        assert outcome(reply + token) == 4


@pytest.mark.parametrize(
    ("problem", "reply", "wanted"),
    [
        (SIDON, r"$\boxed{\{2, 4, 6\}}$ has the size $\boxed{3}$.", "unmet"),
        (SIDON, rf"{FINAL} So $\boxed{{|A| = 4}}$, that is, \boxed{{4}}.", 4),
        (SIDON, rf"{FINAL} It has \boxed{{4 \text{{ elements}}}}.", 4),
        (SIDON, "[1, 2, 4, 8]\n\nIts size is \\boxed{4}.", 4),
        (SIDON, r"Take $\{2, 4, 6\}$, and so \boxed{3}.", "unclear"),
        (SIDON, r"The maximum size is $\boxed{5}$.", "unclear"),
        (SIDON, r"\boxed{5}", 1),
        (SIDON, r"\boxed{\{1, 2, 4\}} and \boxed{{3}}", 3),
        (SIDON, r"\boxed{1, 2, 4} and \boxed{8}", "several-boxes"),
        (SIDON, "<answer>{1, 2, 4}</answer> Size: <answer>3</answer>", 3),
        (SIDON, rf"{FINAL} It is in the form \boxed{{a_1, a_2, \dots}} or \boxed{{<list>}}.", 4),
        ("sidon(n=3000)", r"\boxed{3,\quad 1,500}", "unclear"),
        ("sidon(n=3000)", r"\boxed{3, 1\text{,}500}", "unclear"),
        ("sidon(n=3000)", r"\boxed{1,\! 2,\! 500}", "unclear"),
        ("sidon(n=3000)", r"\boxed{3, 1 ,\!\,500}", 2),
        (SIDON, rf"{FINAL} No, only \boxed{{\{{5\}}}}", 1),
        (SIDON, r"$\boxed{1}$, $\boxed{2}$ and $\boxed{4}$", "several-boxes"),
        (SIDON, r"First \boxed{1}. The next one is \boxed{2}.", "several-boxes"),
        (SIDON, r"\boxed{1, 2, 3} \text{ and } \boxed{5, 10}", "several-boxes"),
        (SIDON, rf"{DRAFT} That fails. {FINAL} Again: \boxed{{1,2,4,8}}", 4),
        (CAP, r"One is \boxed{(0, 0)}. Another is \boxed{(0, 1)}.", "several-boxes"),
        (CAP, r"One is \boxed{00}. Another is \boxed{01}.", "several-boxes"),
        (CAP, r"\boxed{00, 01, 10, 11} has the size \boxed{4}", 4),
        ("labs(N=3)", r"\boxed{++-} has the merit \boxed{4.5}", 4.5),
        (SIDON, rf"{FINAL} I used \boxed{{your answer}} and \boxed{{\text{{<answer>}}}}.", 4),
        (SIDON, rf"{FINAL} Wrong: \boxed{{\text{{no solution}}}}", "not valid"),
        (SIDON, r"\boxed{[2, 9)}", "unclear"),
        (SIDON, r"\boxed{\left(2, 9\right]}", "unclear"),
        (SIDON, "\\boxed{12\u20139, 5}", "unclear"),
        (CAP, "[(0, 0), [0, 1)]", "unclear"),
        ("sidon(n=3000)", r"\boxed{3, 40, 2,\! 100}", 3),
        ("sidon(n=3000)", r"\boxed{3, 40, 2{,}\!100}", 3),
        ("kissing(d=2)", "Answer: (0, 1), (0, \u20131)", 2),
        (CAP, '{"answer": [[true, true], [0, 2]]}', "wrong-type"),
        (SIDON, "A subset of {1, 2, 4} would do.", "no-final-answer"),
        (SIDON, r"Take $\{1, 2\} \cup \{3, 4\}$.", "no-final-answer"),
        (SIDON, f"I need no <think> tags. {FINAL}", 4),
        (SIDON, f"{FINAL}<think>{DRAFT}</think>", 4),
        (SIDON, f"<think>{DRAFT}<answer>1, 2, 4, 8</answer>", 4),
    ],
)
def test_what_is_judged(problem, reply, wanted):
    if wanted in ("unmet", "not valid"):
        status = certlang.grade(reply, problem, isolated=False).status
        assert status == ("invalid" if wanted == "unmet" else "malformed")
    else:
        assert outcome(reply, problem) == wanted


BLOCKS = [{"type": "text", "text": FINAL}, {"type": "reasoning_text", "text": DRAFT}]


@pytest.mark.parametrize(
    "reply",
    [
        BLOCKS,
        [SimpleNamespace(**block) for block in BLOCKS],
        SimpleNamespace(role="assistant", content=FINAL, reasoning_content=DRAFT),
        [
            SimpleNamespace(role="assistant", content=BLOCKS),
            SimpleNamespace(role="user", content="1"),
        ],
        [SimpleNamespace(type="ai", content=FINAL), SimpleNamespace(type="human", content=DRAFT)],
        {"role": "model", "parts": [{"text": FINAL}, {"text": DRAFT, "thought": True}]},
        [{"role": "assistant", "content": FINAL}, {"channel": "analysis", "content": DRAFT}],
        [{"type": "reasoning", "summary": []}, {"role": "assistant", "content": BLOCKS[:1]}],
    ],
)
def test_message_objects_and_content_blocks(reply):
    assert certlang.grade(reply, SIDON).objective == outcome(reply) == 4


def test_the_faults_that_were_reported(shared):
    for case in map(json.loads, (shared / "faults/replies.jsonl").read_text().splitlines()):
        verdict = certlang.grade(case["reply"], case["problem"])
        assert verdict.status in case["status"], case["id"]
        assert not verdict.valid or number_text(verdict.objective) == case["objective"], case["id"]


@pytest.mark.parametrize(
    ("box", "problem", "status", "objective"),
    [
        ("(1,2),(2,3),(3,1')", "degdiam(d=2, k=3)", "valid", 4),
        ("('a','b'),('b','c')", "degdiam(d=2, k=3)", "valid", 3),
        (r"\begin{pmatrix}1&1'\\1'&1\end{pmatrix}", "mols(n=2)", "valid", 1),
        ("(0,00),(0,01),(1,10),(1,11),(0,1)", "degdiam(d=3, k=4)", "malformed", None),
        ("(1.1,1.10),(1.10,1.2)", "degdiam(d=3, k=4)", "malformed", None),
        (r"(a,\mathbf{a}),(\mathbf{a},b)", "degdiam(d=3, k=4)", "malformed", None),
        (r"(\mathbf{a},b),(\mathbf{a},c)", "degdiam(d=3, k=4)", "valid", 3),
        ("0-1,1-2", "degdiam(d=3, k=4)", "malformed", None),
        ("1,1,1 -1", "labs(N=3)", "malformed", None),
    ],
)
def test_labels_and_signs_in_a_box_are_not_computed(box, problem, status, objective):
    verdict = certlang.grade(rf"\boxed{{{box}}}", problem, isolated=False)
    assert (verdict.status, verdict.objective) == (status, objective)


@pytest.mark.parametrize(
    ("rest", "objective"),
    [
        ("  | {(0, 1)}", 3),
        ("| {\n(0, 1)\n}", 3),
        ("- {(0, 0)}", None),
        ("- It has two points.", 2),
        ("| size | proof |", 2),
        ("---", 2),
    ],
)
def test_a_blank_line_does_not_cut_an_expression(rest, objective):
    reply = f"Here it is.\n\nanswer {{(0, 0), (1, 0)}}\n\n{rest}\n\nDone."
    assert certlang.grade(reply, "capset(d=2)", isolated=False).objective == objective
