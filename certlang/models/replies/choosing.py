"""Which of the answers in a reply is the one to judge."""

from __future__ import annotations

import re
from typing import Any

from certlang.models.replies.locate import STYLES, Found, Rank, answers_in
from certlang.models.replies.messages import newest_first
from certlang.models.replies.shapes import LonePart, Shape, shape_of
from certlang.problems.family import Family
from certlang.runtime.errors import Malformed
from certlang.values.text import cut, show

MOST_CHARACTERS = 1 << 25
_HOW_TO_END = {
    None: "a certificate in a ```cert block, with JSON, or with \\boxed{...}",
    "certificate": "a certificate in a ```cert block",
    "json": 'a JSON object such as {"answer": ...}',
    "boxed": "the answer inside \\boxed{...}",
}
_ONE_BOX = "put the whole answer in one box, and nothing else"
_NAMES_A_SIZE = re.compile(
    r"(?:\b(?:size|cardinality|maximum|minimum|objective|(?:total|largest) number|number of)\b"
    r"|\|\w\|)(?:(?!\b(?:by|with|set|subset|construction|example)\b)[^.:\n])*+[:\s$*\\\[(]*+\Z",
    re.IGNORECASE,
)
# What stands between the boxes of one list: punctuation, "and", bullets, and labels such as a_2 =.
_JOINS = re.compile(
    r"(?:[\s$,;&*+-]|\\(?:q?quad|[,;: \\()\[\]]|text\{[\s,]*+(?:and)?\s*+\})|\band\b"
    r"|[0-9]{1,4}[.)] |[A-Za-z]++[ _]?\{?[0-9]++\}?\s*+[=:]|[A-Za-z]\s*+=)*+"
)
_IS_JOINED = re.compile(r",|\band\b|[0-9][.)] |[0-9]\}?\s*+[=:]|^\s*+[-*] ", re.MULTILINE)
_BRACKETED = re.compile(r"\s*+(?:\w\s*+=\s*+)?(?:\\left\s*+)?\\?[{(\[]")
_LONGEST_JOIN = 80


def last_answer(reply: Any, style: str | None, problem: Family) -> Found:
    if style is not None and style not in STYLES:
        raise Malformed("bad-style", f"the style is one of {', '.join(STYLES)}, not {show(style)}")
    styles = STYLES if style in (None, "certificate") else STYLES[1:]
    mentioned, is_empty = None, True
    for text, is_code_output in newest_first(reply):
        if len(text) > MOST_CHARACTERS:
            raise Malformed("too-long", f"the reply has over {MOST_CHARACTERS:,} characters")
        is_empty &= not text or text.isspace()
        found = _choose(*answers_in(text, styles), style, problem)
        if found is not None and found.rank >= (Rank.MARKED if is_code_output else Rank.SET_OFF):
            return found
        mentioned = mentioned or (None if is_code_output else found)
    if mentioned is not None:
        return mentioned
    if is_empty:
        raise Malformed("empty-reply", f"the reply is empty; it must end with {_HOW_TO_END[style]}")
    raise Malformed("no-final-answer", f"the reply has no answer; end it with {_HOW_TO_END[style]}")


def _choose(text: str, answers: list[Found], style: str | None, problem: Family) -> Found | None:
    """The last of the plainest answers, unless that is a box which holds only a part or a size."""
    answers = sorted(answers, key=lambda it: (it.rank, it.style == style, it.stop))
    last = answers[-1] if answers else None
    if last is None or last.style != "boxed" or last.is_cut_off:
        return last
    letters, start = _letters(last), _start(last)
    others = [each for each in answers if _letters(each) != letters]
    names_a_size = _NAMES_A_SIZE.search(text, max(start - 60, 0), start)
    if not others and not names_a_size:
        return last
    boxes = [each for each in others if each.box_start is not None and each.rank == Rank.MARKED]
    shape = shape_of(problem)
    part = _lone_part(last, shape)
    is_number = part == "number"
    may_be_a_size = is_number and boxes and _BRACKETED.match(boxes[-1].text)
    if boxes and not may_be_a_size and _are_one_list(text, boxes[-1], last):
        raise Malformed("several-boxes", "the answer is spread over several boxes", _ONE_BOX)
    if part is None:
        return last
    if is_number:  # models often follow an answer with its objective
        for other in reversed(others):
            if other.rank > Rank.MENTIONED and _lone_part(other, shape) is None:
                return other
    if boxes and _lone_part(boxes[-1], shape) is not None:
        raise Malformed("several-boxes", "the answer is spread over several boxes", _ONE_BOX)
    if is_number and (names_a_size or any(_lone_part(each, shape) is None for each in others)):
        message = f"`{cut(last.text.strip(), 30)}` may be the answer's size, or its only member"
        raise Malformed("unclear", message, _ONE_BOX)
    return last


def _start(found: Found) -> int:
    return max(found.stop - len(found.text), 0) if found.box_start is None else found.box_start


def _letters(found: Found) -> str:
    return "".join(found.text.split())


def _are_one_list(text: str, first: Found, second: Found) -> bool:
    if second.box_start is None or second.box_start < first.stop:
        return False
    gap = text[first.stop : second.box_start]
    return len(gap) <= _LONGEST_JOIN and bool(_JOINS.fullmatch(gap) and _IS_JOINED.search(gap))


def _lone_part(found: Found, shape: Shape) -> LonePart | None:
    from certlang.models.replies.boxed import lone_part

    return lone_part(found.text, shape) if found.style == "boxed" else None
