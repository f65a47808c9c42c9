"""Verdicts as text for people: the result, the place in the source, a hint and the proof."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator

from certlang.problems.digits import figure_text, quoted, rough_text
from certlang.problems.verdict import DIGITS, Proof, Standing, Verdict
from certlang.runtime.budget import STEPS_PER_SECOND
from certlang.runtime.errors import Span
from certlang.values.text import counted, cut, show

_COLOURS = {"valid": "1;32", "invalid": "1;31", "malformed": "1;35", "undecided": "1;33"}
_MARGIN_COLOUR = "34"
_LINE_WIDTH = 100
_AGAINST_BEST = {"beats": "beats", "equals": "equals", "trails": "is short of"}


def verdict_text(
    verdict: Verdict,
    filename: str = "",
    explain: bool = False,
    colour: bool = False,
    digits: int = DIGITS,
) -> str:
    def paint(text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour else text

    tint = _COLOURS[verdict.status]
    problem = verdict.problem and printable(cut(verdict.problem, 200))
    if verdict.valid:
        value, allowance = verdict.objective, verdict.allowance
        objective = None if value is None else f"objective {quoted(value, digits, allowance)}"
        lines = ["  ".join(filter(None, (paint("valid", tint), problem, objective)))]
    else:
        title = paint(f"{verdict.status}[{verdict.code}]", tint)
        lines = [f"{title}: {printable(verdict.message)}"]
        if verdict.span is not None:
            file = verdict.path or filename or "<text>"
            place = f"{file}:{verdict.span.line}:{verdict.span.column}"
            number = str(verdict.span.line)
            blank = paint(" " * len(number) + " |", _MARGIN_COLOUR)
            source, underline = _excerpt(verdict.span)
            lines += [
                f"{' ' * len(number)}{paint('-->', _MARGIN_COLOUR)} {printable(place)}",
                blank,
                f"{paint(number + ' |', _MARGIN_COLOUR)} {source}",
                f"{blank} {paint(underline, tint)}",
            ]
        if problem:
            lines.append(f"problem: {problem}")
    if verdict.origin is not None and verdict.origin.replaces_shipped:
        path = printable(verdict.origin.path or "")
        swap = f"defined by {path}, which replaces the shipped family of this name"
        lines.append(f"{paint('family', _COLOURS['undecided'])}: {swap}")
    if explain and verdict.proof is not None:
        lines += proof_lines(verdict.proof)
    if verdict.figure is not None:
        lines.append(f"figure: {verdict.figure.name} is {figure_text(verdict.figure, digits)}")
    if verdict.valid and verdict.standing is not None:
        lines += _standing_lines(verdict.standing, digits)
    if verdict.violated is not None:
        lines += _violation_lines(verdict)
    lines += [f"note: {printable(note)}" for note in verdict.notes]
    if verdict.hint:
        lines.append(f"{paint('hint', '1;36')}: {printable(verdict.hint)}")
    return "\n".join(lines)


def printable(text: str) -> str:
    """The user's text must not be able to drive the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " if c.isspace() else "?" for c in text)


def _excerpt(span: Span) -> tuple[str, str]:
    """The line on which the span starts, cut to a window around it, and carets under it."""
    text, start = span.text, min(span.start, len(span.text))
    line_start = text.rfind("\n", 0, start) + 1
    line_stop = text.find("\n", start)
    line_stop = len(text) if line_stop < 0 else line_stop
    left = line_start if start - line_start < _LINE_WIDTH - 20 else start - _LINE_WIDTH // 3
    right = min(line_stop, left + _LINE_WIDTH)
    before = ("..." if left > line_start else "") + text[left:start]
    marked = text[start : min(span.stop, right)].rstrip()
    source = before + text[start:right] + ("..." if right < line_stop else "")
    return printable(source).rstrip(), " " * cells(before) + "^" * max(cells(marked), 1)


def cells(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def proof_lines(proof: Proof) -> Iterator[str]:
    """The proof as an indented tree. A part that is used again is named, not repeated."""
    seen: set[Proof] = set()
    waiting = [(proof, 1)]
    while waiting:
        step, depth = waiting.pop()
        label = step.rule if step.name is None else step.name
        if step.name is not None and step.rule != "expansion":
            label = f"{step.name}, by {step.rule}"
        if step in seen:
            yield f"{'  ' * depth}{label}: as above"
            continue
        seen.add(step)
        figures = [] if step.size is None else [f"size {show(step.size, 60)}"]
        figures += [f"cost {_cost_text(step.steps)}"] if step.steps else []
        tail = f"  [{', '.join(figures)}]" if figures else ""
        yield f"{'  ' * depth}{label}: {printable(step.summary)}{tail}"
        waiting += [(premise, depth + 1) for premise in reversed(step.premises)]


def _cost_text(steps: int) -> str:
    """Counted steps, in the unit of the budget."""
    seconds = steps / STEPS_PER_SECOND
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{max(seconds * 1000, 0.001):.3g} ms"


def _standing_lines(standing: Standing, digits: int) -> Iterator[str]:
    if standing.reference is not None:
        reference = standing.reference
        shown = f"{reference:.6g}" if isinstance(reference, float) else reference
        yield f"exam: ratio {standing.ratio:.4f} to the reference, {shown}"
    best, against = standing.best, standing.against_best
    if best is None or against is None:
        return
    place, how = standing.parts_at_digit, ""
    are_counts = isinstance(best.value, int) and isinstance(standing.objective, int)
    if place is not None and (not are_counts or best.value >= 10**DIGITS):
        how = f"; they part in significant digit {place}"
    elif against == "equals" and best.low != best.high:
        how = "; they agree in all of these digits"
    shown = quoted(best.value, max(digits, place or 0))
    if "." in best.text:
        is_rounded, is_cut = best.low < best.value, best.low == best.value < best.high
        shown = "about " * is_rounded + best.text + "..." * is_cut
    known = f"the best value known to this package, {shown} ({best.source})"
    yield f"best: {_AGAINST_BEST[against]} {known}{how}"


def _violation_lines(verdict: Verdict) -> Iterator[str]:
    total = verdict.violations
    yield "violations: not counted" if total is None else f"violations: {total:,}"
    for condition, count, worst in verdict.violated or ():
        times = "could not be counted" if count is None else f"fails {counted(count, 'time')}"
        by = "" if worst is None else f", at worst by {rough_text(worst)}"
        yield f'  "{printable(condition)}" {times}{by}'
