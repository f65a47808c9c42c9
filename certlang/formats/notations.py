"""Other systems' spellings, rewritten to those that the readers know. Lines keep their numbers."""

from __future__ import annotations

import re

from certlang.runtime.budget import charge, hold

# A spreadsheet's #N/A or #DIV/0! is a broken cell: as a comment it would drop its row.
_COMMENT = re.compile(r"#(?!N/A|NAME\?|[A-Z/0]+!).*")
_COMMENT_LINE = re.compile(r"^[ \t]*(?:%|//|```).*", re.MULTILINE)
# Each row has a mark that the text must hold, which is far quicker to look for than the pattern.
_SPELLINGS = (
    ("\N{MINUS SIGN}", "\N{MINUS SIGN}", "-"),
    ("np.", r"np\.(?:u?int|float)[0-9]+\(([^()\n]*+)\)", r"\1"),
    ("Fraction(", r"Fraction\((-?[0-9]+), ?([0-9]+)\)", r"\1/\2"),
    ("Sqrt[", r"Sqrt\[([^\[\]\n]*+)\]", r"sqrt(\1)"),
    ("√", r"(?<=[0-9])√", "*√"),
    ("√", r"√(?:([0-9]+)|\(([^()\n]*+)\))", r"sqrt(\1\2)"),
    ("**", r"(?<=[0-9)])\*\*(?=[-0-9(])", "^"),
    ("`", r"(?<=[0-9.])`[0-9.]*+", ""),  # the precision of a number in Mathematica
    ("*^", r"(?<=[0-9.])\*\^(?=-?[0-9])", "e"),
    ("D", r"(\.[0-9]++)D(?=[-+][0-9])", r"\1e"),  # Fortran
    ("\\", r"\\(?:begin|end)(?:\{[\w*|]*+\})++|\\hline|\\\\[ \t]*+$", ""),
    ("&", "&", " "),
    ("|", r"^[ \t]*+\[-++(?:\+-++)*+\][ \t]*+$", ""),  # a rule between the blocks of a Sage matrix
    ("|", r"^[ \t]*+\|[-:| ]*+$", ""),  # the rule under the header of a Markdown table
)
_MATHEMATICA_PRODUCT = re.compile(r"(Sqrt\[[^\[\]\n]*+\](?= ++[0-9(S])|[0-9)](?= ++Sqrt\[)) ++")
_WHOLE = r" *+(-?[0-9]{1,18}) *+"
_RANGE = re.compile(rf"\[{_WHOLE}(?:,{_WHOLE})?\.\.{_WHOLE}\]")
_ASSIGNED = re.compile(r"^[ \t]*+([A-Za-z_]\w*+)[ \t]*+:?=", re.MULTILINE)
_KEYED = re.compile(r"""\s*+(?:\w++\s*+=\s*+)?(?=\{\s*+(?:[0-9]++|'[^'\n]*+')\s*+:)""")
_PYTHON = re.compile(
    r""""[^"\n]*+"|'(?P<quoted>[^'\n]*+)'|(?<![\w.])(?P<ratio>-?[0-9]++/[0-9]++)|"""
    r"(?<![\w.])(?P<key>[0-9]++)(?=\s*+:)|,(?=\s*+[\]})])"
    r"|\{(?P<set>[^{}:()]*+)\}|[()]|True|False|None"
)
_FLOAT = re.compile(r"[0-9]++(?=[.eE])(?:\.[0-9]*+)?(?:[eE]\+[0-9]++)?")
_IN_JSON = {"(": "[", ")": "]", ",": "", "True": "true", "False": "false", "None": "null"}


def uncommented(text: str) -> str:
    """The text with its comments and code fences blanked. Lines keep their numbers."""
    if "#" in text:
        text = _COMMENT.sub("", text)
    if "%" in text or "/" in text or "`" in text:
        text = _COMMENT_LINE.sub("", text)
    return text


def text_after(start: re.Match[str]) -> str:
    """The text that a match opens, with that opening blanked."""
    return "\n" * start[0].count("\n") + start.string[start.end() :]


def respelled(text: str) -> str:
    """Numbers as NumPy, Mathematica and Fortran print them; tables of LaTeX and Markdown."""
    if "Sqrt[" in text and "{" in text:
        text = _MATHEMATICA_PRODUCT.sub(r"\1*", text)
    if ".." in text:
        text = _RANGE.sub(_range_members, text)
    for mark, pattern, plain in _SPELLINGS:
        if mark in text:
            charge(50 * len(text), "reading the file")
            text = re.sub(pattern, plain, text, flags=re.MULTILINE)
    return text


def _range_members(found: re.Match[str]) -> str:
    """GAP prints a list of consecutive integers as [ 1 .. 3 ] or [ 1, 3 .. 7 ]."""
    first, last = int(found[1]), int(found[3])
    step = int(found[2]) - first if found[2] else 1
    if not step or (last - first) % step:
        return found[0]
    count = max((last - first) // step + 1, 0)
    charge(300 * count, "reading a range")
    hold(100 * count, "reading a range")
    return str(list(range(first, first + count * step, step)))


def as_json_object(text: str) -> str | None:
    """A dict of Python, or lines such as `U = [...]` and `V = [...]`, in the syntax of JSON."""
    if opening := _KEYED.match(text):
        text = text_after(opening)
    elif re.match(r"\s*+[A-Za-z_]\w*+[ \t]*+:?=", text) and text.count("=") > 1:
        text = _ASSIGNED.sub(r',"\1":', re.sub(r"(?m);;?$", "", text))
        text = "{" + text.replace(",", "", 1) + "}"
    else:
        return None
    charge(200 * len(text), "reading the file")
    return _PYTHON.sub(_json_token, text)


def _json_token(token: re.Match[str]) -> str:
    if token.lastgroup == "set":
        return "[" + token["set"].replace("'", '"') + "]"
    return f'"{token[token.lastgroup]}"' if token.lastgroup else _IN_JSON.get(token[0], token[0])


def counts_up(cells: list[str]) -> bool:
    """Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..."""
    return any(
        all(_spells(cell, number) for number, cell in enumerate(cells, start)) for start in (0, 1)
    )


def _spells(cell: str, number: int) -> bool:
    return cell == str(number) or bool(_FLOAT.fullmatch(cell) and float(cell) == number)
