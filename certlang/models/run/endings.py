"""Tells a model's reply from a request that failed, which Inspect may hand over as a reply."""

from __future__ import annotations

from typing import Any

from inspect_ai._util.constants import NO_CONTENT
from inspect_ai.model import ChatMessage, Model, ModelOutput

from certlang.models.run.requests import leaves, without_conversation
from certlang.models.turns import Row, finish_reason, rejection, tokens_of

_EXCHANGE_KEY = "certlang"
_STOP_KEYS = ("finish_reason", "finishReason", "stop_reason")
# Reasons that Inspect does not know, and that are the model's own doing.
_OWN_ENDINGS = {
    **dict.fromkeys(("eos_token", "stop_sequence", "end_turn"), "stop"),
    "malformed_function_call": "malformed_function_call",
}


class RequestFailed(Exception):
    """No fault of the model. `about` goes into the stored attempt."""

    def __init__(self, cause: str, **about: Any) -> None:
        super().__init__(cause)
        self.about = about


def observe(model: Model) -> None:
    """Have each output say what was sent for it, and how the provider itself says that it ended."""
    generate = model.api.generate

    async def observed(*args: Any, **options: Any) -> Any:
        result = await generate(*args, **options)
        output, call = result if isinstance(result, tuple) else (result, None)
        if isinstance(output, ModelOutput) and call is not None:
            exchange = {"sent": without_conversation(call.request), "end": _end(call.response)}
            output.metadata = (output.metadata or {}) | {_EXCHANGE_KEY: exchange}
        return result

    model.api.generate = observed  # type: ignore[method-assign]


def _end(response: Row | None) -> Row:
    """The Responses protocol has a `status`, which Inspect takes for "stop" whatever it is."""
    reasons = (text for key, text in leaves(response) if key in _STOP_KEYS and type(text) is str)
    return {"reason": next(reasons, None), "status": (response or {}).get("status")}


def turn_of(output: ModelOutput) -> Row:
    """What is stored with the reply. Raises `RequestFailed` if it is not the model's own."""
    exchange = (output.metadata or {}).get(_EXCHANGE_KEY, {})
    sent = {"sent": exchange["sent"]} if exchange else {}
    if cause := rejection(output):
        raise RequestFailed(cause, **sent)
    end, reason = exchange.get("end", {}), finish_reason(output)
    odd = end.get("reason") if reason == "unknown" else None
    if reason == "stop" and end.get("status") in ("incomplete", "failed", "cancelled"):
        odd = end["status"]
    if odd and odd.lower() not in _OWN_ENDINGS:
        cause = f"the provider broke off the reply, with the reason `{odd}`"
        raise RequestFailed(cause, finish_reason=odd, unfinished_text=output.completion, **sent)
    reason = _OWN_ENDINGS[odd.lower()] if odd else reason
    if not output.choices or is_blank(output.message, reason):
        raise RequestFailed("the provider sent an empty reply", **sent)
    return {"finish_reason": reason, **tokens_of(output.usage), **sent}


def is_blank(message: ChatMessage, reason: str | None) -> bool:
    """An empty reply is a provider's fault, unless the model reasoned, ran out or refused."""
    if message.role != "assistant" or message.tool_calls or reason not in ("stop", "unknown"):
        return False
    has_reasoned = any(getattr(part, "type", None) == "reasoning" for part in message.content)
    return message.text.strip() in ("", NO_CONTENT) and not has_reasoned
