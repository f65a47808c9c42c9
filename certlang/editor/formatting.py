"""The canonical layout of a text, given only once it is known to mean what the text meant."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from certlang.editor.printer import printed
from certlang.editor.statements import Statements
from certlang.runtime.budget import DEFAULT_MEMORY, Budget
from certlang.runtime.errors import Stop, Undecided
from certlang.syntax import tree
from certlang.syntax.parse import parse_certificate, parse_family
from certlang.syntax.tokens import comments, tokens
from certlang.syntax.tree import Node
from certlang.values.packed import PackedRows, unpacked
from certlang.values.types import List, Packed, Set


class MeaningChanged(Exception):
    """The new layout would not be the same program. This is a bug in the formatter."""


def is_family_text(text: str, filename: str = "") -> bool:
    """The suffix decides; without a known one, whether the text opens with `family NAME`."""
    if filename.endswith((".family", ".cert")):
        return filename.endswith(".family")
    words = tokens(text)
    return next(words)[1].text == "family" and next(words)[0] == "NAME"


def parser_for(text: str, filename: str) -> Callable[[str], list[Node]]:
    return parse_family if is_family_text(text, filename) else parse_certificate


def formatted(text: str, filename: str = "", memory: int = DEFAULT_MEMORY) -> str:
    """Raises `Stop` if the text cannot be parsed."""
    parse = parser_for(text, filename)
    with Budget(memory=memory, seconds=max(10, len(text) / 20_000)):
        before = parse(text)
        try:
            result = printed(Statements(text).lines(before))
        except RecursionError:
            message = "the text is nested too deeply to be laid out"
            raise Undecided("depth", message, "give the inner parts names of their own") from None
    if result != text:
        with Budget(math.inf, 2 * memory):
            try:
                is_same = same_trees(before, parse(result))
            except Stop:
                is_same = False
        if not is_same or _comment_texts(text) != _comment_texts(result):
            raise MeaningChanged(f"the layout of {filename or 'the text'} would change its meaning")
    return result


def _comment_texts(text: str) -> list[str]:
    return [text[span.start : span.stop].rstrip() for span in comments(text)]


def same_trees(first: Sequence[Node], second: Sequence[Node]) -> bool:
    """Whether two programs differ only in their places. It does not recurse."""
    waiting: list[tuple[object, object]] = [(list(first), list(second))]
    while waiting:
        a, b = waiting.pop()
        if isinstance(a, Node) and isinstance(b, Node) and (_is_literal(a) or _is_literal(b)):
            if not _same_value(a, b):
                return False
        elif type(a) is not type(b):
            return False
        elif isinstance(a, Node):
            parts = (name for name in vars(a) if name not in ("start", "stop"))
            waiting += [(getattr(a, name), getattr(b, name)) for name in parts]
        elif isinstance(a, list) and isinstance(b, list) and len(a) == len(b):
            waiting += zip(a, b, strict=True)
        elif a != b:
            return False
    return True


def _is_literal(node: Node) -> bool:
    return isinstance(node, tree.Constant) and isinstance(node.value, (Packed, tuple, List, Set))


def _same_value(first: Node, second: Node) -> bool:
    """Whether a display is read in one go depends on its length in the text, so values decide."""
    from certlang.interpreter.operators import equal
    from certlang.interpreter.scope import Scope

    a, b = Scope().run(first), Scope().run(second)
    if (
        isinstance(a, PackedRows)
        and isinstance(b, PackedRows)
        and (a.layout, a.is_set) == (b.layout, b.is_set)
    ):
        return bool(np.array_equal(a.array, b.array))
    return bool(equal(unpacked(a), unpacked(b)))
