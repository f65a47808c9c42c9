"""A picture of an answer, with its witness or its limiting feature marked."""

from __future__ import annotations

import io
import threading
import warnings
from typing import TYPE_CHECKING, Any

from certlang.problems.verdict import Verdict
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Stop
from certlang.runtime.extras import require

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("svg", "png")
_SECONDS = 5  # of counted work; past that, an answer is drawn as its structure
_MEMORY = 1 << 30
_STYLE = {
    "axes.edgecolor": "#9aa3ad",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 9,
    "font.size": 9,
    "svg.fonttype": "none",
    "svg.hashsalt": "certlang",  # else the ids are random
    "text.parse_math": False,  # a label with $ in it is text
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
}
_settings_lock = threading.Lock()  # Matplotlib's settings are shared by all threads


def picture(verdict: Verdict, format: str = "svg") -> bytes:
    """An SVG or PNG image. The same verdict gives the same bytes.

    An answer too large to list is drawn as its structure, and a verdict that has no answer
    as its caption alone. Raises `MissingExtra` without Matplotlib.
    """
    if format not in FORMATS:
        raise ValueError(f"the format of a picture is svg or png, not {format!r}")
    matplotlib = require("matplotlib", "plot")
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    with _settings_lock, matplotlib.rc_context(defaults | _STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        image = io.BytesIO()
        metadata: dict[str, Any] = {"Date": None, "Creator": None}
        metadata = metadata if format == "svg" else {"Software": None}
        figure(verdict).savefig(image, format=format, dpi=120, metadata=metadata)
    return image.getvalue()


def figure(verdict: Verdict) -> Figure:
    from certlang.pictures import canvas
    from certlang.pictures.choice import drawings_for

    if verdict.family is None or verdict.form is None:
        return canvas.Canvas(verdict).captioned("")
    with Budget(_SECONDS, _MEMORY):
        drawings = drawings_for(verdict.family)
    for draw in drawings:
        sheet = canvas.Canvas(verdict)
        try:
            with Budget(_SECONDS, _MEMORY):
                return sheet.captioned(draw(sheet))
        except (Stop, canvas.NotDrawable):
            continue
    return canvas.Canvas(verdict).captioned("")
