"""Separates what a model said from what it only thought, by the markers of the open models."""

from __future__ import annotations

import re

from certlang.runtime.errors import Malformed

_TAG = r"(?:[a-z]{1,12}[:_])?(?i:think|thinking|thought|reasoning|scratchpad)"
# The pattern that opens the reasoning, and the one that closes it.
_MARKERS = (
    (rf"<{_TAG}>", rf"</{_TAG}>"),  # DeepSeek, Qwen, GLM, Seed, EXAONE, and many more
    (r"\[THINK\]", r"\[/THINK\]"),  # Magistral
    ("◁think▷", "◁/think▷"),  # Kimi
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),  # OpenThoughts
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),  # Command
    (r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),  # Apertus
    (r"<\|im_start\|>think\b", r"<\|im_start\|>answer\b"),  # s1
    (r"<\|channel>thought\b", r"<channel\|>"),  # Gemma
    (r"Here(?: is|'s) my thought process:", r"Here(?: is|'s) my response:"),  # Granite
    ("Here are my reasoning steps:", r"\[BEGIN FINAL RESPONSE\]"),  # Apriel
    # gpt-oss, with its special tokens and as it is decoded without them
    (r"<\|channel\|>(?:analysis|commentary)\b", r"<\|channel\|>final[^\n]{0,40}?<\|message\|>"),
    (r"\Aanalysis(?=[A-Z])", "assistantfinal"),
)
_OPENS = "|".join(opening for opening, _ in _MARKERS)
_CLOSES = "|".join(closing for _, closing in _MARKERS)
_MARK = re.compile(f"(?=[<\\[◁Ha])(?:(?P<opens>{_OPENS})|{_CLOSES})")
_LEFT_OPEN = re.compile(rf"(?:{_OPENS})\s*+\Z")
_SPECIAL_TOKEN = re.compile(
    r"(?=[<\[])(?:<[|\uff5c](?!(?:begin|end)_of_box)[\w▁]{3,40}[|\uff5c]>|<turn\|>|\[e~\["
    r"|</?(?:s|eos|pad|end_of_turn|seed:eos)>|\[\|endofturn\|\]|\[END FINAL RESPONSE\])"
)
_ENDS_IN_ANSWER_TAGS = re.compile(r"<answer>(?:(?!<answer>).)*</answer>\s*+\Z", re.DOTALL)


def spoken(reply: str) -> str:
    """The last thing that was said outside the reasoning, without the model's special tokens.

    Reasoning that was closed stands in for it, if nothing else was said.
    """
    said, thought, place, is_thinking = "", "", 0, False
    for mark in _MARK.finditer(reply):
        if mark["opens"] and (is_thinking or _is_only_named(reply, mark)):
            continue
        if (part := _without_tokens(reply[place : mark.start()])).strip():
            # A chat template may open the reasoning, so whatever a mark closes was thought.
            said, thought = (part, thought) if mark["opens"] else (said, part)
        place, is_thinking = mark.end(), bool(mark["opens"])
    last = _without_tokens(reply[place:])
    if not is_thinking:
        return next((part for part in (last, said) if part.strip()), thought)
    if answer := _ENDS_IN_ANSWER_TAGS.match(last, max(last.rfind("<answer>"), 0)):
        return answer[0]
    raise Malformed("cut-off", "the reply ends inside its reasoning, and so gives no answer")


def opening_left_by(prompt: str) -> str:
    """The marker with which a prompt starts the model's reasoning, if it does."""
    found = _LEFT_OPEN.search(prompt, max(len(prompt) - 100, 0))
    return found[0] if found else ""


def _is_only_named(reply: str, mark: re.Match[str]) -> bool:
    """As in "no <think> tags are needed"."""
    before = reply[max(mark.start() - 2, 0) : mark.start()]
    is_in_a_sentence = before[:1].isalpha() and before.endswith(" ")
    return before.endswith("`") or (is_in_a_sentence and reply.startswith((*" ,.",), mark.end()))


def _without_tokens(text: str) -> str:
    return _SPECIAL_TOKEN.sub("\n", text)
