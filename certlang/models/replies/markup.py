"""Takes the typography out of a boxed answer, so that each mark has one spelling."""

from __future__ import annotations

import re

from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed

_FONTS = (
    "text textbf textrm textit texttt textsf textnormal mathbf mathrm mathit mathtt mathsf "
    "boldsymbol bm mathcal operatorname mbox boxed fbox"
)
_LAYOUT = (
    "left right middle big bigl bigr Big Bigl Bigr bigg biggl biggr Bigg Biggl Biggr hline vline "
    "toprule midrule bottomrule displaystyle textstyle scriptstyle small footnotesize scriptsize "
    "large Large LARGE normalsize tiny limits nonumber notag allowbreak bf rm tt ! ( ) [ ]"
)
_SPELLINGS = {
    "": f"{_FONTS} {_LAYOUT}",
    " ": ", ; : > enspace thinspace space",
    "\n": "quad qquad",
    ";": "\\ n newline cr",
    "[": "lbrack",
    "]": "rbrack",
    "(": "{ lbrace lparen langle left.",
    ")": "} rbrace rparen rangle right.",
    "()": "emptyset varnothing",
    "=": "mapsto coloneqq",
    "_": "_",
}
_COMMANDS = {name: mark for mark, names in _SPELLINGS.items() for name in names.split()}
_DASHES = "\u2212\u2010\u2011\u2012\u2013\u2014\ufe63\uff0d"  # the first is the minus sign
_CHARACTERS = str.maketrans(
    {"$": "", "\r": "", "⟨": "(", "⟩": ")", "∅": "()", "↦": "=", "\uff0c": ","}
    | dict.fromkeys(_DASHES, "-")
    | dict.fromkeys("~\xa0\u2009\u202f", " ")
    | dict.fromkeys("\u2018\u2019“”`", '"')
)
_ENDS_OPERAND = ("pi", "rfloor", "rceil", "rvert")

_BRACED = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_COMMAND = re.compile(
    r"\\(?:(?P<row>\\)(?:\s*+\[\s*-?[0-9.]+\s*(?:pt|em|ex|mm|cm)\s*\])?"
    r"|(?P<bar>(?:left|right)\s*+(?:\||\\vert))"
    rf"|(?P<unseen>(?:(?:text)?color|[hv]?phantom|[hv]space\*?|cline){_BRACED})"
    r"|(?P<name>(?:left|right)\.|n(?!(?:e|eq|eg|u|ot|otin|otag|onumber|ewline)\b)|[A-Za-z]+|.)"
    r"(?P<gap>\s*+))",
    re.DOTALL,
)
_COLUMNS = re.compile(
    r"(\\begin\{(?:array|tabular|alignedat|alignat\*?)\})\s*+(?:\[[tbc]\])?"
    rf"(?=\{{\s*+(?:[lcr|@*:]|p\{{|[0-9]\}}))({_BRACED})"
)
_FONT = re.compile(rf"(\\[A-Za-z]++)?\\(?:{'|'.join(_FONTS.split())})\s*+\{{([^{{}}]*+)\}}")
_BRACE = re.compile(rf"\\(?:under|over)brace\s*+\{{([^{{}}]*+)\}}(?:\s*+[_^]\s*+({_BRACED}|\w))?")
_THOUSANDS = re.compile(
    r"(?<![0-9.])[1-9][0-9]{0,2}(?:(?:\\,|(?:\{,\}| ?,(?=\\!))(?:\\[!,]| )*+)[0-9]{3})++(?![0-9])"
)
_TIGHT_SEPARATOR = re.compile(r"[0-9],\\! *+(?![0-9]{3}(?![0-9]))[0-9]")
_TIGHT_THOUSANDS = re.compile(r"[0-9],\\! *+[0-9]{3}(?![0-9])")
_AND = re.compile(r"(?:,\s*+)?(?<![\w\\])and\b")
_LABEL = re.compile(r"(?<![^,;&(\n])[ \t]*+[A-Za-z]{3}[A-Za-z0-9 ]{0,30}+:(?!=)")
NAMES_A_SIZE = re.compile(r"(?i:\b(?:size|cardinality|count|elements)\b)|\|\s*+[A-Z]\s*+\||#")
_BEFORE_EQUALS = re.compile(r"(?<![;&:\s])[;&:\s]++=[&\s]*+|=[&\s]++")
_LINE_BREAK = re.compile(
    r"""(?<=[\w)\]}!"'.|])[ \t]*+\n\s*+"""
    r"""(?=[\w(\["'|√]|-\S|\\(?!cdot|times|div|ast|r[a-z]+|end|approx))"""
)
_UNCLEAR = re.compile(
    r"(?P<dots>\\(?:[lcvd]?dots[a-z]?)|\.\s?\.|[…⋯⋮⋱])"
    r"|(?P<sign>\\(?:pm|mp)(?![a-zA-Z])|[±∓])"
    r"|(?P<relation>[<>≤≥≠]|(?<![0-9)}])!=|\\(?:[lg]eq?|neq?|not)(?![a-zA-Z]))"
    rf"|(?P<range>[0-9]\s*+(?:[{_DASHES[1:]}]|--|\\text\{{-++\}})\s*+[0-9])"
    r"|(?P<gap>,\s*+,)"
)
_WHY = {
    "dots": "the answer leaves entries out with `{}`; write every entry in full",
    "sign": "`{}` does not say which sign is meant; write each value by itself",
    "relation": "the answer has the relation `{}`; give the values alone",
    "range": "`{}` may be a range or a difference; write every entry in full",
    "gap": "the answer has an empty entry, at `{}`",
}


