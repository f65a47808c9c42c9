"""The lines of a certificate or a family file: one statement each, before any is broken."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from certlang.editor.documents import Document, flat, row, value
from certlang.editor.expressions import Expressions
from certlang.syntax import tree
from certlang.syntax.tree import Node


class Line(NamedTuple):
    gap: str  # with the comments and the blank lines before it
    depth: int
    document: Document


class Statements(Expressions):
    def lines(self, statements: Sequence[Node]) -> Iterator[Line]:
        """The last line is empty, and carries the comments at the end of the text."""
        for statement in statements:
            yield from self._statement(statement, 0)
        yield Line(self._gap(), 0, "")

    def _gap(self) -> str:
        while self.skip(";"):
            pass
        gap, self.gap = self.gap, ""
        return gap

    def _statement(self, node: Node, depth: int) -> Iterator[Line]:
        gap = self._gap()
        if not (isinstance(node, tree.Definition) and node.is_def):
            yield Line(gap, depth, self._simple(node))
            return
        head = row(self.take(), " ", self.take(), self.listed(node.parameters), self.take())
        yield Line(gap, depth, head)
        if node.docstring is not None:
            yield Line(self.comments(), depth + 1, self.expression(node.docstring))
        for binding in node.bindings:
            yield from self._statement(binding, depth + 1)
        yield Line(self._gap(), depth + 1, row(self.take(), " ", self._value(node.result)))

    def _simple(self, node: Node) -> Document:
        match node:
            case tree.Binding():
                return self._equation(self.expression(node.target), node.value)
            case tree.Definition():
                return self._equation(row(self.take(), self.listed(node.parameters)), node.result)
            case tree.Answer():
                self.take()
                self.skip("=")
                return row("answer ", self._value(node.value))
            case tree.Expect():
                self.take()
                self.skip(node.relation)
                relation = "" if node.relation == "==" else node.relation + " "
                return _unbroken(row("expect ", relation, self._value(node.value)))
            case tree.Problem():
                return _unbroken(self._header(node.arguments))
            case tree.Clause():
                return self._clause(node)
        raise TypeError(f"{type(node).__name__} is no statement")

    def _equation(self, left: Document, right: Node) -> Document:
        return row(left, " ", self.take(), " ", self._value(right))

    def _header(self, arguments: Sequence[Node]) -> Document:
        keyword, name = self.take(), self.take()
        return row(keyword, " ", name, self.listed(arguments) if self.word == "(" else "")

    def _clause(self, node: tree.Clause) -> Document:
        if node.keyword == "family":
            return self._header(node.expressions)
        keyword = self.take()
        if node.keyword == "original":
            return row(keyword, self.listed(node.expressions))
        if node.target is not None:
            target, space = self.expression(node.target), " " * (node.keyword != "given")
            link = self.take()
            return row(keyword, " ", target, space, link, " ", self._value(node.expressions[0]))
        return row(keyword, " ", self.separated(node.expressions, self._value))

    def _value(self, node: Node) -> Document:
        """Parentheses round the whole expression are dropped; the printer adds any it needs."""
        if self.is_bare(node):
            return self.expression(node)
        outer = 0
        is_generator = isinstance(node, tree.Comprehension) and node.kind == "generator"
        while self.start < node.start and (not is_generator or self.following() < node.start):
            outer += self.skip("(")
        gap, inner = self.comments(), self.expression(node)
        closing_gap = ""
        for _ in range(outer):
            closing_gap += self.comments()
            self.take()
        return value(gap, inner, closing_gap)


def _unbroken(document: Document) -> Document:
    """`problem` and `expect` stay on one line, where tools that read by line can find them."""
    return flat(document) or document
