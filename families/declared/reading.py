"""A `.family` file as plain data, checked for everything that does not need a value."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from certlang.interpreter.compile import Code, compile_node
from certlang.interpreter.functions import builtin
from certlang.interpreter.scope import Scope
from certlang.problems.origin import Origin
from certlang.runtime.budget import Budget, off_the_clock
from certlang.runtime.errors import FamilyFault, Span, Stop
from certlang.syntax.parse import parse_family
from certlang.syntax.tree import (
    Binding,
    Clause,
    Constant,
    Keyword,
    Name,
    Node,
    Parameter,
    bound_names,
)
from certlang.syntax.tree import Definition as Function

MOST_CHARACTERS = 10_000_000
UNPACKED = "the value"  # a name that no file can spell
_AT_MOST_ONCE = ("family", "given", "statement", "source", "original", "precision", "solution")
_MOST_EXPRESSIONS = {"statement": 1, "source": 1, "solution": 1, "require": 2, "assume": 2}


def read_file(path: Path) -> Definition:
    try:
        with path.open(encoding="utf-8", newline="") as stream:
            text = stream.read(MOST_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise FamilyFault("the file is not UTF-8 text", str(path)) from None
    if len(text) > MOST_CHARACTERS:
        raise FamilyFault(f"the file has more than {MOST_CHARACTERS:,} characters", str(path))
    return Definition(text, str(path))


class Definition:
    """The clauses and bindings of one family. Each name is bound once, so order hardly matters."""

    def __init__(self, text: str, path: str) -> None:
        self.origin = Origin("user", text, path)  # with the text as saved, so as to hash the file
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.path = path
        with self._uncharged():
            self.statements = parse_family(self.text)
        self._clauses: dict[str, list[Clause]] = {}
        for statement in self.statements:
            if isinstance(statement, Clause):
                self._clauses.setdefault(statement.keyword, []).append(statement)
        self._codes: dict[Node, Code] = {}
        self._needs: dict[Node, list[Node]] = {}
        self._check_clauses()

        self.header, self.given = self.clauses("family")[0], self.clauses("given")[0]
        self.name = self.targets(self.header)[0]
        self.parameters = {p.name: p for p in self.header.expressions if isinstance(p, Parameter)}
        self.bindings = self._bindings()
        self.objective = next(iter(self.clauses("maximize") + self.clauses("minimize")), None)
        self.tags = self._strings("tags")
        self.source = next(iter(self._strings("source")), None)
        self.precision = self._precision()

    def clauses(self, keyword: str) -> list[Clause]:
        return self._clauses.get(keyword, [])

    def expression(self, keyword: str) -> Node | None:
        """What follows a keyword that occurs at most once."""
        return next((clause.expressions[0] for clause in self.clauses(keyword)), None)

    @staticmethod
    def targets(clause: Clause) -> list[str]:
        return [name.name for name in bound_names(clause.target)] if clause.target else []

    def quote(self, node: Node) -> str:
        """The source of a node, on one line."""
        return " ".join(self.text[node.start : node.stop].split())

    def message(self, clause: Clause) -> str:
        """The words of a `require` or an `assume`, or else its condition."""
        last = clause.expressions[-1]
        if len(clause.expressions) == 2 and isinstance(last, Constant):
            return str(last.value)
        return self.quote(last)

    def declares(self, name: str) -> bool:
        is_given = name in self.parameters or name in self.targets(self.given)
        return is_given or name in self.bindings

    def function_parameters(self, name: str) -> list[str] | None:
        """Those of a function that the file defines, or None if it has no such function."""
        function = self.bindings.get(name)
        return [p.name for p in function.parameters] if isinstance(function, Function) else None

    def code(self, node: Node) -> Code:
        """An expression or a binding, compiled; or what unpacks a value for a clause."""
        if node not in self._codes:
            source = node
            if isinstance(node, Clause) and node.target:
                source = Binding(node.target, Name(UNPACKED), start=node.start, stop=node.stop)
            with self._uncharged():
                self._codes[node] = compile_node(source, self.text)
        return self._codes[node]

    def needs_of(self, node: Node) -> list[Node]:
        if node not in self._needs:
            self._needs[node] = self.needs(self.code(node))
        return self._needs[node]

    def needs(self, code: Code) -> list[Node]:
        """The bindings that some code depends on, in the order of the file."""
        found: set[Node] = set()
        pending = [code]
        while pending:
            for use in pending.pop().uses:
                binding = self.bindings.get(use.name)
                if binding is not None and binding not in found:
                    found.add(binding)
                    pending.append(self.code(binding))
        return sorted(found, key=lambda binding: binding.start)

    @contextmanager
    def _uncharged(self) -> Iterator[None]:
        """For work that is done once and kept, and so belongs to no check."""
        try:
            with off_the_clock(), Budget():
                yield
        except Stop as stop:
            raise FamilyFault(_with_hint(stop), self.path, stop.span) from None

    def fault(self, message: str, node: Node | None = None) -> FamilyFault:
        span = Span(self.text, node.start, node.stop) if node else None
        return FamilyFault(message, self.path, span)

    def blame(self, stop: Stop, node: Node) -> FamilyFault:
        """The fault of an expression whose evaluation stopped."""
        fault = self.fault(_with_hint(stop), node)
        fault.span = stop.span if stop.span and stop.span.text == self.text else fault.span
        return fault

    def _check_clauses(self) -> None:
        if not self.clauses("family") or self.statements[0] is not self.clauses("family")[0]:
            first = self.statements[0] if self.statements else None
            raise self.fault("a family file starts with a line such as `family sidon(n)`", first)
        if not self.clauses("given"):
            raise self.fault("the answer's type is missing: add a line such as `given S: set[int]`")
        for keyword in _AT_MOST_ONCE:
            for extra in self.clauses(keyword)[1:]:
                raise self.fault(f"a file has at most one `{keyword}`", extra)
        for extra in (self.clauses("maximize") + self.clauses("minimize"))[1:]:
            raise self.fault("a family has at most one objective", extra)
        for keyword, most in _MOST_EXPRESSIONS.items():
            for part in (e for clause in self.clauses(keyword) for e in clause.expressions[most:]):
                raise self.fault(
                    f"`{keyword}` takes no further part: put a tuple in brackets", part
                )
        for clause in self.clauses("require") + self.clauses("assume"):
            for words in clause.expressions[1:]:
                self._string(words, "after the comma comes a message; join conditions with `and`")
        self._strings("statement")

    def _string(self, node: Node, fault: str) -> str:
        if not isinstance(node, Constant) or not isinstance(node.value, str):
            raise self.fault(fault, node)
        return node.value

    def _strings(self, keyword: str) -> list[str]:
        nodes = (node for clause in self.clauses(keyword) for node in clause.expressions)
        return [self._string(node, f"`{keyword}` takes text in quotes") for node in nodes]

    def _precision(self) -> int | None:
        node = self.expression("precision")
        digits = node.value if isinstance(node, Constant) else None
        if node is not None and (type(digits) is not int or not 1 <= digits <= 1000):
            raise self.fault("`precision` takes a number of digits from 1 to 1000", node)
        return digits

    def _bindings(self) -> dict[str, Node]:
        taken: set[str] = set()
        bindings = {}
        for statement in self.statements:
            if statement is self.header:
                names = [p.name for p in self.header.expressions if isinstance(p, Parameter)]
            elif statement is self.given:
                names = self.targets(self.given)
            else:
                names = [name.name for name in bound_names(statement)]
                bindings.update(dict.fromkeys(names, statement))
            for name in names:
                if name in taken:
                    raise self.fault(f"`{name}` is bound twice; give it another name", statement)
                taken.add(name)
        for clause in self.clauses("vary") + self.clauses("ladder"):
            for name in (set(self.targets(clause)) & taken) - set(self.parameters):
                raise self.fault(f"`{name}` is bound already, and is no parameter", clause)
        return bindings

    def check_names(self) -> None:
        """Refuse a name that is unknown, or out of reach where it is used."""
        for argument in (e for clause in self.clauses("original") for e in clause.expressions):
            if not isinstance(argument, Keyword) or argument.name not in self.parameters:
                raise self.fault("`original` gives parameters of the family by name", argument)
        answers = self.targets(self.given)
        drawing = self.clauses("vary") + self.clauses("ladder")
        unanswered = [*self.clauses("assume"), *self.clauses("solution"), *drawing]
        tests = [*self.clauses("require"), *filter(None, [self.objective])]
        scope = Scope(self.text)
        provided = ["near"] * bool(self.precision) + ["sample"] * bool(drawing)
        drawn = [name for clause in drawing for name in self.targets(clause)]
        scope.names.update(dict.fromkeys([*self.parameters, *answers, *provided, *drawn]))
        bindings = list(dict.fromkeys(self.bindings.values()))
        conditions = [clause.expressions[0] for clause in unanswered + tests]
        with self._uncharged():
            scope.check([self.code(node) for node in bindings + conditions])
        for binding in bindings:
            for use in self.code(binding).uses:
                later = self.bindings.get(use.name, binding).start > binding.start
                # A built-in would stand in for the name, until some clause had run its binding.
                if later and (not use.grip or builtin(use.name) is not None):
                    raise self.fault(f"`{use.name}` is used before it is bound", binding)
        for clause in unanswered:
            code = self.code(clause.expressions[0])
            used = (use.name for c in (code, *map(self.code, self.needs(code))) for use in c.uses)
            for name in (name for name in used if name in answers):
                raise self.fault(f"`{clause.keyword}` cannot depend on the answer `{name}`", clause)


def _with_hint(stop: Stop) -> str:
    return f"{stop.message} ({stop.hint})" if stop.hint else stop.message
