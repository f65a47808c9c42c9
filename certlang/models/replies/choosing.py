"""Which of the answers in a reply is the one to judge."""

from __future__ import annotations

import re
from typing import Any

from certlang.models.replies.locate import STYLES, Found, Rank, answers_in
from certlang.models.replies.messages import newest_first
from certlang.models.replies.wholeness import HOLDS_A_LIST, entries, whole_answer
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
# In quotes or after `#`, the words are part of a program.
_FINAL = re.compile(
    r"""(?=[Ff<A])(?:(?<!["'`])(?<![^#\n]# )(?<!\n# (?=f))"""
    r"(?i:final answer(?:[*_]*+ ?[:\n]|(?P<is> is\b)))"
    r"|(?<!`)<answer>(?! tag|\})|(?<![^\n*])Answer[*_]*+:)[\s:*_]*+"
)
_PASSAGE = re.compile(r"(?:[^\n<:]++|:\s*+|<(?!/answer>)|\n(?![ \t]*+\n))*+")
_POINTS_BACK = re.compile(
    r"\b(?:above|size|cardinality|maximum|minimum|objective|elements|certificate)\b|\|\w\|"
    r"|\A\W*+(?:\w ?= ?)?[0-9.]++(?: [a-z]++)?\W*+\Z"
)
_LONGEST_LEAD = 300


def last_answer(reply: Any, style: str | None, problem: Family) -> Found:
    if style is not None and style not in STYLES:
        raise Malformed("bad-style", f"the style is one of {', '.join(STYLES)}, not {show(style)}")
    styles = STYLES if style in (None, "certificate") else STYLES[1:]
    mentioned, is_empty = None, True
    for message, is_code_output in newest_first(reply):
        if len(message) > MOST_CHARACTERS:
            raise Malformed("too-long", f"the reply has over {MOST_CHARACTERS:,} characters")
        is_empty &= not message or message.isspace()
        text, answers = answers_in(message, styles)
        found = _best(answers, style)
        if not is_code_output:
            found = _as_announced(text, found, answers, style)
        if found is None:
            continue
        if found.rank >= (Rank.MARKED if is_code_output else Rank.SET_OFF):
            return whole_answer(text, found, answers, problem)
        mentioned = mentioned or (None if is_code_output else (text, found, answers))
    if mentioned is not None:
        return whole_answer(*mentioned, problem)
    if is_empty:
        raise Malformed("empty-reply", f"the reply is empty; it must end with {_HOW_TO_END[style]}")
    raise Malformed("no-final-answer", f"the reply has no answer; end it with {_HOW_TO_END[style]}")


def _best(answers: list[Found], style: str | None) -> Found | None:
    """The last of the plainest answers."""
    if len(answers) == 1:
        return answers[0]
    return max(
        reversed(answers), key=lambda it: (it.rank, it.style == style, it.stop), default=None
    )


def _as_announced(
    text: str, best: Found | None, answers: list[Found], style: str | None
) -> Found | None:
    """What stands before "Final answer:" is a draft, whether or not what follows can be read."""
    is_marked = best is not None and best.rank == Rank.MARKED
    if best is not None and is_marked and best.style == style == "certificate":
        return best
    cues = _FINAL.finditer(text, best.stop if best and is_marked else 0)
    if (cue := max(cues, key=re.Match.start, default=None)) is None:
        return best
    later = [each for each in answers if each.stop > cue.end()]
    if (found := _best(later, style)) is not None and found.rank == Rank.MARKED:
        return found
    said = _PASSAGE.match(text, cue.end(), cue.end() + _LONGEST_LEAD)
    passage = said[0] if said else ""
    if not HOLDS_A_LIST.search(passage):
        is_talk = cue["is"] and not re.search("[0-9]", passage)
        if is_talk or _POINTS_BACK.search(passage):
            return best
    elif best is not None and is_marked and entries(passage) == entries(best.text):
        return best
    lists = (each for each in later if not each.text.strip("$. ").isdigit())
    first = min(lists, key=lambda it: (it.start, -it.stop), default=None)
    is_near = first is not None and first.start <= cue.end() + len(passage)
    if first is not None and is_near and not HOLDS_A_LIST.search(text, cue.end(), first.start):
        return first._replace(rank=Rank.MARKED, is_in_a_sentence=first.rank == Rank.MENTIONED)
    message = f"cannot read the final answer `{cut(' '.join(passage.split()), 40)}`"
    raise Malformed("no-final-answer", f"{message}; end the reply with {_HOW_TO_END[style]}")