def plain_markup(text: str) -> str:
    """Brackets become round or square, rows end in `;`, and fonts and spacing go."""
    charge(300 * len(text) + 1500 * text.count("\\"), "reading LaTeX")
    if unclear := _UNCLEAR.search(text.replace("\\right.", "").replace("\\,", " ")):
        raise Malformed("unclear", _WHY[str(unclear.lastgroup)].format(unclear[0][:20]))
    if (found := _TIGHT_THOUSANDS.search(text)) and _TIGHT_SEPARATOR.search(text):
        message = f"`{found[0]}` may be one number or two; use commas only between entries"
        raise Malformed("unclear", message)
    text = _THOUSANDS.sub(lambda found: re.sub(r"\D", "", found[0]), text)
    if "\\" in text:
        text = _FONT.sub(_without_font, _COLUMNS.sub(r"\1", text))
        text = _COMMAND.sub(_respelled, _BRACE.sub(_without_brace, text))
    text = _AND.sub(",", text.translate(_CHARACTERS))
    text = _BEFORE_EQUALS.sub("=", _LABEL.sub(_as_a_name, text) if ":" in text else text)
    return _LINE_BREAK.sub(";", text).strip().removesuffix(".")


def _as_a_name(label: re.Match[str]) -> str:
    return "size=" if NAMES_A_SIZE.search(label[0]) else "label="


def _without_font(font: re.Match[str]) -> str:
    """The content must not become part of the name of a command before it."""
    return f"{font[1]} {font[2]}" if font[1] else font[2]


def _respelled(command: re.Match[str]) -> str:
    name, gap = command["name"], command["gap"]
    if name is None:
        return ";" if command["row"] else command[0] if command["bar"] else ""
    if name in _COMMANDS or name.isspace():
        return _COMMANDS.get(name, " ") + gap
    return (
        command[0]
        if name in _ENDS_OPERAND or name in ("begin", "end")
        else f"\\{name}{' ' * bool(gap)}"
    )


def _without_brace(brace: re.Match[str]) -> str:
    """A label that only counts what stands over the brace says nothing new."""
    content, label = brace[1], re.sub(r"\\[A-Za-z]+", "", brace[2] or "")
    count = content.count(",") + 1 if "," in content else len("".join(content.split()))
    if re.findall(r"[0-9]+|\b[A-Za-z]\b", label) not in ([], [str(count)]):
        message = "it is not clear what the label of a brace stands for; write every entry in full"
        raise Malformed("unclear", message)
    return content
