"""The samples of a log of Inspect as rows, whether or not the task was one of certlang's."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from certlang.models.turns import Row, finish_reason, rejection, tokens_of, totals
from certlang.runtime.errors import Malformed
from certlang.runtime.extras import require

ATTEMPT_KEY = "certlang"  # under which a sample of Inspect keeps what is known of its attempt
_NAMING_KEYS = ("problem", "call_id", "family", "params", "style", "variation")


def is_log(path: Path) -> bool:
    if path.suffix != ".json" or not path.is_file():
        return path.suffix == ".eval"
    with path.open("rb") as stream:
        head = stream.read(300)
    return b'"status"' in head and b'"eval"' in head


def log_rows(path: Path) -> Iterator[tuple[str, Row]]:
    """Each with its place, for messages."""
    logs = require("inspect_ai.log", "run")
    try:
        log = logs.read_eval_log(str(path), resolve_attachments=True)
    except OSError:
        raise
    except Exception as error:  # Inspect lets out the errors of its zip, JSON and schema readers
        raise Malformed("bad-log", f"{path} is not a whole log of Inspect: {error}") from None
    for sample in log.samples or ():
        messages = [each.model_dump(mode="json", exclude_none=True) for each in sample.messages]
        row = {"model": log.eval.model, "sample": sample.epoch - 1}
        if about := sample.metadata.get(ATTEMPT_KEY):
            row |= {**about, "messages": messages, **totals(messages)}
        else:
            row |= _of_another_task(sample, messages, log.eval.model)
        row |= {"error": sample.error.message} if sample.error else {}
        yield f"{path}, sample {sample.id}", row


def _of_another_task(sample: Any, messages: list[Row], model: str) -> Row:
    """Its messages do not say what they took, so that comes from the sample's own records."""
    row = {key: sample.metadata[key] for key in _NAMING_KEYS if key in sample.metadata}
    requests = [event for event in sample.events if event.event == "model" and event.model == model]
    tools = {tool.name for request in requests for tool in request.tools}
    tools |= {call["function"] for each in messages for call in each.get("tool_calls", ())}
    row |= {"id": sample.id, "tools": sorted(tools), "messages": messages}
    row |= tokens_of(sample.model_usage.get(model) or sample.output.usage)
    if cause := rejection(sample.output):
        is_stored = bool(messages) and messages[-1]["role"] == "assistant"
        return row | {"messages": messages[:-1] if is_stored else messages, "error": cause}
    if sample.limit is not None and sample.limit.type == "token":
        return row | {"finish_reason": "length"}
    return row | ({"finish_reason": finish_reason(sample.output)} if sample.output.choices else {})
