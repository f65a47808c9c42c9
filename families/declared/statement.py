"""The statement of a problem, with the values of its parameters filled in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from certlang.families.declared.annotations import type_of
from certlang.families.declared.evaluation import Evaluation
from certlang.families.declared.reading import Definition
from certlang.runtime.budget import charge
from certlang.runtime.errors import FamilyFault, Malformed
from certlang.syntax.parse import parse_expression
from certlang.syntax.tree import Node
from certlang.values.text import number_text, printing_steps, show
from certlang.values.types import Value
from certlang.values.unfolded import charge_walk

_STRING = re.compile(r"""#.*|r?("{3}|'{3}|"|')((?:\\[\s\S]|[^\\])*?)\1""")
_MATH = re.compile(r"((?<!\\)\$\$?(?:\\.|[^$\\])+\$\$?)")
_BRACES = re.compile(r"(?<!\\)\{([^{}]*)\}")
_VARIABLE = re.compile(r"(?<![\w\\])[^\W\d]\w*\b(?!\()|\\")
_TAKES_GROUP = re.compile(r"(?:[_^}]|\\[a-zA-Z]+)$")
_SPECIAL = {
    **{character: "\\" + character for character in "{}$&#_%"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def escaped(text: str) -> str:
    """Plain text as LaTeX."""
    return "".join(_SPECIAL.get(character, character) for character in text)


def statement(evaluation: Evaluation, latex: bool) -> str:
    definition = evaluation.definition
    node = definition.expression("statement")
    if node is None:
        pieces = [(_plain_statement(evaluation), False)]
    else:
        pieces = list(_pieces(node, evaluation))
    text = "".join(escaped(text) if latex and not is_math else text for text, is_math in pieces)
    if definition.precision:
        text += (
            " Give exact values, or decimals with which every equation holds to a relative error"
            f" of $10^{{-{definition.precision}}}$."
        )
    return text


def _plain_statement(evaluation: Evaluation) -> str:
    definition = evaluation.definition
    kind = type_of(definition.given.expressions[0], evaluation).describe()
    conditions = "; ".join(map(definition.message, definition.clauses("require")))
    text = f"Find {kind}, called {', '.join(definition.targets(definition.given))}"
    text += f", such that: {conditions}." if conditions else "."
    if definition.objective:
        text += f" {definition.quote(definition.objective).replace('m', 'M', 1)}."
    values = (f"{name} = {_text(evaluation.names[name])}" for name in definition.parameters)
    return text + (f" Here {', '.join(values)}." if definition.parameters else "")


def _pieces(node: Node, evaluation: Evaluation) -> Iterator[tuple[str, bool]]:
    """Stretches of text, and whether each is mathematics."""
    # The source is read, and not the string's value, in which \frac would start with a form feed.
    source = evaluation.definition.text[node.start : node.stop]
    raw = "".join(found[2] or "" for found in _STRING.finditer(source))
    paragraphs = re.split(r"\n\s*\n", raw.strip())
    template = "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
    for index, part in enumerate(_MATH.split(template)):
        if index % 2:
            yield _BRACES.sub(lambda found: _in_math(found, node, evaluation), part), True
            continue
        for place, piece in enumerate(_BRACES.split(part)):
            is_placeholder = place % 2
            text = _text(_value(piece, node, evaluation)) if is_placeholder else None
            yield re.sub(r"""\\([{}$"'])""", r"\1", piece) if text is None else text, False


def _in_math(found: re.Match[str], node: Node, evaluation: Evaluation) -> str:
    """In mathematics, braces are LaTeX's own unless all the variables in them are the family's."""
    variables = _VARIABLE.findall(found[1])
    if not variables or not all(_is_stated(name, evaluation.definition) for name in variables):
        return found[0]
    if re.search(r"\\(text|math|operatorname)[a-z]*$", found.string[: found.start()]):
        return found[0]
    value = _value(found[1], node, evaluation)
    text = _text(value).replace("{", r"\{").replace("}", r"\}")
    if isinstance(value, Fraction):
        top, bottom = map(number_text, abs(value).as_integer_ratio())
        text = "-" * (value < 0) + rf"\frac{{{top}}}{{{bottom}}}"
    return f"{{{text}}}" if _TAKES_GROUP.search(found.string[: found.start()]) else text


def _is_stated(name: str, definition: Definition) -> bool:
    binding = definition.bindings.get(name)
    return name in definition.parameters or bool(binding and binding.start < definition.given.start)


def _value(text: str, node: Node, evaluation: Evaluation) -> Value:
    try:
        return evaluation.value(parse_expression(text), once=True)
    except (Malformed, FamilyFault) as error:
        message = f"cannot fill in {{{text}}}: {error}; for a plain brace, write \\{{ or \\}}"
        raise evaluation.definition.fault(message, node) from None


def written_out(value: Value) -> str:
    """A value as the language writes it, with nothing cut."""
    charge(printing_steps(value) + 20 * charge_walk(value, "writing a value"), "writing a value")
    return show(value, 1 << 60)


def _text(value: Value) -> str:
    return value if isinstance(value, str) else written_out(value).replace("set()", "{}")
