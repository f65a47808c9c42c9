"""What the docstrings say of each built-in, for the reference, the editor and models.

`python -m certlang.interpreter.builtins.catalogue` prints the reference page.
"""

from __future__ import annotations

import sys
from inspect import cleandoc, getdoc
from typing import NamedTuple

from certlang.interpreter import prelude
from certlang.interpreter.builtins import TOPICS, definition
from certlang.syntax.parse import parse_certificate

_HEADER = """\
# Built-in names

<!-- From the docstrings, by `python -m certlang.interpreter.builtins.catalogue`. -->

A name that Python has means here what it means there. `x.f(a)` is `f(x, a)`, and a certificate may
bind any of these names again. Each call is charged to the budget by the size of its work, before
the work starts. The names of the *prelude* are written in the language itself, and are used alike.
"""


class Entry(NamedTuple):
    name: str
    signature: str
    topic: str
    meaning: str  # Markdown
    examples: tuple[tuple[str, str], ...]  # an expression and its value


def describe(name: str) -> Entry | None:
    """The entry of a built-in, or of a public name of the prelude, whose topic is "prelude"."""
    topic = next((topic for topic, names in TOPICS.items() if name in names.split()), None)
    docstring = _prelude_docstring(name) if topic is None else getdoc(definition(name)) or name
    if docstring is None:
        return None
    signature, _, rest = docstring.partition("\n")
    meaning, _, shown = rest.partition("Example:")
    examples = []
    for line in shown.splitlines():
        expression, arrow, value = line.removeprefix("Example:").partition("#=>")
        if arrow:
            examples.append((expression.strip(), value.strip()))
    return Entry(name, signature, topic or "prelude", meaning.strip(), tuple(examples))


def _prelude_docstring(name: str) -> str | None:
    if name.startswith("_") or name not in prelude.sources():
        return None
    (statement,) = parse_certificate(prelude.sources()[name])
    docstring = getattr(statement, "docstring", None)
    return cleandoc(docstring.value) if docstring else name


def catalogue() -> list[Entry]:
    """Every built-in, topic by topic. This imports them all."""
    described = (describe(name) for names in TOPICS.values() for name in names.split())
    return [entry for entry in described if entry is not None]


def reference_page() -> str:
    topics = {topic: names.split() for topic, names in TOPICS.items()}
    topics |= {f"prelude: {stem}": list(names) for stem, names in prelude.files().items()}
    index, sections = [_HEADER, "| topic | names |\n|---|---|"], []
    for topic, names in topics.items():
        entries = [entry for entry in map(describe, names) if entry is not None]
        listed = " ".join(f"`{entry.name}`" for entry in entries)
        index.append(f"| [{topic}](#{topic.replace(': ', '-')}) | {listed} |")
        sections.append(f"\n## {topic.capitalize()}")
        for entry in entries:
            lines = "\n".join(f"{expression}  #=> {value}" for expression, value in entry.examples)
            sections.append(
                f"\n### `{entry.signature}`\n\n{entry.meaning}\n\n```text\n{lines}\n```"
            )
    return "\n".join(index + sections) + "\n"


if __name__ == "__main__":
    sys.stdout.write(reference_page())
