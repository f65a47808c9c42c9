"""Running a whole text: a certificate, a problem, or an expression."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from certlang.interpreter.compile import compile_node, split_arguments
from certlang.interpreter.comprehensions import Generated
from certlang.interpreter.context import accounted, context, no_problem
from certlang.interpreter.depth import too_deep
from certlang.interpreter.evaluate import Compiler
from certlang.interpreter.scope import Borrows, Scope
from certlang.interpreter.views import as_list
from certlang.problems.family import Claim, Expectation, Family
from certlang.runtime.budget import current
from certlang.runtime.errors import Malformed, Span, Stop
from certlang.syntax import tree
from certlang.syntax.parse import parse_certificate, parse_expression
from certlang.syntax.tokens import tokens
from certlang.syntax.tree import Node
from certlang.values.packed import unpacked
from certlang.values.text import cut
from certlang.values.types import Stream, Value

MakeProblem = Callable[[str, Mapping[str, Value]], Family]


def run_certificate(
    text: str,
    make_problem: MakeProblem,
    problem: Family | None = None,
    borrows: Borrows | None = None,
) -> Claim:
    """What a certificate claims. `problem` is the caller's, which the text may only repeat."""
    try:
        statements = parse_certificate(text, rows=True)
        answer = _require_order(statements, text)
        if isinstance(first := statements[0], tree.Problem):
            del statements[0]
            problem = _stated_problem(first, text, make_problem, problem, borrows)
        if problem is None:
            raise no_problem()
        params = problem.params
        context().problem, context().parameters = problem, params
        scope = Scope(text, borrows)
        for name, value in params.items():
            scope.bind(name, value)
        results = _run(scope, statements)
        _refuse_expected_conditions(results, text)
    except Stop as error:
        if problem is not None:
            error.problem = str(problem)
        raise
    expectations = tuple(
        Expectation(node.relation, unpacked(value), _span(node, text))
        for node, value in results.items()
        if isinstance(node, tree.Expect)
    )
    return Claim(problem, results[answer], _span(answer.value, text), expectations)


def _refuse_expected_conditions(results: Mapping[Value, Value], text: str) -> None:
    """A truth value would be compared with the objective as 0 or 1."""
    for node, value in results.items():
        if isinstance(node, tree.Expect) and (
            isinstance(value, bool) or isinstance(node.value, tree.Logical)
        ):
            hint = "`expect` takes the objective's value: write `expect 8` or `expect >= 8`"
            fault = Malformed("wrong-type", "`expect` is given a condition, and no number", hint)
            fault.span = _span(node, text)
            raise fault


def read_problem(text: str) -> tuple[str, dict[str, Value]]:
    """The name and the parameters in text such as `capset(d=6)`."""
    if next(tokens(text))[1].text == "problem":
        node, *others = parse_certificate(text)
        if isinstance(node, tree.Problem) and not others:
            return node.name.name, _parameters(node.arguments, text)
    else:
        node = parse_expression(text)
        name, arguments = (node.function, node.arguments) if type(node) is tree.Call else (node, [])
        if isinstance(name, tree.Name):
            return name.name, _parameters(arguments, text)
    message = f"`{cut(text)}` does not name a problem"
    raise Malformed("bad-problem", message, "write it like capset(d=6)")


def evaluate_text(text: str, borrows: Borrows | None = None) -> Value:
    """The value of an expression, or of the `answer` that follows some bindings."""
    statements = _statements_with_answer(text)
    if statements is None:
        node = parse_expression(text)
        statements = [tree.Answer(node, start=node.start, stop=node.stop)]
    answer = _require_order(statements, text)
    return unpacked(_run(Scope(text, borrows), statements)[answer])


def _statements_with_answer(text: str) -> list[Node] | None:
    """None if the text is a lone expression, in which `answer` can only be part of a string."""
    if "answer" not in text:
        return None
    try:
        return [node for node in parse_certificate(text) if not isinstance(node, tree.Problem)]
    except Malformed:
        if any(token.text == "answer" for _, token in tokens(text)):
            raise
    return None


def _span(node: Node, text: str) -> Span:
    return Span(text, node.start, node.stop)


@contextmanager
def _placed(span: Span | None) -> Iterator[None]:
    try:
        yield
    except Stop as error:
        error.span = error.span or span
        raise
    except RecursionError:
        refusal = too_deep()
        refusal.span = span
        raise refusal from None


def _run(scope: Scope, statements: Sequence[Node]) -> dict[Node, Value]:
    """The values of the answer and of the expectations."""
    parts = [n.value if isinstance(n, (tree.Answer, tree.Expect)) else n for n in statements]
    codes = [compile_node(part, scope.text) for part in parts]
    scope.check(codes)
    results = {}
    for node, code in zip(statements, codes, strict=True):
        value = scope.run(code)
        if isinstance(value, Stream):
            with _placed(code.span):
                value = accounted(_settled, value)
        if not code.binds:
            results[node] = as_list(value)
    scope.names.clear()
    context().tables.clear()
    context().sweep(current())
    return results


def _settled(stream: Stream) -> Value:
    """A generator as a list, unless the problem can take it as a form."""
    problem = context().problem
    if problem is not None and (form := problem.form_of_stream(stream)) is not None:
        return form
    return stream.collect("list") if isinstance(stream, Generated) else stream.listed()


def _require_order(statements: Sequence[Node], text: str) -> tree.Answer:
    answer = None
    for place, node in enumerate(statements):
        fault = None
        follows_expect = place > 0 and isinstance(statements[place - 1], tree.Expect)
        if isinstance(node, tree.Problem) and place:
            fault = "misplaced-problem", "`problem` must be the first statement", "move it up"
        elif isinstance(node, tree.Answer) and answer is not None:
            fault = "two-answers", "there is an `answer` already", "keep one of them"
        elif follows_expect and not isinstance(node, tree.Expect):
            fault = "misplaced-expect", "nothing can follow `expect`", "move `expect` to the end"
        if fault is not None:
            raise Malformed(*fault, _span(node, text))
        answer = node if isinstance(node, tree.Answer) else answer
    if answer is None:
        last = statements[-1] if statements else tree.Node()
        names = tree.bound_names(last)
        hint = f"end it with `answer {cut(names[0].name) if names else '...'}`"
        raise Malformed("no-answer", "the certificate has no `answer`", hint, _span(last, text))
    return answer


def _parameters(
    arguments: Sequence[Node], text: str, borrows: Borrows | None = None
) -> dict[str, Value]:
    positional, named = split_arguments(Compiler(text), arguments)
    if positional:
        message = "the parameters of a problem need their names"
        raise Malformed("bad-parameter", message, "as in capset(d=6)", _span(positional[0], text))
    params = {}
    for name, node in named.items():
        value = (
            node.value if isinstance(node, tree.Constant) else Scope(text, borrows).evaluate(node)
        )
        params[name] = value.listed() if isinstance(value, Stream) else as_list(unpacked(value))
    return params


def _stated_problem(
    node: tree.Problem, text: str, make: MakeProblem, asked: Family | None, borrows: Borrows | None
) -> Family:
    with _placed(_span(node, text)):
        stated = make(node.name.name, _parameters(node.arguments, text, borrows))
        if asked is not None and stated != asked:
            message = f"the certificate is for {stated}, but the problem is {asked}"
            raise Malformed(
                "wrong-problem", cut(message, 400), "correct or remove the `problem` line"
            )
    return asked or stated
