"""Telling a certificate from the prose around it, when no fence does."""

from __future__ import annotations

import re
from collections.abc import Iterator

from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.text import cut

_MOST_PARSES = 5
_NO_KEYWORD = r"(?!(?:if|else|for|in|not|and|or|lambda|expect)\b)"
# "answer is ..." and "answer two words" are English.
_ANSWER = (
    r"answer\b(?![ \t]*+[,;:.?!)`'](?![0-9]))(?![ \t]++is\b)"
    rf"(?![ \t]++{_NO_KEYWORD}[A-Za-z]++"
    rf"(?:[ \t]++{_NO_KEYWORD}[A-Za-z]|[.:?!](?:\s|$)|, [a-z]+ [a-z]))"
)
_PROBLEM = r"problem[ \t]++[\w-]++[ \t]*+(?:\(|$)"
_ANSWER_LINE = re.compile(rf"^[ \t]*+(?:{_PROBLEM}.*?\b|\w[^\n#=]*+=[^\n#]*?; ?)?{_ANSWER}", re.M)
_PROBLEM_LINE = re.compile(rf"^[ \t]*+{_PROBLEM}", re.MULTILINE)
_STATEMENT = re.compile(
    r"\s*+(?:#|$|(?:def|return|import)\s|from \w+ import|(?:for|if|while|else)\b.*:\s*$"
    r"|\w++(?:\s*+,\s*+\*?\w++)*+\s*+(?:\([\w\s,=*]*+\)\s*+)?[-+|]?=(?!=))"
)
_CONTINUATION = re.compile(r"[ \t]++\S|[|&^/@.)\]}]|[-+*] ?[\w(\[{]\S*+(?! [a-z]+ [a-z])|if |else ")
_OPERATOR = re.compile(r"\s*+(?:[|&^/@]|[-+*](?![-+*]))")
_GAP = re.compile(r"\n\s*\n")
_BULLET = re.compile(r"[-+*] ")
_EXPECT = re.compile(r"\s*+expect\b")
_NOT_CODE = re.compile(r"""#.*|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'""")
_STARTS_AS_CODE = re.compile(
    r"(?:\s++|#.*+|;)*+(?:(?:problem|answer|def)\b|\w++(?:\s*+,\s*+\*?\w++)*+\s*+[=(])"
)
_NEEDS_NO_PARSE = re.compile(r"\s*+(?:problem|answer)\b[^\n`]*+(?:\nanswer\b[^\n`]*+)?\s*+")


def is_certificate(code: str) -> bool:
    """Whether a block of code is meant as a certificate, sound or not."""
    return bool(_ANSWER_LINE.search(code) or _PROBLEM_LINE.search(code)) or is_whole(code)


def is_whole(text: str) -> bool:
    """Whether all the text is one certificate, however it is laid out."""
    if "answer" not in text or not _STARTS_AS_CODE.match(text):
        return False
    if _NEEDS_NO_PARSE.fullmatch(text) and "\\" not in text and text.count("answer") == 1:
        return bool(_ANSWER_LINE.search(text)) or _answers_in(text) == 1
    return _answers_in(text) == 1


def _answers_in(text: str) -> int | None:
    """How many `answer` statements the text has; None if it does not parse."""
    from certlang.syntax.parse import parse_certificate
    from certlang.syntax.tree import Answer

    try:
        return sum(isinstance(statement, Answer) for statement in parse_certificate(text))
    except Malformed:
        return None


def bare_certificates(text: str) -> Iterator[tuple[int, int]]:
    """The start and stop of the last certificate in the text, if there is one."""
    if "answer" not in text and "problem" not in text:
        return
    charge(500 * text.count("\n"), "looking for the answer")
    starts = [line.start() for line in _ANSWER_LINE.finditer(text)]
    answer = starts[-1] if starts else None
    floor = _statement_end(text, starts[-2], starts[-1]) if len(starts) > 1 else 0
    # With neither parameters nor an `answer` after it, "problem statement" is English.
    lines_found = _PROBLEM_LINE.finditer(text, floor)
    meant = (it.start() for it in lines_found if it[0][-1] == "(" or it.start() <= (answer or 0))
    problem = max(meant, default=None)
    if problem is not None and (answer is None or problem > answer):
        lines = _lines(text, problem, len(text))  # it has no `answer`, and may be cut off
        prose = (place for place, line, is_open in lines if not is_open and not _is_code(line))
        yield problem, next(prose, len(text))
    elif answer is not None:
        stop = _statement_end(text, answer, len(text))
        yield _first_binding(text, floor, answer, stop) if problem is None else problem, stop


def _lines(text: str, start: int, stop: int) -> Iterator[tuple[int, str, bool]]:
    """Each line's place and text, and whether the code before it is unfinished."""
    depth, in_string, dangles = 0, False, False
    while start < stop:
        end = text.find("\n", start, stop) + 1 or stop
        line = text[start:end]
        charge(3000 + 30 * len(line), "looking for the answer")
        is_open = depth > 0 or in_string or dangles
        yield start, line.rstrip(), is_open
        if is_open or _is_code(line):
            in_string ^= line.count('"""') % 2 == 1
            code = _NOT_CODE.sub("0", line.partition("#")[0]).rstrip()
            depth = max(depth + sum(map(code.count, "([{")) - sum(map(code.count, ")]}")), 0)
            dangles = code.endswith((*"=+-*/|&^,@\\", "answer")) or (dangles and not code)
        start = end


def _is_code(line: str) -> bool:
    starts = (_STATEMENT, _CONTINUATION, _EXPECT, _ANSWER_LINE, _PROBLEM_LINE)
    return any(start.match(line) for start in starts)


def _statement_end(text: str, start: int, limit: int) -> int:
    """Where a statement ends, with any `expect` after it."""
    stop, after_gap = start, False
    for place, line, is_open in _lines(text, start, limit):
        if after_gap and not is_open:
            goes_on = bool(_OPERATOR.match(line)) and _resumes(line, text, place, limit)
        else:
            goes_on = bool(_CONTINUATION.match(line))
        if not line.strip() or line.lstrip().startswith("#"):
            after_gap |= not line.strip()
        elif place == start or is_open or goes_on or _EXPECT.match(line):
            stop, after_gap = place + len(line), False
        else:
            break
    return stop


def _resumes(line: str, text: str, place: int, limit: int) -> bool:
    """Whether the text after a blank line goes on with the expression before it."""
    gap = _GAP.search(text, place, limit)
    paragraph = text[place : gap.start() if gap else limit]
    if not any(_answers_in(f"answer x\n{code}") for code in (line, paragraph)):
        return False
    if _BULLET.match(line):
        message = f"`{cut(line, 40)}` may go on with the answer, or start a list"
        raise Malformed("unclear", message, "put the certificate in a fenced block")
    return True


def _first_binding(text: str, floor: int, answer: int, stop: int) -> int:
    """Where the code before `answer` starts: at the first paragraph from which it parses."""
    starts: list[int] = []
    after_gap = True
    for place, line, is_open in _lines(text, floor, answer):
        if not is_open and not _is_code(line):
            starts, after_gap = [], True
            continue
        if after_gap and line and _STATEMENT.match(line):
            starts.append(place)
        after_gap = not line or (after_gap and not starts)
    tried = starts[:_MOST_PARSES] + [answer] * after_gap
    sound = (start for start in tried if len(tried) == 1 or _answers_in(text[start:stop]))
    return next(sound, tried[0] if tried else answer)
