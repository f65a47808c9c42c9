"""From `provider:name` to a model of Inspect."""

from __future__ import annotations

import os
import re

from inspect_ai.model import GenerateConfig, Model, get_model
from pydantic import ValidationError

from certlang.models.keys import keys_in_use
from certlang.models.run.config import ModelEntry, Settings
from certlang.models.run.secrets import guard, scrubbed
from certlang.runtime.errors import Malformed

_EFFORT = re.compile(r"--(none|minimal|low|medium|high|xhigh|max)$")
_HYPERBOLIC = "https://api.hyperbolic.xyz/v1"


def open_model(entry: ModelEntry, settings: Settings) -> Model:
    provider, _, name = entry.name.partition(":")
    effort, base_url = _EFFORT.search(name), entry.base_url
    server = base_url or os.environ.get(f"{provider.upper()}_BASE_URL")
    if provider == "hyperbolic":  # Inspect has no name for it
        provider, base_url = "openai-api/hyperbolic", server or _HYPERBOLIC
    elif provider == "openai" and server and "api.openai.com" not in server:
        # Inspect would take an unknown name for OpenAI's newest model: it would drop the
        # temperature, and speak a protocol that most other servers lack.
        provider = provider if name.startswith(("azure/", "bedrock/")) else "openai-api/openai"
    if "SAMBA_API_KEY" in os.environ:  # MathConstruct's name for it
        os.environ.setdefault("SAMBANOVA_API_KEY", os.environ["SAMBA_API_KEY"])
    config = _generate_config(settings, {"reasoning_effort": effort[1]} if effort else {})
    try:
        full_name = f"{provider}/{_EFFORT.sub('', name)}"
        model = get_model(full_name, config=config, base_url=base_url, memoize=False, **entry.args)
    except Exception as error:  # a provider, its library or its key is missing
        raise Malformed("bad-model", f"cannot use {entry.name}: {plain_cause(error)}") from None
    guard(model)
    return model


def plain_cause(error: Exception) -> str:
    """Inspect's message on one line, without its markup."""
    text = re.sub(r"\[/?(?:bold|blue|red|italic)[a-z ]*\]", "", str(error)).removeprefix("ERROR: ")
    return scrubbed(" ".join(text.split()), keys_in_use())


def _generate_config(settings: Settings, own: dict[str, str]) -> GenerateConfig:
    if unknown := settings.sampling.keys() - GenerateConfig.model_fields.keys():
        raise Malformed("bad-config", f"`sampling.{min(unknown)}`: there is no such setting")
    limits = {
        "max_connections": settings.concurrency,
        "attempt_timeout": settings.request_timeout,
        "max_transient_retries": settings.retries,  # rate limits are retried without end
    }
    try:
        return GenerateConfig.model_validate(limits | settings.sampling | own)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Malformed("bad-config", f"`sampling.{fault['loc'][0]}`: {fault['msg']}") from None
