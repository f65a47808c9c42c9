"""Statements as HTML, with their mathematics as MathML, which a browser sets with no script."""

from __future__ import annotations

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

_MATH = re.compile(
    r"(?<!\\)\$\$([^$]{1,4000})\$\$|\\\[(.{1,4000}?)\\\]"
    r"|(?<!\\)\$((?:\\.|[^$\\]){1,4000})\$|\\\((.{1,4000}?)\\\)",
    re.DOTALL,
)
# The converter passes on whatever it is given, links and styles too.
_TAGS = {"math", "mi", "mn", "mo", "mtext", "mspace", "mrow", "mstyle", "mpadded", "mphantom"}
_TAGS |= {"mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "mover", "munder", "munderover"}
_TAGS |= {"mtable", "mtr", "mtd"}
_ATTRIBUTES = {
    "display",
    "displaystyle",
    "form",
    "linethickness",
    "mathvariant",
    "stretchy",
    "width",
}
_INDEX = re.compile(r"([_^])(?:\(([^()\s]+)\)|([A-Za-z0-9]+))")
_INDEXED = re.compile(rf"\b[A-Za-z](?:{_INDEX.pattern})+")
_BRACED = r"\1{\2\3}"


def typeset(text: str) -> Markup:
    """Text with LaTeX between dollars, or in \\( \\) and \\[ \\]."""
    parts, done = [], 0
    for found in _MATH.finditer(text):
        parts += [escape(text[done : found.start()]), _formula(found)]
        done = found.end()
    return Markup().join([*parts, text[done:]])


def _formula(found: re.Match[str]) -> Markup:
    index = found.lastindex or 0
    if r"\def" in found[0] or "\\new" in found[0]:  # a macro may expand without end
        return escape(found[0])
    try:
        return _written(
            convert_to_element(found[index], display="block" if index < 3 else "inline")
        )
    except Exception:  # the converter has a class for each mistake, and no base for them
        return escape(found[0])


def _written(element: Element) -> Markup:
    tag = element.tag if element.tag in _TAGS else "mrow"
    attributes = Markup().join(
        Markup(' {}="{}"').format(*pair) for pair in element.items() if pair[0] in _ATTRIBUTES
    )
    content = Markup().join([html.unescape(element.text or ""), *map(_written, element)])
    return Markup("<{0}{1}>{2}</{0}>").format(tag, attributes, content)


def typeset_plain(text: str) -> Markup:
    """A built-in family's statement, which writes F_3^9 and <= with no dollars."""
    text = text.replace("<=", "\N{LESS-THAN OR EQUAL TO}").replace(" . ", " \N{MIDDLE DOT} ")
    text = re.sub(r"(?<=\d) x (?=\d)", " \N{MULTIPLICATION SIGN} ", text)
    return typeset(_INDEXED.sub(lambda found: f"${_INDEX.sub(_BRACED, found[0])}$", text))
