"""Where the final answer of a reply stands, and what kind it is. Time is linear in the reply."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from certlang.models.replies.certificates import bare_certificates, is_certificate, is_whole
from certlang.models.replies.reasoning import spoken
from certlang.runtime.budget import charge

STYLES = ("certificate", "json", "boxed")
_WHAT = "looking for the answer"
_STEPS_PER_MARK = 700

_FENCE = re.compile(r"`{3,}+|^[ \t]*+~{3,}+", re.MULTILINE)
_LABEL = re.compile(
    r"""[ \t]*+([A-Za-z][\w+#.-]*+)(?:[ \t]++[\w./-]++(?:="[^"\n]*+"|=[\w./-]++)?)?[ \t]*+\r?\n"""
    r"|(json)\b",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r"(?:^>.*+\n?)++", re.MULTILINE)
_CERTIFICATE_LABELS = ("cert", "certlang", "certificate")
PYTHON_LABELS = ("python", "py", "python3")
_DATA_LABELS = ("", "text", "txt", "plaintext", "latex", "tex", "math")
_BOX = re.compile(r"\\(?:boxed|fbox|framebox)(?:\s*+\{|\s++([0-9]++))")
_IN_BOX = re.compile(r"(\\(?:boxed|fbox|framebox)\s*+\{)|\\.|[{}]", re.DOTALL)
_STRING = r'"(?:[^"\\\n]++|\\.)*+'
_JSON_START = re.compile(
    r'\{\s*+"[^"\n]{0,100}+"\s*+:|(?<![\w\\)\]}])\[(?=\s*+[-0-9"\[\]{(])(?![^\[\]()"\n]{0,40}+\))'
)
_IN_JSON = re.compile(
    rf'\[[-0-9,\s]*+\]|{_STRING}"?|(?P<opens>[\[{{])|(?P<closes>[\]}}])'
    r"|(?P<prose>\n\s*\n[ \t]*+[^\W\d]|```|\\boxed)"
)
_INLINE_CODE = re.compile(r"`((?:problem|answer)\b[^`\n]++)`")
_BARE_VALUE = re.compile(
    rf'(?:{_STRING}"|\\[A-Za-z]++|[-\u2212\u2013+*/^!.,;&\\$()\[\]{{}}0-9\s]++)++'
)
_LIST_ITEM = re.compile(r"^[ \t]*+(?:[0-9]++[.)] |[-*+] (?![-+ ]*+$))", re.MULTILINE)
_BULLET = re.compile(r"^[ \t]*+[-*•] (?=\$?\\?[\[({])", re.MULTILINE)
_NAME = r"[A-Za-z](?:_\{?[0-9]++\}?)? ?= ?"
_NAME_OR_AND = re.compile(rf"\b(?:{_NAME}|and(?= \$?[-0-9(\[{{\\]))")
# A remark on an answer, which adds nothing to it.
ASIDE = re.compile(
    r"[,;]? ?(?:[-\u2013\u2014] )?(?:\(?\b(?:since|because|which (?:is|has|gives)|whose"
    r"|(?:of |with |giving )?(?:a )?(?:size|cardinality|length))\b"
    r"|(?:\(|\bwith )\$?[0-9]++\$? [a-z]{4}|\(?\$?\|\w\| ?=)|\.[*$]*+\s++(?=[A-Z])"
)
ANSWER_KEY = re.compile(r'"((?i:(?:final[_ ]?)?(?:answer|solution)))"\s*+:')
_ANNOUNCED = re.compile(
    r"(?:\b[Aa](?:nswer|NSWER)(?: is|[*_]*+[:\n])|<answer>|<\|begin_of_box\|>)[\s:*_]*+"
    rf"(?=[-+0-9({{\\$]|{_NAME})"
    r"((?:,\s*+|[^\n<,]++|<(?![/|])|\n(?![ \t]*+\n|[A-Z][a-z]))++)"
)
_CUE = re.compile(rf"\banswer(?: is)?(?:[\s:*=_>$`]|\\[(\[])*+(?:{_NAME})?$", re.IGNORECASE)
_SECOND_THOUGHT = re.compile(
    r"\b(?:no[,:!]|(?:actually|wait|oops|sorry|wrong|fixed|correction|corrected|revised|improved"
    r"|(?:instead|rather|better)(?! than| of)|final (?:set|list|construction|solution))\b)"
    rf"(?:.*(?:\btake|\buse|\btry|:|\n))?[\s,:*$`]*+(?:{_NAME})?$",
    re.IGNORECASE,
)
_RUNS_ON = re.compile(r"[ \t]*+[,+]?[ \t]*+\n?[ \t]*+\[")
_SPACED_LIST = re.compile(r"[0-9]\s++[0-9]")
_PAIR = re.compile(r"\[[^\[\],]++,[^\[\],]++\]")
_PLACEHOLDER = re.compile(
    r"(?:<[a-z ]{3,30}+>|\b[a-z]_\w\b|[\W_]|\b(?:text|[lc]?dots|your|my|the|final|answer|solution"
    r"|result|goes|here)\b)*+",
    re.IGNORECASE,
)
_SET_IN_PROSE = re.compile(
    r"(?<![\w^_}\\])\\?\{[-\u2212\u20130-9\s()]++,[-\u2212\u20130-9,\s()]++\\?\}"
)
_SET_OPERATOR = r"(?:(?<!\*)\*(?!\*)|[-+|&^\u222a∩\u00d7]|\\(?:cup|cap|times|setminus))"
_IN_A_FORMULA = re.compile(
    rf"(?:\S ?{_SET_OPERATOR}|[}}\]],?|(?<!\\)[{{\[(]) ?\0|\0 ?(?:{_SET_OPERATOR}|,? ?\\?\{{)"
)
_GIVES_A_DOMAIN = re.compile(r"(?:\b(?:in|of|from|subset(?:eq)?|to)|[∈⊂⊆])[\s$]*+(?:\\\()?\Z")


class Rank(IntEnum):
    """How plainly a value is given as the answer. It counts only if none has a higher rank."""

    MENTIONED = 0  # in passing
    SET_OFF = 1  # on lines of its own
    MARKED = 2  # a box, a certificate, or called the answer


class Found(NamedTuple):
    style: str
    text: str
    stop: int
    rank: Rank = Rank.MARKED
    is_cut_off: bool = False
    start: int = 0
    is_box: bool = False
    is_in_a_sentence: bool = False  # although it is announced as the final answer

    def moved(self, offset: int) -> Found:
        return self._replace(start=self.start + offset, stop=self.stop + offset) if offset else self


class Fence(NamedTuple):
    label: str
    content: str
    start: int
    stop: int


def answers_in(reply: str, styles: tuple[str, ...] = STYLES) -> tuple[str, list[Found]]:
    """The part of a reply that counts, and the answers in it that have one of the styles."""
    charge(60 * len(reply), _WHAT)
    text = spoken(reply.removeprefix("\ufeff").replace("\r\n", "\n"))
    if "certificate" in styles and is_whole(text):
        return text, [Found("certificate", text, len(text))]
    text = _QUOTATION.sub(_unquoted, text)
    return text, [answer for answer in _answers(text) if answer.style in styles]


def _unquoted(quotation: re.Match[str]) -> str:
    """A code block inside a Markdown quotation is read without the margin."""
    text = quotation[0]
    return text[1:].replace("\n>", "\n") if "```" in text else text


def fences(text: str) -> Iterator[Fence]:
    """Code blocks, paired from the left. The last may run to the end of the text."""
    place = 0
    while opening := _FENCE.search(text, place):
        charge(5 * _STEPS_PER_MARK, _WHAT)
        label = _LABEL.match(text, opening.end())
        if label and label[1] in ("answer", "problem"):
            label = None
        start = label.end() if label else opening.end()
        closing = _FENCE.search(text, start)
        # A label starts a block, so the fence before it was a stray one, or was left open.
        reopens = closing and (after := _LABEL.match(text, closing.end())) and _is_label(after)
        stop = closing.start() if closing else len(text)
        place = closing.end() if closing and not reopens else stop
        name = (label[1] or label[2]).lower() if label else ""
        yield Fence(name, text[start:stop], opening.start(), place)


def _is_label(label: re.Match[str]) -> bool:
    return label[0].strip().lower() in (*_CERTIFICATE_LABELS, "json", "python")


def _answers(text: str) -> Iterator[Found]:
    place = 0
    for fence in fences(text):
        yield from _in_prose(text, place, fence.start)
        if (found := _in_fence(fence, _rank_after(text, fence.start))) is not None:
            yield found._replace(start=fence.start)
        elif fence.label not in PYTHON_LABELS:
            yield from _in_prose(text, fence.start, fence.stop)
        place = fence.stop
    yield from _in_prose(text, place, len(text))
    if _is_bare(text):
        style = "json" if text.lstrip()[0] in '["' else "boxed"
        yield Found(style, text, len(text) + 1, Rank.SET_OFF)


def _is_bare(text: str) -> bool:
    """Whether the text is numbers and lists, and nothing else."""
    if not _BARE_VALUE.fullmatch(text) or _BOX.search(text) or _LIST_ITEM.search(text):
        return False
    return bool(re.search(r'[0-9"]', text))


def _rank_after(text: str, place: int, ends_reply: bool = True) -> Rank:
    """The rank of a plain value, by the words that lead up to it."""
    lead = text[max(place - 80, 0) : place]
    if _CUE.search(lead) or (ends_reply and _SECOND_THOUGHT.search(lead)):
        return Rank.MARKED
    return Rank.MENTIONED if lead.rpartition("\n")[2].strip() else Rank.SET_OFF


def _in_fence(fence: Fence, plain_rank: Rank) -> Found | None:
    label, content, _, stop = fence
    if label in _CERTIFICATE_LABELS:
        return Found("certificate", content, stop)
    if label in ("json", "jsonc", "json5") or _JSON_START.match(content.lstrip()):
        is_marked = ANSWER_KEY.search(content) or (label and not content.lstrip().startswith("{"))
        return Found("json", content, stop, Rank.MARKED if is_marked else plain_rank)
    if is_certificate(content):
        is_program = label in PYTHON_LABELS and "problem" not in content and not is_whole(content)
        is_aside = is_program and plain_rank != Rank.MARKED
        return Found("certificate", content, stop, Rank.MENTIONED if is_aside else Rank.MARKED)
    is_data = label in _DATA_LABELS and _is_bare(content)
    return Found("boxed", content, stop, plain_rank) if is_data else None


def _in_prose(whole: str, start: int, stop: int) -> Iterator[Found]:
    text = whole[start:stop]
    if not text.strip():
        return
    is_last = not whole[stop : stop + 100].strip()
    taken = []
    for first, last in bare_certificates(text):
        taken.append((first, last))
        yield Found("certificate", text[first:last], start + last, start=start + first)
    for first, box in _boxes(text):
        taken.append((first, box.stop))
        rank = Rank.MENTIONED if _is_placeholder(box) else box.rank
        yield box._replace(stop=start + box.stop, rank=rank, start=start + first, is_box=True)
    for code in _INLINE_CODE.finditer(text):
        taken.append(code.span())
        found = Found("certificate", code[1], code.end(), Rank.MENTIONED, start=code.start())
        yield found.moved(start)
    for said in _ANNOUNCED.finditer(text):
        if (announced := _announced(said)) is not None:
            yield announced.moved(start)
    place = 0
    for first, last in sorted([*taken, (len(text), len(text))]):
        for found in _json_values(text, place, first, is_last):
            yield found.moved(start)
        for found in _sets(text, place, first, is_last):
            yield found.moved(start)
        place = max(place, last)


def _announced(said: re.Match[str]) -> Found | None:
    """The value after "Answer:", if it is only numbers, lists and their names."""
    charge(5 * _STEPS_PER_MARK, _WHAT)
    if "\\boxed" in said[1]:
        return None
    written = ASIDE.split(said[1], maxsplit=1)[0]
    value = written.strip("*_ \t\n").removesuffix("**.")
    if len(_BULLET.findall(value)) == value.count("\n") + 1:
        value = _BULLET.sub("", value)
    if not _is_bare(_NAME_OR_AND.sub("", value)):
        return None
    # A lone number may well be the size of the answer.
    is_marked = "," in value or said[0][0] == "<" or _SPACED_LIST.search(value)
    rank = Rank.MARKED if is_marked else Rank.MENTIONED
    return Found("boxed", value, said.start(1) + len(written), rank, start=said.start(1))


def _is_placeholder(box: Found) -> bool:
    """As in "put it in \\boxed{}" or "\\boxed{your answer}". Signs and brackets are answers."""
    is_data = re.search(r"[-+(\[]|\\\{", box.text) and not re.search("[A-Za-z]", box.text)
    is_data = is_data or (re.search(r"[a-z]_\w", box.text) and "dots" not in box.text)
    return not box.is_cut_off and not is_data and bool(_PLACEHOLDER.fullmatch(box.text))


def _sets(text: str, start: int, stop: int, is_last: bool) -> Iterator[Found]:
    """Sets of numbers or tuples in braces. One that is part of a formula is no answer."""
    for found in _SET_IN_PROSE.finditer(text, start, stop):
        charge(5 * _STEPS_PER_MARK, _WHAT)
        before = text[max(found.start() - 20, 0) : found.start()]
        after = text[found.end() : found.end() + 20]
        if not (_GIVES_A_DOMAIN.search(before) or _IN_A_FORMULA.search(f"{before}\0{after}")):
            rank = _rank_after(text, found.start(), is_last and _ends(text, found.end()))
            rank = rank if rank == Rank.MARKED else Rank.MENTIONED
            yield Found("boxed", found[0], found.end(), rank, start=found.start())


def _ends(text: str, place: int) -> bool:
    return len(text) - place < 30 and not re.search("[0-9]", text[place:])


def _boxes(text: str) -> Iterator[tuple[int, Found]]:
    """Each box and where it starts. One that never closes counts if no other follows it."""
    place = 0
    while box := _BOX.search(text, place):
        place = box.end()
        if box[1]:
            yield box.start(), Found("boxed", box[1], place)
            continue
        opened, latest = [box], box
        for mark in _IN_BOX.finditer(text, place):
            charge(_STEPS_PER_MARK, _WHAT)
            if mark[1] or mark[0] == "{":
                opened.append(mark)
                latest = mark if mark[1] else latest
            elif mark[0] == "}" and (closed := opened.pop())[0] != "{":
                place = mark.end()
                yield closed.start(), Found("boxed", text[closed.end() : mark.start()], place)
                if not opened:
                    break
        else:
            if latest.end() >= place:
                yield (
                    latest.start(),
                    Found("boxed", text[latest.end() :], len(text), is_cut_off=True),
                )
            return


def _json_values(text: str, place: int, stop: int, is_last: bool) -> Iterator[Found]:
    while opening := _JSON_START.search(text, place, stop):
        charge(5 * _STEPS_PER_MARK, _WHAT)
        first, depth, place = opening.start(), 0, stop
        for mark in _IN_JSON.finditer(text, first, stop):
            charge(_STEPS_PER_MARK, _WHAT)
            depth += bool(mark["opens"]) - bool(mark["closes"])
            if mark["prose"] or not (depth or _runs_on(text, first, mark.end(), stop)):
                place = mark.start() if depth else mark.end()
                break
        value = text[first:place]
        is_keyed = value[0] == "{" and ANSWER_KEY.search(value)
        ends_reply = is_last and _ends(text, place)
        rank = Rank.MARKED if is_keyed else _rank_after(text, first, ends_reply)
        if rank == Rank.MARKED or not _is_aside(text, first, place):
            yield Found("json", value, place, rank, bool(depth) and place == len(text), first)


def _runs_on(text: str, start: int, place: int, stop: int) -> bool:
    """Rows with no bracket around them are one answer, of which no part may be judged alone."""
    return text[start] == "[" and bool(_RUNS_ON.match(text, place, stop))


def _is_aside(text: str, start: int, stop: int) -> bool:
    """A citation such as [1], or an interval."""
    is_interval = text.endswith(("in ", "in $"), 0, start) and _PAIR.fullmatch(text, start, stop)
    return bool(is_interval) or text[start + 1 : stop - 1].isdigit()
