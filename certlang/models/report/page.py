"""The report as one web page that needs no server and no network.

The overview is plain HTML. Every other view is in a compressed part, which a short script unpacks
when a link asks for it, so a browser lays out one reply at a time however many there are.
"""

from __future__ import annotations

import gzip
import hashlib
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from certlang import __version__
from certlang.exam.suite import instances
from certlang.models.report import attempts as facts
from certlang.models.report import charts, details, measures, tables
from certlang.models.report.attempts import BENCHMARKS, Attempt
from certlang.models.report.comparisons import Comparison
from certlang.models.report.entries import TRACKS, Entry
from certlang.models.report.measures import by_family, by_instance, grouped
from certlang.models.report.typeset import typeset
from certlang.models.results import OUTCOMES
from certlang.values.text import counted, cut

_TEMPLATES = Path(__file__).with_name("templates")
_COLOURS = 10
# Small views share a part: a browser is slow to load many parts, and they compress better.
_PART_CHARACTERS = 1 << 17


class Contents(NamedTuple):
    title: str
    entries: Sequence[Entry]
    comparisons: Sequence[Comparison]
    errors: Sequence[str]
    pictures: Mapping[Attempt, str | None]
    longest: int  # characters of a message


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _colours(entries: Sequence[Entry]) -> dict[Entry, int]:
    """A model keeps its colour from board to board, but takes another if it is on one twice."""
    numbers: dict[tuple[str, int], int] = {}
    return {
        entry: numbers.setdefault((entry.model, index), len(numbers) % _COLOURS)
        for repeats in grouped(entries, attrgetter("benchmark", "track", "model")).values()
        for index, entry in enumerate(repeats)
    }


def _packed(pieces: Mapping[str, str]) -> tuple[str, Markup]:
    html = "".join(f'<template id="{name}">{text}</template>' for name, text in pieces.items())
    packed = gzip.compress(html.encode(errors="replace"), 6, mtime=0)
    return " ".join(pieces), Markup(b64encode(packed).decode())


class Page:
    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        entries = contents.entries
        self.entry_of = {attempt: entry for entry in entries for attempt in entry.attempts}
        self.benchmarks = grouped(entries, attrgetter("benchmark"))
        self.colours = _colours(entries)
        # Addresses come from names, so a link outlives a rerun with more models or problems.
        self._ids: dict[object, str] = {}
        for entry in entries:
            self._ids[entry] = "model-" + _digest(entry.name, entry.benchmark, entry.track)
            for problem, samples in by_instance(entry.attempts).items():
                for index, attempt in enumerate(samples):
                    self._ids[attempt] = "reply-" + _digest(self._ids[entry], problem, index)
        self._shared: set[str] = set()
        self._waiting: list[tuple[str, str]] = []
        self._templates = self._environment()

    def _environment(self) -> Environment:
        environment = Environment(
            loader=FileSystemLoader(_TEMPLATES),
            autoescape=True,
            undefined=StrictUndefined,
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        modules = {"charts": charts, "details": details, "measures": measures, "tables": tables}
        names = {"BENCHMARKS": BENCHMARKS, "OUTCOMES": OUTCOMES, "TRACKS": TRACKS}
        helpers = {"counted": counted, "exam": instances(), "facts": facts}
        environment.globals |= {"page": self, **modules, **names, **helpers}
        environment.filters |= {"cut": cut, "field": details.field, "typeset": typeset}
        environment.filters["shared"] = self._share
        return environment

    def link(self, target: Entry | Attempt) -> str:
        return "#" + self._ids[target]

    def marks_link(self, entry: Entry) -> str:
        return f"#marks-of-{self._ids[entry]}"

    def family_link(self, attempt: Attempt) -> str:
        return "#problem-" + _digest(attempt.benchmark, attempt.family)

    def tracks(self, entries: Sequence[Entry]) -> dict[str, list[Entry]]:
        return grouped(entries, attrgetter("track"))

    def instances(self, attempts: Sequence[Attempt]) -> list[list[Attempt]]:
        return sorted(
            by_instance(attempts).values(), key=lambda each: facts.order_of(each[0].problem)
        )

    def _share(self, html: str) -> Markup:
        """A place for a piece that is stored once, however many views hold it."""
        name = "shared-" + _digest(html)
        if name not in self._shared:
            self._shared.add(name)
            self._waiting.append((name, html))
        return Markup(f'<div data-include="{name}"></div>')

    def _render(self, template: str, **values: Any) -> str:
        return self._templates.get_template(f"{template}.html").render(values)

    def _views(self) -> Iterator[tuple[str, str]]:
        for benchmark, entries in self.benchmarks.items():
            families = by_family(attempt for entry in entries for attempt in entry.attempts)
            yield (
                f"problems-{benchmark}",
                self._render("problems", entries=entries, families=families),
            )
            for entry in entries:
                yield self._ids[entry], self._render("model", entry=entry)
                yield self.marks_link(entry)[1:], self._render("marks", entry=entry)
            for attempts in families.values():
                view = self._render("problem", entries=entries, attempts=attempts)
                yield self.family_link(attempts[0])[1:], view
                for rivals in by_instance(attempts).values():
                    pieces = {
                        name: self._share(self._render(name, first=rivals[0], rivals=rivals))
                        for name in ("statement", "rivals")
                    }
                    for attempt in rivals:
                        yield self._ids[attempt], self._render("reply", attempt=attempt, **pieces)

    def _parts(self) -> Iterator[tuple[str, Markup]]:
        """The names that each holds, and its text."""
        pieces: dict[str, str] = {}
        size = 0
        for view in self._views():
            self._waiting.append(view)
            while self._waiting:
                name, html = self._waiting.pop()
                if pieces and size + len(html) > _PART_CHARACTERS:
                    yield _packed(pieces)
                    pieces, size = {}, 0
                pieces[name] = html
                size += len(html)
        yield _packed(pieces)

    def chunks(self) -> Iterator[bytes]:
        style, script = (
            Markup("".join((_TEMPLATES / name).read_text("utf-8") for name in names))
            for names in (["page.css"], ["listing.js", "page.js"])
        )
        stream = self._templates.get_template("page.html").generate(
            version=__version__,
            style=style,
            script=script,
            script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            parts=self._parts(),
        )
        return (text.encode(errors="replace") for text in stream)
