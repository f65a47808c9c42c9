"""Other systems' spellings, rewritten to those that the readers know. Lines keep their numbers."""

from __future__ import annotations

import re

from certlang.runtime.budget import charge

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
    ("|", r"^[ \t]*+\|[-:| ]*+$", ""),  # the rule under the header of a Markdown table
)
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
    for mark, pattern, plain in _SPELLINGS:
        if mark in text:
            charge(50 * len(text), "reading the file")
            text = re.sub(pattern, plain, text, flags=re.MULTILINE)
    return text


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
