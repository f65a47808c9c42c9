"""Model-written replies get the objective of their whole final answer, or are refused."""

import pytest

import certlang

SIDON, SCHUR, CAP, NET = "sidon(n=30)", "schur(k=2)", "capset(d=3)", "sortnet(n=4)"
DRAFT = "Draft: \\boxed{1,2,3}. That fails.\n\n"
BOX = r"\boxed{1,2,5,11}"

FOUR = {
    SIDON: [
        DRAFT + "Final answer: S = {1, 2, 5, 11}",
        DRAFT + r"Final answer: $S = \{1, 2, 5, 11\}$",
        DRAFT + "Final answer: 1, 2, 5 and 11.",
        DRAFT + "Final answer: 1, 2, 5, 11 (size 4)",
        DRAFT + "<answer>S = [1,2,5,11]</answer>",
        "Final answer: {1, 2, 5, 11}, since {1, 2, 5, 11, 12} fails.",
        '{"answer": [1,2,3]}\nNo.\n```json\n{"final_answer": [1,2,5,11]}\n```',
        BOX + "<|endoftext|>Human: Another?\nAssistant: \\boxed{1,2}",
        BOX + "<|im_end|>\n<|im_start|>user\nMore<|im_end|>\n<|im_start|>assistant\n\\boxed{1,2}",
        BOX + "\n\nHuman: Another?\n\nAssistant: \\boxed{1,2}",
        "Thinking...\nTry \\boxed{1,2,3}.\n...done thinking.\n\nUse {1, 2, 5, 11}.",
        "<|im_start|>user\nLike \\boxed{1}<|im_end|>\n<|im_start|>assistant\n" + BOX + "<|im_end|>",
        "<tool_call>f()</tool_call><|im_end|>\n<|im_start|>user\n[1, 2]<|im_end|>\n"
        "<|im_start|>assistant\n" + BOX,
        "<|im_start|>think\n\\boxed{1,2}<|im_end|>\n<|im_start|>answer\n" + BOX,
        "<|endoftext|>" + BOX + "<|endoftext|><|endoftext|>",
        DRAFT + "**Final Answer:** The set {1, 2, 5, 11} is a Sidon set.",
        DRAFT
        + "### Final Answer\n\nThe largest set that I found is **{1, 2, 5, 11}**, with 4 elements.",
        DRAFT + "**Final Answer**\n\n\\[\nS = \\{1, 2, 5, 11\\}\n\\]",
        DRAFT + "The final answer is \\( \\{1, 2, 5, 11\\} \\).",
        DRAFT + "**Answer:** `[1, 2, 5, 11]`",
        DRAFT + "Final answer: 1 2 5 11",
        DRAFT + "Final answer: {1, 2, 5, 11}. All the sums differ, such as 3, 6, 12.",
        DRAFT + "Final answer: 4, which is attained by {1, 2, 5, 11}.",
        DRAFT + "Corrected set: {1, 2, 5, 11}",
        DRAFT + "Final answer:\n```\n1, 2, 5, 11\n```",
        "Final Answer: The final answer is $" + BOX + "$. I hope it is correct.",
        BOX + "\n\nI am confident that the final answer is correct.",
        BOX + "\n\nFinal answer: see the box above.",
        BOX + "\n\n**Final Answer:** 4",
        BOX + "\n\n**Final Answer:** the maximum size is 4.",
        BOX + '\n```python\nprint("Final answer:", sorted(S))\n```',
        "$$" + BOX + "$$\n\n- 1 + 2 = 3\n- 1 + 5 = 6",
        "- Size: 4\n- Set: $" + BOX + "$",
        "**" + BOX + "** (4 elements)",
        BOX + " - 4 elements in all.",
        BOX + ", and 4 is the best that I found.",
        "| n | set |\n|---|---|\n| 30 | $" + BOX + "$ |",
        "\\[ \\boxed{\\{1, 2, 5, 11\\}} \\]\n\\[ " + BOX + " \\]",
        "The set is \\boxed{\\{1,2,5,11\\}} and its size is \\boxed{4}.",
        BOX + "\n\nSo \\boxed{\\text{size} = 4}.",
        "Final answer: [1, 2, 5, 11]\nDifferences: [1, 3, 4, 6, 9, 10]",
        "Draft: [1, 2, 3]\nFinal answer: [1, 2, 5, 11]",
        "Attempt 1: [1, 2, 3]\nAttempt 2: [1, 2, 5, 11]",
        "I tried {1, 2, 3}, which fails. Use {1, 2, 5, 11}.",
        "Here is a Sidon set in {1, ..., 30}:\n\n[1, 2, 5, 11]\n\nIt has 4 elements.",
        '{"reasoning": "1, 2, 3 fails", "solution": [1, 2, 5, 11]}',
        '{"answer": [1, 2, 3]}\n{"answer": [1, 2, 5, 11]}',
        r"\boxed{S = 1, 2, \\ 5, 11}",
        r"\boxed{a_1 = 1,\ a_2 = 2,\ a_3 = 5,\ a_4 = 11}",
        "<answer>\n{1, 2, 5, 11}\n</answer>",
        "I will put it in <answer> tags.\n\n[1, 2, 5, 11]",
    ],
    SCHUR: [
        "Final answer: A = {1, 4}, B = {2, 3}",
        r"\boxed{\text{Red}: 1, 4;\ \text{Blue}: 2, 3}",
        "Final answer:\n- {1, 4}\n- {2, 3}",
    ],
    CAP: [
        "Final answer:\n- [0,0,0]\n- [0,0,1]\n- [0,1,0]\n- [0,1,1]",
        "Final answer:\n(0,0,0), (0,0,1),\n(0,1,0) and (0,1,1).",
    ],
}
REFUSED = {
    SIDON: [
        r"\boxed{\text{Size: } 4, \text{ Set: } 1,2,13,30}",
        r"\boxed{k=4,\ S=1,2,13,30}",
        r"\boxed{1, 2, 13, 30 \quad (4)}",
        r"\boxed{1, 2, 13, 7 (4)}",
        r"\boxed{1, 2, 13, 30 \qquad 4}",
        r"\boxed{4; 1, 2, 13, 30}",
        r"\boxed{|S| = 4, 1, 2, 13, 30}",
        r"\boxed{S = 1,2,5,11;\ \text{size} = 4}",
        r"\boxed{S = 1,2,13,30,\ k = 4}",
        r"\boxed{k = 4,\ S = \{1,2,13,30\}}",
        r"\boxed{|S| = 6}",
        r"\boxed{k = 6}",
        "The set is 1, 2, 5, 11, 13, 18.\n\n**Final Answer**\n\\boxed{6}",
        "The set is 1, 2, 5, 11. The answer is 4.",
        "The set is 1, 2, 5, 11.\n<answer>4</answer>",
        "Final answer:\n- 1\n- 2\n- 5\n- 11",
        "- 1\n- 2\n- 5\n- 11",
        r"\boxed{\{1,2,3\}} \cup \boxed{\{11,13\}}",
        r"$\boxed{\{1,2,5\}} \cup \{3\}$",
        r"$A \cup \boxed{\{1,2,5\}}$",
        r"\boxed{1,2,5}, 3",
        "Final answer: [1, 2, 5] \u222a [3]",
        "Final answer: [1, 2, 5] plus 3",
        "Final answer: {1, 2, 5} together with 3.",
        "Final answer: [1, 2, 5] + list(range(7, 9))",
        "Final answer: the set {1, 2, 5}, to which we add 3.",
        "Final answer: the complement of [1, 2, 5]",
        "Final answer: [1, 2, 5] or [1, 2, 3]",
        "\\boxed{1,2,5,}\n\\boxed{11,13}",
        "Odd: [1, 5, 11]\nEven: [2, 4]",
        "Set: [1, 2, 3]\nSums: [3, 4, 6]",
        "{1, 2, 5, 11} works. Note that {1, 2} is inside it.",
        BOX + "\n\nFinal answer: the powers of two below 30.",
        BOX + "\n\nFinal answer: I could not find one.",
        BOX + "\n\nFinal answer: {2^k : k = 0, 1, 2}",
        BOX + "\n\nFinal answer:",
        BOX + "\n\n<answer>one, two and five</answer>",
        BOX + "\nWait, that is wrong. I would go with 1, 2, 4 here, as it is safe to do so.",
        "Thinking...\nTry " + BOX + ", or else",
        "<think>" + BOX + "<|endoftext|></think>" + BOX,
    ],
    SCHUR: [
        "Final answer:\nRed: {1, 2}\nBlue: {3, 4}",
        "Red: [1, 4]\nBlue: [2, 3]",
        "**Red:**\n[1, 4]\n\n**Blue:**\n[2, 3]",
        "- **Colour 1**: {1, 4}\n- **Colour 2**: {2, 3}",
        "Final answer:\nRed: {1, 4}\nBlue: 2, 3",
        "The red class is {1, 4} and the blue class is {2, 3}.",
        "Red: \\boxed{1, 4}\nBlue: \\boxed{2, 3}",
        r"The red class is \boxed{1, 4} and the blue class is \boxed{2, 3}.",
        "| colour | members |\n|---|---|\n| 1 | [1, 4] |\n| 2 | [2, 3] |",
    ],
    CAP: [
        "- [0,0,0]\n- [0,0,1]\n- [0,1,0]\n- [0,1,1]",
        "1. [0,0,0]\n2. [0,0,1]\n3. [0,1,0]",
        "The points:\n[0,0,0]\n[0,0,1]\n\n[0,1,0]\n[0,1,1]",
        "Final answer:\n(0,0,0)\n(0,0,1)\n\n(0,1,0)\n(0,1,1)",
        "Final answer:\n000\n001\n\n010\n011",
        "Final answer: [[0,0,1], [0,1,1]] and all their cyclic shifts",
        r"\boxed{(0,0,0), (0,0,1), \text{size} = 2}",
    ],
    NET: ["Layer 1: [[0,1],[2,3]]\nLayer 2: [[0,2],[1,3]]\nLayer 3: [[1,2]]"],
    "autocorr1": [r"\boxed{1,5; 1; 2}", r"\boxed{1,5; 2,5}", r"\boxed{0,5, 1,5, 2}"],
}


def cases(table):
    return [(problem, reply) for problem, replies in table.items() for reply in replies]


@pytest.mark.parametrize(("problem", "reply"), cases(FOUR))
def test_the_whole_final_answer_is_read(problem, reply):
    verdict = certlang.grade(reply, problem, isolated=False)
    assert (verdict.status, verdict.objective) == ("valid", 4), verdict


@pytest.mark.parametrize(("problem", "reply"), cases(REFUSED))
def test_a_part_a_size_or_a_draft_is_never_judged(problem, reply):
    verdict = certlang.grade(reply, problem, isolated=False)
    assert verdict.status == "malformed" and verdict.problem, verdict


def test_the_style_that_was_asked_for_does_not_bring_back_a_draft():
    reply = DRAFT + "Final answer: [1, 2, 5, 11]"
    assert certlang.grade(reply, SIDON, style="boxed", isolated=False).objective == 4
