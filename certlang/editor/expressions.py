"""The spacing of each kind of expression, and the places where it may be broken."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from certlang.editor.cursor import OPENING, Cursor
from certlang.editor.documents import ChainKind, Document, chain, flat, row
from certlang.syntax import tree
from certlang.syntax.tree import Node

_LEVELS = ("or", "and", "|", "&", "..", "<< >>", "+ -", "* / // % @", "^ **")
_LEVEL = {operator: level for level, line in enumerate(_LEVELS) for operator in line.split()}
_COLLECTIONS = (tree.Display, tree.Comprehension)
_FRACTION = re.compile(r"-?[0-9]+ / [0-9]+")
_COMMENT = re.compile(r"#[^\r\n]*")


Operation = tree.Binary | tree.Logical


def _links(node: Operation) -> list[Operation]:
    """The operations of `a + b - c`, from left to right."""
    links = [node]
    while (
        isinstance(left := links[-1].left, Operation)
        and left.start == node.start
        and _LEVEL[left.operator] == _LEVEL[node.operator]
    ):
        links.append(left)
    return links[::-1]


def _are_plain(bounds: Sequence[Node | None]) -> bool:
    """Whether the bounds of a range or a slice read well with no spaces in them."""
    sums = [bound for bound in bounds if isinstance(bound, tree.Binary) and not _is_power(bound)]
    for part in (part for bound in sums for part in tree.walk(bound)):
        arguments = part.arguments if isinstance(part, tree.Call) else []
        if _is_power(part) or len(arguments) > 1 or tree.Binary in map(type, arguments):
            return False
    return True


def _is_power(node: Node) -> bool:
    return isinstance(node, tree.Binary) and node.operator in ("^", "**")


def _is_multiple(node: Operation) -> bool:
    """Whether this is like 2*x."""
    is_number = isinstance(node.left, tree.Constant) and type(node.left.value) is int
    return is_number and node.operator == "*" and isinstance(node.right, tree.Name)


class Expressions(Cursor):
    """The tree says what comes next, and the tokens say how it was spelt.

    With `tight`, arithmetic is written without spaces, as it is in `0..n-1` and `v[i+1:]`.
    """

    def expression(self, node: Node, tight: bool = False) -> Document:
        if self.start < node.start:  # the tree has no node for parentheses that only group
            return self.bracket(lambda: self.expression(node, tight))
        match node:
            case tree.Name():
                return self.take()
            case tree.Constant():
                return self._constant(node)
            case tree.Display():
                if self.is_bare(node):
                    items = self.separated(node.items, self.expression)
                    return row(items, ",") if len(node.items) == 1 else items
                return self.listed(node.items, "display")
            case tree.Comprehension(kind="generator"):
                return self._comprehension(node)
            case tree.Comprehension():
                return self.bracket(lambda: self._comprehension(node))
            case tree.Binary() | tree.Logical():
                return self._operation(node, tight)
            case tree.Unary():
                space = " " * (node.operator == "not")
                return row(self.take(), space, self.expression(node.operand, tight))
            case tree.Compare():
                return self._linked(node.operands[0], node.operands[1:], node.operators)
            case tree.Conditional():
                return self._cases(node)
            case tree.Call():
                return row(self.expression(node.function), self.listed(node.arguments))
            case tree.MethodCall():
                receiver = self.expression(node.receiver)
                return row(receiver, self.take(), self.take(), self.listed(node.arguments))
            case tree.Subscript():
                value, index = self.expression(node.value), node.index
                indices = list(tree.children(index)) if self.is_bare(index) else [index]
                return row(value, self.listed(indices, "index"))
            case tree.Slice():
                return self._slice(node)
            case tree.Starred():
                return row(self.take(), self.expression(node.value))
            case tree.Keyword():
                return row(self.take(), self.take(), self.expression(node.value))
            case tree.Pair():
                return row(self.expression(node.key), self.take(), " ", self.expression(node.value))
            case tree.Parameter():
                return self._parameter(node)
            case tree.Lambda():
                parts: list[Document] = [self.take()]
                for place, parameter in enumerate(node.parameters):
                    parts += [", " if place else " ", self.expression(parameter)]
                    self.skip(",")
                return row(*parts, self.take(), " ", self.expression(node.result))
        raise TypeError(f"{type(node).__name__} is no expression")

    def listed(self, nodes: Sequence[Node], kind: str = "call") -> Document:
        items = iter(nodes)
        return self.bracket(lambda: self.expression(next(items)), kind)

    def is_bare(self, node: Node) -> bool:
        """Whether this is a tuple with no parentheses of its own, as `(a), b` is."""
        if not isinstance(node, tree.Display) or node.kind != "tuple" or not node.items:
            return False
        first, *others = node.items[:2]
        before = _COMMENT.sub("", self.text[node.start : first.start])
        after = _COMMENT.sub("", self.text[first.stop : others[0].start if others else node.stop])
        return before.count("(") == after.partition(",")[0].count(")")

    def separated(self, items: Sequence[Node], read: Callable[[Node], Document]) -> Document:
        """Items with commas between them, and no brackets round them."""
        parts, gaps = [], {}
        for place, item in enumerate(items):
            if place:
                gaps[place] = self.comments()
            part = read(item)
            self.skip(",")
            parts.append(row(part, ",") if place < len(items) - 1 else part)
        return chain(parts, gaps, "items")

    def _constant(self, node: tree.Constant) -> Document:
        if self.word in OPENING:
            return self.literal(node.stop)
        is_string, parts, gaps = self.kind == "STRING", [self.take()], {}
        while self.start < node.stop:  # a decimal is two tokens, and a string may be many
            gaps[len(parts)] = self.comments()
            parts.append(self.take())
        return chain(parts, gaps) if is_string else row(*parts)

    def _operation(self, node: Operation, tight: bool) -> Document:
        links = _links(node)
        if node.operator == ".." and _are_plain([node.left, node.right]):
            return self._closed_up(links, tight=True)
        is_arithmetic = _LEVEL[node.operator] > _LEVEL[".."]
        if _is_power(node) or _is_multiple(node) or (tight and is_arithmetic):
            return self._closed_up(links, tight)
        first = links[0].left
        if _is_multiple(links[0]) and links[1].operator in ("%", "//"):
            first = links.pop(0)
        operators = [link.operator for link in links]
        document = self._linked(first, [link.right for link in links], operators)
        if operators == ["/"] and _FRACTION.fullmatch(text := flat(document) or ""):
            return text.replace(" ", "")
        return document

    def _linked(
        self,
        first: Node,
        others: Sequence[Node],
        operators: Sequence[str],
        kind: ChainKind = "terms",
    ) -> Document:
        read = self._term if operators[0] in ("+", "-") else self.expression
        parts, gaps = [read(first)], {}
        for operator, operand in zip(operators, others, strict=True):
            gaps[len(parts)] = self._operator(operator)
            parts.append(row(operator + " ", read(operand)))
        return chain(parts, gaps, kind)

    def _term(self, node: Node) -> Document:
        """In a sum, a product of numbers is closed up: `2*x + 1/y`."""
        if self.start < node.start or not isinstance(node, tree.Binary):
            return self.expression(node)
        links = _links(node)
        factors = [links[0].left, *(link.right for link in links)]
        is_product = all(link.operator in ("*", "/") for link in links)
        has_collection = any(isinstance(factor, _COLLECTIONS) for factor in factors)
        # In 7^j*t, the exponent would seem to be j*t.
        if is_product and not has_collection and not any(map(_is_power, factors[:-1])):
            return self._closed_up(links, tight=False)
        return self.expression(node)

    def _closed_up(self, links: Sequence[Operation], tight: bool) -> Document:
        parts = [self.expression(links[0].left, tight)]
        for link in links:
            parts += [self.take(), self.expression(link.right, tight)]
        return row(*parts)

    def _operator(self, operator: str) -> str:
        """Passes an operator, and gives the comments on both sides of it."""
        for word in operator.split():
            self.skip(word)
        return self.comments()

    def _cases(self, node: tree.Conditional) -> Document:
        """`a if p else b if q else c` is broken into one case a line."""
        if not isinstance(node.otherwise, tree.Conditional):
            others = [node.condition, node.otherwise]
            return self._linked(node.then, others, ["if", "else"], kind="clauses")
        parts: list[Document] = []
        gaps = {}
        rest: Node = node
        while isinstance(rest, tree.Conditional) and rest.stop == node.stop:
            case = self._linked(rest.then, [rest.condition], ["if"])
            parts.append(row("else ", case) if parts else case)
            gaps[len(parts)] = self._operator("else")
            rest = rest.otherwise
        return chain([*parts, row("else ", self.expression(rest))], gaps, "clauses")

    def _comprehension(self, node: tree.Comprehension) -> Document:
        parts, gaps = [self.expression(node.element)], {}
        for clause in node.clauses:
            gaps[len(parts)] = self._operator(self.word)
            if isinstance(clause, tree.If):
                parts.append(row("if ", self.expression(clause.condition)))
            else:
                target, word = self.expression(clause.target), self.take()
                parts.append(row("for ", target, " ", word, " ", self.expression(clause.iterable)))
        return chain(parts, gaps, "clauses")

    def _slice(self, node: tree.Slice) -> Document:
        parts: list[Document] = []
        bounds = (node.lower, node.upper, node.step)
        tight = _are_plain(bounds)
        for place, bound in enumerate(bounds):
            if place and self.word == ":":
                space = " " * (not tight and None not in bounds[place - 1 : place + 1])
                parts += [space, self.take(), space]
            if bound is not None:
                parts.append(self.expression(bound, tight))
        return row(*parts)

    def _parameter(self, node: tree.Parameter) -> Document:
        parts = [self.take() for _ in range(1 + node.starred)]
        if node.annotation is not None:
            parts += [self.take(), " ", self.expression(node.annotation)]
        if node.default is not None:
            space = " " * (node.annotation is not None)
            parts += [space, self.take(), space, self.expression(node.default)]
        return row(*parts)
