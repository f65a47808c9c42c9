"""Which of some named columns hold data, and in what order. Tables and JSON records share this."""

from __future__ import annotations

import re
from collections.abc import Callable

from certlang.families.answers.objects import Colouring, Graph
from certlang.formats.headings import NUMBERED_NAME, WORD_COLUMNS, is_numeric
from certlang.formats.listing import row_width
from certlang.formats.notations import counts_up
from certlang.formats.reading import Reading
from certlang.formats.rows import ambiguous
from certlang.runtime.budget import charge
from certlang.values.text import cut

_AXIS = re.compile(r"(?:c|cent(?:er|re)[ _]?)?([xyz])(?:[ _]?cent(?:er|re))?|(r)(?:ad(?:ius|ii)?)?")
_SECOND_COLUMNS = WORD_COLUMNS | {"target", "to", "dst", "v"}
_REMARKS = {"norm", "norm2", "weight", "type", "orbit", "score"}
_PANDAS_INDEX = {"", "index", "level_0", "unnamed: 0"}  # of a filtered frame, it has gaps


def data_columns(
    names: list[str], cells_of: Callable[[int], list[str]], reading: Reading
) -> list[int]:
    """The places of the columns to read. `names` are in lower case."""
    places = list(range(len(names)))
    kept = [place for place in places if not _is_remark(names, place, cells_of, reading)] or places
    if len(kept) > 1 and kept[0] == 0 and _is_index([names[i] for i in kept], cells_of(0), reading):
        kept = kept[1:]
    for place in sorted(set(places).difference(kept)):
        reading.note(f"column {place + 1} ({cut(names[place]) or 'no name'}) was not read")
    ordered = [kept[i] for i in _usual_order([names[place] for place in kept])]
    if ordered != kept:
        reading.note(f"read the columns in the order {cut(', '.join(names[i] for i in ordered))}")
    return ordered


def axis_of(name: str) -> str | None:
    """x, y, z or r, for a name such as `center_x` or `radius`."""
    found = _AXIS.fullmatch(name)
    return found and (found[1] or found[2])


def _is_remark(
    names: list[str], place: int, cells_of: Callable[[int], list[str]], reading: Reading
) -> bool:
    kind, name = reading.answer, names[place]
    if name in _REMARKS and row_width(kind) != 1:  # in a list of numbers, these may be the data
        return True
    if name in ("id", "idx", "index", "no", "no.") and place:
        return counts_up(cells_of(place)) and not isinstance(kind, Colouring)
    is_past_pair = (
        isinstance(kind, (Graph, Colouring)) and place > 1 and name not in _SECOND_COLUMNS
    )
    if reading.has_labels and not is_past_pair:
        return False
    cells = cells_of(place)
    if len(cells) < 2 or is_numeric(cells[0]):
        return False
    charge(1000 * len(cells), "reading the columns")
    return not any(is_numeric(cell) or not cell[:1].isalpha() for cell in cells)


def _is_index(names: list[str], cells: list[str], reading: Reading) -> bool:
    """Whether the first column only numbers or names the rows."""
    name, others = names[0], names[1:]
    if isinstance(reading.answer, Colouring):  # there the numbers of the rows are data
        return name in _PANDAS_INDEX and len(others) > 1
    if name in _PANDAS_INDEX or (name == "id" and not reading.has_labels):
        return True
    width = reading.given(row_width(reading.answer))
    if width == len(names) or not counts_up(cells):
        return False
    if name in ("id", "idx", "no", "no.") or width == len(others):
        return True
    if _are_alike(names) or len(cells) < 3:
        return False
    if _are_alike(others):
        return True
    message = f"the column {cut(name)} counts the rows: it may be an index, or data"
    raise ambiguous(message, "name it `index`, or give the length of a row in the problem")


def _are_alike(names: list[str]) -> bool:
    stems = {name.rstrip("0123456789") for name in names}
    are_numbered = len(stems) == 1 and all(map(NUMBERED_NAME.fullmatch, names))
    letters = [ord(name) for name in names if len(name) == 1]
    are_letters = letters[:1] and letters == list(range(letters[0], letters[0] + len(names)))
    return are_numbered or bool(are_letters) or all(map(axis_of, names))


def _usual_order(names: list[str]) -> list[int]:
    """Axes go x, y, z and then the radius, and x1, x2, x3 by number. Others stay as they are."""
    places = list(range(len(names)))
    axes = [axis_of(name) or "" for name in names]
    if all(axes):
        return sorted(places, key=lambda place: "xyzr".index(axes[place]))
    if _are_alike(names):
        return sorted(places, key=lambda place: (len(names[place]), names[place]))
    return places
