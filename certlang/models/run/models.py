"""From `provider:name` to a model of Inspect that does as the settings say, or to a refusal."""

from __future__ import annotations

import os
import re
import sys
from typing import get_args
from weakref import WeakSet

import anyio
from inspect_ai._util.constants import DEFAULT_MAX_TOKENS
from inspect_ai.model import GenerateConfig, Model, get_model
from pydantic import ValidationError

from certlang.models.run.config import Effort, ModelEntry, Settings
from certlang.models.run.endings import observe
from certlang.models.run.opening import tool_names
from certlang.models.run.requests import broken_promise, can_rehearse
from certlang.models.run.retries import take_over_retries
from certlang.models.run.secrets import guard, plain_cause
from certlang.runtime.errors import Malformed

_EFFORT = re.compile(rf"--({'|'.join(get_args(Effort))})$")
_HYPERBOLIC = "https://api.hyperbolic.xyz/v1"
_FIXED_TIMEOUTS = {"grok": 3600}  # seconds; Inspect gives no way to raise these
_OWN_SAMPLING = "change it for this model alone, as in {name: MODEL, sampling: {temperature: null}}"
_watched: WeakSet[object] = WeakSet()


def open_model(entry: ModelEntry, settings: Settings) -> Model:
    provider, _, name = entry.name.partition(":")
    base_url = entry.base_url
    server = base_url or os.environ.get(f"{provider.upper()}_BASE_URL")
    if provider == "hyperbolic":  # Inspect has no name for it
        provider, base_url = "openai-api/hyperbolic", server or _HYPERBOLIC
    elif provider == "openai" and server and "api.openai.com" not in server:
        # Inspect would take an unknown name for OpenAI's newest model: it would drop the
        # temperature, and speak a protocol that most other servers lack.
        provider = provider if name.startswith(("azure/", "bedrock/")) else "openai-api/openai"
    if "SAMBA_API_KEY" in os.environ:  # MathConstruct's name for it
        os.environ.setdefault("SAMBANOVA_API_KEY", os.environ["SAMBA_API_KEY"])
    config, most = _generate_config(entry, settings), _FIXED_TIMEOUTS.get(provider)
    if most and (config.attempt_timeout is None or config.attempt_timeout > most):
        cause = f"its requests end after {most:,} s, so `request_timeout` cannot be more"
        raise Malformed("bad-config", f"cannot use {entry.name}: {cause}")
    try:
        full_name = f"{provider}/{_EFFORT.sub('', name)}"
        model = get_model(full_name, config=config, base_url=base_url, memoize=False, **entry.args)
        fault = _unhonoured(model, entry, settings)
    except Exception as error:  # a provider, its library or its key is missing
        raise Malformed("bad-model", f"cannot use {entry.name}: {plain_cause(error)}") from None
    if fault:
        raise Malformed("bad-config", f"cannot use {entry.name}: {fault}", _OWN_SAMPLING)
    take_over_retries(model, entry.name, config.attempt_timeout)
    watch(model)
    return model


def watch(model: Model) -> None:
    """Note what is sent and how it ends, and hide the keys in all of that."""
    if model.api not in _watched:
        _watched.add(model.api)
        observe(model)
        guard(model)


def _unhonoured(model: Model, entry: ModelEntry, settings: Settings) -> str | None:
    # Inspect gives this one limit to all models of some providers, reasoning ones too.
    is_cut_short = model.config.max_tokens is None and model.api.max_tokens() == DEFAULT_MAX_TOKENS
    if can_rehearse(model):
        if is_cut_short:
            model.api.max_tokens = lambda: None  # type: ignore[method-assign]
        return anyio.run(broken_promise, model, tool_names(settings))
    if is_cut_short:
        return f"replies would be cut at {DEFAULT_MAX_TOKENS:,} tokens; set `max_tokens`"
    if settings.sampling or entry.sampling:
        note = f"Inspect does not show what it sends to {entry.name}, so `sampling` is unconfirmed"
        print(f"note: {note}", file=sys.stderr)
    return None


def _generate_config(entry: ModelEntry, settings: Settings) -> GenerateConfig:
    sampling = settings.sampling | entry.sampling
    if unknown := sampling.keys() - GenerateConfig.model_fields.keys():
        raise _refusal(min(unknown), "there is no such setting")
    if effort := _EFFORT.search(entry.name):
        sampling["reasoning_effort"] = effort[1]
    if sampling.get("num_choices") not in (None, 1):
        raise _refusal("num_choices", "only one choice would be kept; set `samples` instead")
    if sampling.get("cache") and settings.samples > 1:
        raise _refusal("cache", "all the samples of an instance would be the same reply")
    if sampling.get("batch"):
        raise _refusal("batch", "Inspect cannot limit the retries of a batch")
    defaults = {
        "max_connections": settings.concurrency,
        "attempt_timeout": settings.request_timeout,
        "max_transient_retries": settings.retries,  # rate limits are retried without end
        "reasoning_summary": "none",  # or Inspect sends a request of its own, to try it out
    }
    try:
        return GenerateConfig.model_validate(defaults | sampling)
    except ValidationError as error:
        fault = error.errors()[0]
        raise _refusal(str(fault["loc"][0]), fault["msg"]) from None


def _refusal(setting: str, cause: str) -> Malformed:
    return Malformed("bad-config", f"`sampling.{setting}`: {cause}")
