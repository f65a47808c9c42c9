"""Verdicts as text for people: the result, the place in the source, a hint and the proof."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from fractions import Fraction

from certlang.problems.verdict import Proof, Standing, Verdict
from certlang.runtime.budget import STEPS_PER_SECOND
from certlang.runtime.errors import Span
from certlang.values.text import cut, number_text, show

_COLOURS = {"valid": "1;32", "invalid": "1;31", "malformed": "1;35", "undecided": "1;33"}
_MARGIN_COLOUR = "34"
_LINE_WIDTH = 100
_AGAINST_BEST = {"beats": "beats", "equals": "equals", "trails": "is short of"}


def verdict_text(
    verdict: Verdict, filename: str = "", explain: bool = False, colour: bool = False
) -> str:
    def paint(text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour else text

    tint = _COLOURS[verdict.status]
    problem = verdict.problem and printable(cut(verdict.problem, 200))
    if verdict.valid:
        objective = None if verdict.objective is None else f"objective {_exact(verdict.objective)}"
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
    if explain and verdict.proof is not None:
        lines += proof_lines(verdict.proof)
    if verdict.valid and verdict.standing is not None:
        lines += _standing_lines(verdict.standing)
    lines += [f"note: {printable(note)}" for note in verdict.notes]
    if verdict.hint:
        lines.append(f"{paint('hint', '1;36')}: {printable(verdict.hint)}")
    return "\n".join(lines)


def _exact(number: object) -> str:
    if isinstance(number, Fraction) and 1e-300 < abs(number) < 1e300:
        return f"{number_text(number)} (about {float(number):.6g})"
    return number_text(number)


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


def _standing_lines(standing: Standing) -> Iterator[str]:
    if standing.reference is not None:
        reference = standing.reference
        shown = f"{reference:.6g}" if isinstance(reference, float) else reference
        yield f"exam: ratio {standing.ratio:.4f} to the reference, {shown}"
    if standing.against_best is not None:
        best = standing.best_known
        shown = f"{float(best):.6g}" if isinstance(best, Fraction) else best
        yield (
            f"best: {_AGAINST_BEST[standing.against_best]} the best value known to this package, "
            f"{shown} ({standing.best_known_source})"
        )
