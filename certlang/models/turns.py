"""What is known of a model's turn besides its answer: the tokens that it took, and how it ended."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

Row = dict[str, Any]

# `input_tokens` includes the two kinds that are cached. `cost` leaves out those that are unpriced.
TOKEN_FIELDS = ("input_tokens", "output_tokens", "cost")
CACHE_FIELDS = ("cached_tokens", "cache_write_tokens", "unpriced_tokens")
_OPENAI_NAMES = {"prompt_tokens": "input_tokens", "completion_tokens": "output_tokens"}
_FINISH_REASONS = {
    "stop": "stop",
    "tool_calls": "stop",
    "max_tokens": "length",
    "model_length": "length",
    "content_filter": "refusal",
}


def totals(messages: list[Row]) -> Row:
    """The tokens and the cost of a conversation, and how its last reply ended."""
    turns = [m.get("metadata") or {} for m in messages if m.get("role") == "assistant"]
    fields = TOKEN_FIELDS + CACHE_FIELDS
    known = {key: [t[key] for t in turns if t.get(key) is not None] for key in fields}
    sums = {key: sum(values) for key, values in known.items() if values}
    return sums | {key: turn[key] for turn in turns[-1:] for key in turn.keys() & {"finish_reason"}}


def used_by(row: Mapping[str, Any]) -> Row:
    """The tokens and the cost that a stored row states, in its own keys or in OpenAI's `usage`."""
    usage = {_OPENAI_NAMES.get(key, key): value for key, value in _part(row, "usage").items()}
    details = _part(usage, "prompt_tokens_details") or _part(usage, "input_tokens_details")
    usage.setdefault("cached_tokens", details.get("cached_tokens"))
    used = {key: _amount(row.get(key, usage.get(key))) for key in TOKEN_FIELDS + CACHE_FIELDS}
    return {key: value for key, value in used.items() if value or key in TOKEN_FIELDS}


def _part(row: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    return row[key] if isinstance(row.get(key), Mapping) else {}


def _amount(value: Any) -> float | None:
    """A count that is not a number, such as the NaN of pandas, is merely unknown."""
    try:
        amount = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return None if not 0 <= amount < 1e18 else int(amount) if amount.is_integer() else amount


def reasoning_of(message: Mapping[str, Any]) -> str:
    """The thoughts that a provider has set apart from the text, unless they are encrypted."""
    content = message.get("content")
    parts = [p for p in content if isinstance(p, Mapping)] if isinstance(content, list) else []
    thoughts = [p.get("reasoning") or p.get("thinking") for p in parts if not p.get("redacted")]
    thoughts.append(message.get("reasoning_content") or message.get("reasoning"))
    return "\n".join(text for text in thoughts if text and isinstance(text, str))


def tokens_of(usage: Any) -> Row:
    """From the `ModelUsage` of Inspect, which may be None."""
    if usage is None:
        return {}
    cache = {
        "cached_tokens": usage.input_tokens_cache_read or 0,
        "cache_write_tokens": usage.input_tokens_cache_write or 0,
    }
    read = usage.input_tokens + sum(cache.values())
    written = max(usage.output_tokens, usage.total_tokens - read)  # some leave out the reasoning
    used = {"input_tokens": read, "output_tokens": written, "cost": usage.total_cost}
    return used | {key: count for key, count in cache.items() if count}


def finish_reason(output: Any) -> str:
    """From the `ModelOutput` of Inspect. A reason that is not known is never taken for "stop"."""
    return _FINISH_REASONS.get(output.stop_reason, "unknown") if output.choices else "unknown"


def rejection(output: Any) -> str | None:
    """The provider's error, if Inspect has passed it off as what the model wrote."""
    wrote_nothing = output.usage is None or not output.usage.output_tokens
    is_refusal = output.choices and output.stop_reason in ("model_length", "content_filter")
    if wrote_nothing and (is_refusal or output.error):
        return f"the provider refused the request: {output.error or output.completion}"
    return None


def awaits_reply(reply: Any) -> bool:
    """Whether a conversation stops where the model has yet to give its last word."""
    last = reply[-1] if isinstance(reply, list) and reply else None
    if not isinstance(last, Mapping):
        return False
    return last.get("role", "assistant") != "assistant" or bool(last.get("tool_calls"))
