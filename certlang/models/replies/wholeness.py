"""The tests that what was found in a reply is all of its answer, however it was found.

It must not be a size, an operand, one piece of several, or a draft that the reply takes back.
"""

from __future__ import annotations

import re

from certlang.models.replies.locate import ASIDE, Found, Rank
from certlang.models.replies.markup import NAMES_A_SIZE
from certlang.models.replies.shapes import LonePart, shape_of
from certlang.problems.family import Family
from certlang.runtime.errors import Malformed
from certlang.values.text import cut

HOLDS_A_LIST = re.compile(r"""[0-9]["')\]$]?,(?:\s|\\[,; ]|\$){0,4}+["'(\[]?-?[0-9]|[\[{]"?[0-9]""")
_ONE_BOX = "put the whole answer in one box, and nothing else"
_NEAR = 120  # how far to each side of an answer its neighbours are looked for
_ENTRY = re.compile(r"\\[A-Za-z]++|\w++\s*+=|([-+]|[^\W_]++)")
_LEADS_TO_A_SIZE = re.compile(
    r"(?:\b(?:size|cardinality|maximum|minimum|objective|(?:total|largest) number|number of)\b"
    r"|\|\w\|)(?:(?!\b(?:by|with|set|subset|construction|example)\b)[^.:\n])*+[:\s$*\\\[(]*+\Z",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"\s*+(?:\w\s*+=\s*+)?(?:\\left\s*+)?\\?[{(\[]")

_SPACE = r"(?:[ \t$`]|\*\*|\\(?:q?quad|left|right|[,;:! ()\[\]]))"
_OPERAND = r"(?:\\boxed|\\?[{(\[]|[0-9]|(?:list|range|set)\()"
_ON_SETS = r"(?:[\u222a∩\u2216\u00d7⊗⊕]|\\(?:(?:big|sq)?c[ua]p|o?times|oplus|setminus|backslash)\b)"
_ADDS = r"(?:union|plus|minus|without|except|(?:together|along) with|followed by|as well as)"
_OPERATOR_AFTER = re.compile(
    rf"(?:{_SPACE}|\n)*+{_ON_SETS}|{_SPACE}*+(?:\^"
    rf"|(?:[-+*|&/\\]|\\cdot|,? ?{_ADDS}(?: the \w++)?){_SPACE}*+{_OPERAND}(?![0-9]*+ [a-z|])"
    rf"|,? ?(?:\(|\\text\{{ ?)?(?:repeated|and so on|etc|for \w++ in"
    r"|and (?:all )?(?:its|their) (?:\w++ )?(?:shift|permutation|negati|rotation|reflection|image"
    r"|translat|multiple|complement|revers)\w*+)\b"
    rf"|,? ?(?:\.\.\.|…|\\[lc]?dots)|(?:,|,? ?and){_SPACE}*+[0-9]++(?! ?[\w-]))"
)
_OPERATOR_BEFORE = re.compile(
    rf"{_ON_SETS}(?:{_SPACE}|\n)*+\Z"
    rf"|(?:(?:[0-9\]}})]|\b[A-Z]){_SPACE}*+(?:[+*&]|\\cdot|,? ?{_ADDS})|[\]}}] ?[-|\\]"
    rf"|\b(?:complement|permutations|shifts|multiples) of){_SPACE}*+\Z"
)

