"""A reply as text or as chat messages, whichever library made it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from certlang.models.turns import reasoning_of
from certlang.runtime.errors import Malformed
from certlang.values.types import kind_of

CODE_TOOL = "python"
_MODEL_ROLES = ("assistant", "model", "ai")
_HIDDEN_BLOCKS = ("think", "reasoning", "summary")  # parts of the names of their types


def newest_first(reply: Any) -> Iterator[tuple[str, bool]]:
    """What the model wrote and what its code printed, and which of the two each text is."""
    if reply is None or isinstance(reply, (str, bytes)):
        yield reply.decode(errors="replace") if isinstance(reply, bytes) else reply or "", False
        return
    messages = reply if isinstance(reply, (list, tuple)) else [reply]
    if hasattr(reply, "tolist"):  # a column of a data frame holds its lists as arrays
        messages = list(reply) if getattr(reply, "ndim", 0) == 1 else messages
    if messages and all(map(_is_block, messages)):
        yield _text_of(messages), False
        return
    if not all(_is_message(each) or _is_block(each) for each in messages):
        message = f"a reply is text or a list of chat messages, but this is {kind_of(reply)}"
        raise Malformed("bad-reply", message)
    for each in reversed(messages):
        is_code_output = CODE_TOOL in (
            _field(each, "name"),
            _field(each, "function"),
            purpose(each),
        )
        role = _field(each, "role") or (None if isinstance(each, Mapping) else _field(each, "type"))
        is_thought = _is_hidden(each) or _field(each, "channel") == "analysis"
        if is_code_output or ((role or "assistant") in _MODEL_ROLES and not is_thought):
            text = message_text(each)
            yield text if text.strip() else _finished_reasoning(each), is_code_output


def plain_reply(reply: Any) -> Any:
    """The same reply in plain data, which can be sent to a worker."""
    if reply is None or type(reply) is str:
        return reply
    texts = reversed(list(newest_first(reply)))
    return [
        {"content": str(text), "name": CODE_TOOL if is_code else None} for text, is_code in texts
    ]


def is_part_of_a_prompt(value: Any) -> bool:
    return not isinstance(value, str) and _field(value, "role") in ("system", "user")


def purpose(message: Any) -> Any:
    """Why a run sent a message of its own: "feedback", or "python" for the output of code."""
    metadata = _field(message, "metadata")
    return metadata.get("purpose") if isinstance(metadata, Mapping) else None


def message_text(message: Any) -> str:
    return _text_of(_field(message, "content") or _field(message, "parts"))


def _finished_reasoning(message: Any) -> str:
    """Inspect sets the reasoning apart. Where the model ended of itself, that is put back."""
    has_ended = _field(_field(message, "metadata"), "finish_reason") == "stop"
    if not has_ended or not isinstance(message, Mapping) or message.get("tool_calls"):
        return ""
    reasoning = reasoning_of(message)
    return reasoning and f"<think>{reasoning}</think>"


def _field(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)


def _is_message(value: Any) -> bool:
    if isinstance(value, Mapping):
        return "content" in value or "role" in value
    return hasattr(value, "content") or hasattr(value, "role")


def _is_block(value: Any) -> bool:
    has_type = isinstance(_field(value, "type"), str)
    return not _is_message(value) and (has_type or isinstance(_field(value, "text"), str))


def _is_hidden(block: Any) -> bool:
    kind = _field(block, "type")
    is_named_so = isinstance(kind, str) and any(word in kind for word in _HIDDEN_BLOCKS)
    return is_named_so or _field(block, "thought") is True


def _text_of(content: Any) -> str:
    """Text, or blocks of content, of which those that hold reasoning are left out."""
    if content is None or isinstance(content, str):
        return content or ""
    blocks = content if isinstance(content, (list, tuple)) else [content]
    texts = (b if isinstance(b, str) else _field(b, "text") for b in blocks if not _is_hidden(b))
    return "\n".join(text for text in texts if isinstance(text, str))
