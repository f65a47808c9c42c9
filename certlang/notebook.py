"""A verdict as Jupyter shows it: its text with the proof, and its picture if one can be drawn."""

from __future__ import annotations

from base64 import b64encode
from html import escape

from certlang.problems.verdict import Verdict
from certlang.render import verdict_text
from certlang.runtime.extras import MissingExtra


def verdict_html(verdict: Verdict) -> str:
    text = f"<pre>{escape(verdict_text(verdict, explain=True))}</pre>"
    if verdict.form is None:
        return text
    try:
        from certlang.pictures import picture

        image = b64encode(picture(verdict, "svg")).decode()
    except MissingExtra:
        return text
    return f'{text}<img alt="a picture of the answer" src="data:image/svg+xml;base64,{image}">'