# What stands between the pieces of one answer: punctuation, bullets, and at most one label.
_PUNCTUATION = (
    rf"(?:{_SPACE}|[\n,;&*+|•-]|\\\\|\\text\{{[\s,]*+(?:and)?\s*+\}}|and\b|[0-9]++[.)] )*+"
)
_LABEL = r"(?P<label>[A-Za-z\\#][\w \\{}()#]{0,30}+)\**+(?P<sign>[:=])\}?|[0-9]++ ?[:|]"
_GAP = rf"{_PUNCTUATION}(?:(?:{_LABEL}){_PUNCTUATION})?"
_ROW = r"-?[0-9]++(?:[, ] ?-?[0-9]++)*+"
_JOIN = re.compile(_GAP)
_PIECE_BEFORE = re.compile(
    rf"""(?P<piece>[0-9"'] ?(?:\\?[\]}})])++|(?:^|: ){_ROW},?$)(?:\s*+```)?{_GAP}\Z""", re.MULTILINE
)
_PIECE_AFTER = re.compile(
    rf"""{_GAP}(?:```\w*+\s*+)?(?:(?:\\?[{{(\[]\s*+)++["']?-?[0-9]++["']? ?[,\]\\}}](?! [A-Z])"""
    rf"|(?<=[\n ]){_ROW}\.?$)",
    re.MULTILINE,
)
_OWN_LABEL = re.compile(rf"(?:{_LABEL})(?:{_SPACE}|\n)*+\Z")
_STARTS_AFRESH = re.compile(
    r"\b(?:answer|final|no|not|but|or|so|thus|hence|therefore|actually|wait|better|best|instead"
    r"|rather|correct\w*+|revised|improved|fixed|again|attempt|try|fails?|wrong|result|solution"
    r"|output|construction|equivalently|sorted|simplified)\b|\A(?:the )?(?:set|list)\s*+\Z",
    re.IGNORECASE,
)
_SAME_SENTENCE = re.compile(rf"{_SPACE}*+(?:,? ?and|, while|;)\b[^.!?\n]*+")
_REST_OF_SENTENCE = re.compile(r"(?:[^.\n<]++|\.(?=[0-9]))*+")
_TAKES_BACK = re.compile(
    r"(?:[\W_]|\\[a-z]++|\b(?:wait|but|hmm|no|however|actually|oh)\b)*+"
    r"(?:(?:that|this|it|which)(?: set| one)?(?: fails|(?: is|'s) (?:wrong|invalid|incorrect|not "
    r"(?:valid|right|correct))| does(?: not|n't) work)|fails|does(?: not|n't) work|oops"
    r"|I made (?:a mistake|an error))",
    re.IGNORECASE,
)


def whole_answer(text: str, found: Found, answers: list[Found], problem: Family) -> Found:
    """`found`, or the answer whose size it is. Anything less than a whole answer is refused."""
    if found.is_cut_off:
        return found
    others = [each for each in answers if each.stop <= found.start or each.start >= found.stop]
    if others:
        own = entries(found.text)
        others = [each for each in others if entries(each.text) != own]
        others.sort(key=lambda it: (it.rank, it.stop))
    if found.style == "certificate":  # its grammar accounts for all of it
        return found
    boxes = [each for each in others if each.is_box and each.rank == Rank.MARKED]
    part = _lone_part(found, problem) if boxes or "," not in found.text else None
    may_be_a_size = part == "number" and boxes and _BRACKETED.match(boxes[-1].text)
    if boxes and found.is_box and not may_be_a_size and _are_joined(text, boxes[-1], found):
        raise _spread("boxes")
    if part == "number":  # models often follow an answer with its objective
        for other in reversed(others):
            if other.rank > Rank.MENTIONED and _lone_part(other, problem) is None:
                rest = [each for each in others if each.stop <= other.stop]
                stop = found.start if other.stop <= found.start else len(text)
                return whole_answer(text[:stop], other, rest, problem)
    if part is not None and boxes and _lone_part(boxes[-1], problem) is not None:
        raise _spread("boxes")
    if part == "number" and _may_be_a_size(text, found):
        message = f"`{cut(found.text.strip(), 30)}` may be the answer's size, or its only member"
        raise Malformed("unclear", message, _ONE_BOX)
    before = text[max(found.start - _NEAR, 0) : found.start]
    after = text[found.stop : found.stop + _NEAR]
    _refuse_operand(before, after)
    if not found.is_box and not found.text.lstrip().startswith('{"'):
        _refuse_piece(before, found, after)
        _refuse_rivals(text, found, others)
    if len(after) > 4 and _TAKES_BACK.match(after) and HOLDS_A_LIST.search(text, found.stop):
        raise Malformed("unclear", "the reply takes its answer back, and marks no other", _ONE_BOX)
    return found


