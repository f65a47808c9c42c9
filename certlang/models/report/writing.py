"""A table as aligned text, or as rows of LaTeX."""

from __future__ import annotations

import re

from certlang.families.declared.statement import escaped
from certlang.models.report.tables import LONGEST_NAME, Table
from certlang.render import cells
from certlang.values.text import cut


def as_text(table: Table) -> str:
    grid = [[cut(cell, LONGEST_NAME) for cell in row] for row in (table.headings, *table.rows)]
    widths = [max(map(cells, column)) for column in zip(*grid, strict=True)]
    lines = [table.title]
    for name, *figures in grid:
        padded = (
            " " * (w - cells(cell)) + cell for cell, w in zip(figures, widths[1:], strict=True)
        )
        lines.append("  ".join([name + " " * (widths[0] - cells(name)), *padded]))
    return "\n".join([*lines, *(cut(note, 2000) for note in table.notes)]) + "\n"


def as_latex(table: Table) -> str:
    """The body of a `tabular`, with the title, headings and notes as comments."""
    lines = [f"% {table.title}", f"% {' & '.join(table.headings)}"]
    for row in table.rows:
        # After the \\ of the row before, LaTeX would take a leading [ or * as an argument.
        guard = "{}" if row[0].lstrip().startswith(("[", "*")) else ""
        text = re.sub("-(?=-)", "-{}", " & ".join(map(escaped, row)))  # or -- would be a dash
        lines.append(rf"{guard}{text} \\")
    return "\n".join([*lines, *(f"% {note}" for note in table.notes)]) + "\n"
