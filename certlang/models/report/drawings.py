"""Pictures of answers. A stored verdict does not hold its answer, so the reply is judged again."""

from __future__ import annotations

import json
import sys
from base64 import b64encode
from collections.abc import Sequence
from contextlib import closing
from functools import partial

from tqdm import tqdm

from certlang.exam.scoring import TRACKS
from certlang.families import BUILT_IN
from certlang.isolation import job_of
from certlang.models.report.attempts import Attempt
from certlang.models.report.measures import by_instance
from certlang.models.report.privacy import label, without_keys
from certlang.models.results import Options, judge_reply
from certlang.models.rows import case_of, reply_of, style_of
from certlang.models.stored import Row
from certlang.pictures import picture
from certlang.runtime.pool import Lost, Pool
from certlang.runtime.slices import cores

_LARGEST_SVG = 200_000  # bytes; a picture of many points is smaller as a PNG


def is_drawable(attempt: Attempt) -> bool:
    return attempt.family in BUILT_IN and attempt.status in ("valid", "invalid")


def draw(
    attempts: Sequence[Attempt], most: int, options: Options, jobs: int | None
) -> dict[Attempt, str | None]:
    """Data addresses of pictures: for the best answer to each instance, then the next best..."""
    ranked = [
        pair
        for rivals in by_instance(filter(is_drawable, attempts)).values()
        for pair in enumerate(sorted(rivals, key=lambda a: (not a.is_correct, -(a.score or 0))))
    ]
    chosen = [attempt for _, attempt in sorted(ranked, key=lambda pair: pair[0])[:most]]
    if not chosen:
        return {}
    rows = [attempt.row for attempt in chosen]
    job = job_of(partial(_draw, options=options), options.budget, options.memory)
    with closing(Pool(min(jobs or cores(), len(rows)))) as pool:
        drawn = (None if isinstance(each, Lost) else each for each in pool.map(job, rows))
        shown = tqdm(drawn, "drawing", len(rows), leave=False, unit=" pictures", disable=None)
        return dict(zip(chosen, shown, strict=True))


def _draw(row: Row, options: Options) -> str | None:
    result = row["result"]
    try:
        case = case_of({"problem": result["problem"]})
        by_the_exam = result["track"] in TRACKS and result["style"] == "json"
        style = "json" if by_the_exam else style_of(row, options.style)
        reply, used = reply_of(row, not result["had_feedback"], options.until_timeout)
        verdict = judge_reply(reply, case, style, row | used, options).verdict
        again = json.loads(json.dumps(verdict.to_json()))
        if any(again[key] != row["verdict"][key] for key in ("status", "objective", "witness")):
            return None  # it would not show what the page says
        if verdict.form is None or without_keys(reply) != reply:  # a label may be a key
            return None
        kind, image = "svg+xml", picture(verdict, "svg")
        if len(image) > _LARGEST_SVG:
            kind, image = "png", picture(verdict, "png")
    except Exception as error:  # a fault costs this picture, and not the report
        print(label(f"note: no picture of {result['problem']}: {error!r}"), file=sys.stderr)
        return None
    return f"data:image/{kind};base64,{b64encode(image).decode()}"