def entries(text: str) -> list[str]:
    """What two spellings of one answer have in common."""
    return [entry for entry in _ENTRY.findall(text) if entry]


def _spread(pieces: str) -> Malformed:
    return Malformed(f"several-{pieces}", f"the answer is spread over several {pieces}", _ONE_BOX)


def _lone_part(found: Found, problem: Family) -> LonePart | None:
    if found.style != "boxed":
        return None
    from certlang.models.replies.boxed import lone_part

    return lone_part(found.text, shape_of(problem))


def _may_be_a_size(text: str, number: Found) -> bool:
    return bool(
        "=" in number.text
        or NAMES_A_SIZE.search(number.text)
        or _LEADS_TO_A_SIZE.search(text, max(number.start - 60, 0), number.start)
        or HOLDS_A_LIST.search(text, 0, number.start)
        or HOLDS_A_LIST.search(text, number.stop)
    )


def _refuse_operand(before: str, after: str) -> None:
    operator = _OPERATOR_AFTER.match(after) if len(after) > 2 else None
    # Only the end of the text before can hold an operator, and most often it ends in a word.
    if not before.endswith(("is $", "is ", ": ", ".\n\n")):
        operator = operator or _OPERATOR_BEFORE.search(before[-40:])
    if operator:
        message = f"the answer goes on beside its list, at `{operator[0].strip()}`"
        raise Malformed("unclear", message, "write every entry in full, in one box")


def _are_joined(text: str, first: Found, second: Found) -> bool:
    gap = text[first.stop : second.start]
    if not 0 <= second.start - first.stop <= _NEAR or _STARTS_AFRESH.search(gap):
        return False
    join = _JOIN.fullmatch(gap)
    return _continues(join) or bool(_SAME_SENTENCE.fullmatch(gap))


def _continues(join: re.Match[str] | None) -> bool:
    """Whether a gap leads to more of the same answer, and not to a new one."""
    return join is not None and not _STARTS_AFRESH.search(join["label"] or "")


def _refuse_piece(before: str, found: Found, after: str) -> None:
    """Only a box or a JSON object says where it ends. Any other list may be one line of several."""
    earlier = _PIECE_BEFORE.search(before)
    if earlier and _continues(earlier):
        own = entries(found.text)
        if entries(before[: earlier.end("piece")])[-len(own) :] != own:
            raise _spread("lists")
    later = _PIECE_AFTER.match(after)
    if later and _continues(later):
        label = _OWN_LABEL.search(before[-40:])
        if not later["label"] or (label and _continues(label) and label["sign"] == later["sign"]):
            raise _spread("lists")


def _refuse_rivals(text: str, found: Found, others: list[Found]) -> None:
    """A list in a sentence counts only if nothing near it could be the answer, or more of it."""
    if found.rank == Rank.SET_OFF:
        return
    rest = _REST_OF_SENTENCE.match(text, found.stop, found.stop + _NEAR)
    tail = ASIDE.split(rest[0])[0] if rest and not found.text.endswith(".") else ""
    if HOLDS_A_LIST.search(tail) or re.search(r"\b(?:and|add\w*+|with|or) \$?[0-9]", tail):
        raise _spread("lists")
    if found.rank == Rank.MARKED and not found.is_in_a_sentence:
        return
    for other in others:
        start, stop = min(other.stop, found.stop), max(other.start, found.start)
        if stop - start > _NEAR or other.text.isdigit() or "\n\n" in (gap := text[start:stop]):
            continue
        is_aside = other.start >= found.stop and ASIDE.search(gap)
        if not is_aside and not (other.stop <= found.start and _STARTS_AFRESH.search(gap)):
            raise _spread("lists")
