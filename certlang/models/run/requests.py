"""What is really sent. Inspect drops or alters a setting that it thinks a model does not take."""

from __future__ import annotations

import logging
import sys
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from inspect_ai.log._samples import set_active_model_event_call, track_active_model_event
from inspect_ai.model import ChatMessageUser, GenerateConfig, Model
from inspect_ai.tool import ToolInfo

from certlang.models.run.config import Effort
from certlang.models.turns import Row

# The other fields of `GenerateConfig` steer Inspect itself.
_FOR_THE_PROVIDER = (
    *("max_tokens", "temperature", "top_p", "top_k", "seed", "stop_seqs", "best_of"),
    *("frequency_penalty", "presence_penalty", "logit_bias", "response_schema", "extra_body"),
    *("logprobs", "top_logprobs", "prompt_logprobs", "verbosity", "fallback_models"),
    *("effort", "reasoning_effort", "reasoning_mode", "reasoning_tokens"),
)
_CONVERSATION_KEYS = {"messages", "input", "contents", "system", "system_instruction", "tools"}
_THINKING_BUDGET_KEYS = ("budget_tokens", "thinking_budget", "thinkingBudget")


def without_conversation(request: Row) -> Row:
    """The settings in a request. Headers are left out too, since they may hold keys."""
    return _tidied({key: part for key, part in request.items() if key not in _CONVERSATION_KEYS})


def _tidied(part: Any) -> Any:
    if not isinstance(part, dict):
        return part
    kept = {key: _tidied(inner) for key, inner in part.items() if not key.endswith("headers")}
    return {key: inner for key, inner in kept.items() if inner is not None and inner != {}}


def leaves(part: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Each plain value in some JSON, with the key that it lies under."""
    if isinstance(part, dict):
        for name, inner in part.items():
            yield from leaves(inner, name)
    elif isinstance(part, list):
        for inner in part:
            yield from leaves(inner, key)
    else:
        yield key, part


def can_rehearse(model: Model) -> bool:
    """Whether the provider shows its request to Inspect before sending it. Hosted ones do."""
    modules = (sys.modules[kind.__module__] for kind in type(model.api).__mro__)
    return any(hasattr(module, set_active_model_event_call.__name__) for module in modules)


class _Shown(BaseException):
    """Ends a rehearsal. It is no `Exception`, so that no provider handles it."""


class _Curtain:
    """Takes the place of the event to which a provider hands its request just before sending."""

    def __setattr__(self, name: str, call: Any) -> None:
        if name == "call":
            raise _Shown(call.request)


async def rehearse(model: Model, config: GenerateConfig, tools: Sequence[str]) -> Row:
    """The settings in the request that this config would give. Nothing is sent."""
    api, curtain = model.api, _Curtain()
    limit = config.max_tokens or api.max_tokens_for_config(config) or api.max_tokens()
    config = config.model_copy(update={"max_tokens": limit})
    offered = [ToolInfo(name=name, description=name) for name in tools]
    silenced = logging.root.manager.disable
    logging.disable(logging.WARNING)  # Inspect's own warnings would be about the trial configs
    try:
        with track_active_model_event(curtain):  # type: ignore[arg-type]
            await api.generate([ChatMessageUser(content="?")], offered, "auto", config)
    except _Shown as shown:
        return without_conversation(shown.args[0])
    finally:
        logging.disable(silenced)
    raise RuntimeError("the provider did not show its request")


async def broken_promise(model: Model, tools: Sequence[str]) -> str | None:
    """How the first setting that would not be honoured goes astray, if there is one."""
    config = model.config
    sent = await rehearse(model, config, tools)
    values = [value.lower() if isinstance(value, str) else value for _, value in leaves(sent)]

    async def is_same_with(name: str, other: Any) -> bool:
        return sent == await rehearse(model, config.model_copy(update={name: other}), tools)

    for name in _FOR_THE_PROVIDER:
        asked = getattr(config, name)
        if asked is None or asked is False or asked in ([], {}):
            continue
        setting = f"`{name}: {asked}`" if isinstance(asked, (str, int, float)) else f"`{name}`"
        # A limit may well be the default one, and then it changes nothing.
        if name != "max_tokens" and await is_same_with(name, None):
            return f"{setting} would not be sent"
        if type(asked) in (int, float) and asked not in values:
            return f"{setting} would be sent as another number"
        if name.endswith("effort") and asked not in values:
            # Some providers take a number of tokens. That is fine, unless two efforts share it.
            lower = get_args(Effort)[1 : get_args(Effort).index(asked)]
            alike = [other for other in lower if await is_same_with(name, other)]
            alike += [other for other in get_args(Effort) if other in values]
            if alike:
                return f"{setting} would be sent as `{alike[-1]}`"
    for key, thinking in leaves(sent):
        if key in _THINKING_BUDGET_KEYS and config.max_tokens and thinking >= config.max_tokens:
            return (
                f"its reasoning may take {thinking:,} tokens, and `max_tokens: "
                f"{config.max_tokens}` must be more than that, to leave room for an answer"
            )
    return None
