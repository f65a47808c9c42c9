"""Keeps API keys out of all that a run stores. A server may quote a key in its error."""

from __future__ import annotations

import re
from typing import Any

from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.model import Model
from pydantic import BaseModel

from certlang.models.keys import HIDDEN, keys_in_use


def scrubbed(value: Any, keys: list[str]) -> Any:
    """The value without the keys. Inspect's records and exceptions are changed in place."""
    if isinstance(value, str):
        for key in keys:
            value = value.replace(key, HIDDEN) if key in value else value
        return value
    if type(value) in (list, tuple):
        return type(value)(scrubbed(item, keys) for item in value)
    if isinstance(value, dict):
        return {name: scrubbed(item, keys) for name, item in value.items()}
    if isinstance(value, BaseException):
        value.args = scrubbed(value.args, keys)
        scrubbed([value.__cause__ or value.__context__], keys)
    if isinstance(value, (BaseModel, BaseException)):
        vars(value).update(scrubbed(vars(value), keys))
    return value


def plain_cause(error: BaseException) -> str:
    """Inspect's message on one line, without its markup."""
    text = re.sub(r"\[/?(?:bold|blue|red|italic)[a-z ]*\]", "", str(error)).removeprefix("ERROR: ")
    return scrubbed(" ".join(text.split()), keys_in_use())


def guard(model: Model) -> None:
    """Scrub whatever the provider gives back, before Inspect logs it or decides on a retry."""
    generate = model.api.generate
    keys = keys_in_use()

    async def guarded(*args: Any, **options: Any) -> Any:
        try:
            return scrubbed(await generate(*args, **options), keys)
        except Exception as error:
            scrubbed(error, keys)
            raise
        finally:
            # The provider records the raw response itself, in the event of this request.
            events = (event for event in reversed(transcript().events) if type(event) is ModelEvent)
            scrubbed(getattr(next(events, None), "call", None), keys)

    model.api.generate = guarded  # type: ignore[method-assign]
