"""Every kind of source becomes a claim here, and takes one path from there."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from certlang.algebra.foreign import from_galois
from certlang.families import BUILT_IN, make_problem
from certlang.problems.family import Claim, Family
from certlang.request import ProblemRequest, request
from certlang.runtime.errors import Malformed
from certlang.values.types import plain_array

if TYPE_CHECKING:
    from fractions import Fraction

    from certlang.formats.files import Member

_FILE_NAME = re.compile(r"[^\s#]+\.[A-Za-z]\w*")


def load(
    source: Any,
    problem: str | Family | None = None,
    member: str | None = None,
    snap: Any = None,
    header: bool | None = None,
) -> Claim:
    """Read certificate text, a path, a file's bytes, a list or an array. Call within a budget."""
    asked = None if problem is None else request(problem)
    if isinstance(source, str):
        return _certificate(source.removeprefix("\ufeff"), asked)
    if isinstance(source, (os.PathLike, bytes)):
        return load_member(_only_member(source, member), problem, snap, file_name(source), header)
    if asked is None:
        hint = 'name it, as in problem="capset(d=8)"'
        raise Malformed("no-problem", "the answer does not say which problem it is for", hint)
    family = problem if isinstance(problem, Family) else asked.for_data()
    if isinstance(source, dict):
        from certlang.exam.verify import compact_claim, unwrapped

        source = unwrapped(source)
        if isinstance(source, dict) and asked.name in BUILT_IN:
            return compact_claim(family or asked.problem(), source)
    source = from_galois(source)
    if isinstance(source, np.ndarray):
        source = plain_array(source)
    if family is not None and snap is None and not isinstance(source, dict):
        return Claim(family, source)
    from certlang.formats.data import read_value

    return read_value(source, asked.name, asked.params, _distance(snap))


def load_member(
    member: Member,
    problem: str | Family | None,
    snap: Any,
    filename: str,
    header: bool | None = None,
) -> Claim:
    """Read a file, or one member of an archive."""
    asked = None if problem is None else request(problem)
    content = member.read()
    filename = member.label or filename
    if isinstance(content, str) and filename.endswith(".cert"):
        return _certificate(content, asked)
    if filename.endswith(".family"):
        hint = f"to check an answer to it, pass --families {filename}"
        raise Malformed("no-answer", "this file states a problem, and holds no answer", hint)
    from certlang.formats.data import Choices, read_content

    name, params = (asked.name, asked.params) if asked else (None, {})
    claim = read_content(
        content, name, params, Choices(_distance(snap), header, filename), _compact
    )
    return claim or _certificate(str(content), asked)


def file_name(source: os.PathLike[str] | bytes) -> str:
    return "" if isinstance(source, bytes) else Path(source).name


def _only_member(source: os.PathLike[str] | bytes, member: str | None) -> Member:
    from certlang.formats.files import open_members

    found = open_members(source if isinstance(source, bytes) else Path(source), member)
    if len(found) != 1:
        labels = ", ".join(each.label for each in found[:20])
        message = f"the archive has {len(found)} members: {labels}"
        raise Malformed("many-members", message, "choose one with --member")
    return found[0]


def _certificate(text: str, asked: ProblemRequest | None) -> Claim:
    from certlang.interpreter.program import run_certificate

    if len(text) < 300 and _FILE_NAME.fullmatch(text):
        hint = "a string is read as certificate text; to name a file, pass a pathlib.Path"
        raise Malformed("path-as-text", f"{text} looks like the name of a file", hint)
    given = None if asked is None else asked.complete()
    claim = run_certificate(text, make_problem, given)
    if asked is not None and given is None:
        asked.require_match(claim.problem)
    if callable(claim.answer):
        from certlang.families.answers.structures import Certified, Formula

        if isinstance(claim.problem.answer_type, Formula):
            # `problem` may have been given beside the text, which must stand alone.
            has_problem = re.search(r"(?m)^problem\b", text)
            whole = text if has_problem else f"problem {claim.problem.in_full()}\n{text}"
            claim.answer = Certified(claim.answer, whole)
    return claim


def _compact(
    name: str, params: Mapping[str, Any], answer: Callable[[], Any], keys: set[str]
) -> Claim | None:
    from certlang.exam.suite import COMPACT_KEYS

    if COMPACT_KEYS.get(name, set()).isdisjoint(keys):
        return None
    from certlang.exam.verify import compact_claim

    return compact_claim(make_problem(name, params), answer())


def _distance(snap: Any) -> Fraction | None:
    if snap is None:
        return None
    from certlang.formats.snap import distance

    return distance(snap)
