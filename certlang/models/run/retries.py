"""Leaves retries and timeouts to the settings alone. Each provider's library has its own too."""

from __future__ import annotations

import math
import re
import sys
from time import monotonic
from typing import Any

from inspect_ai.model import GenerateConfig, Model

from certlang.models.run.secrets import plain_cause
from certlang.values.text import cut

_NO_LIMIT = 20 * 24 * 3600  # seconds; Google's library wants milliseconds in 32 bits
_MARGIN = 60  # so that the run's own timeout comes first
_SECONDS_BETWEEN_NOTES = 60
# OpenAI and Google send these codes as rate limits, but waiting for minutes does not help.
_QUOTA_SPENT = re.compile(r"insufficient_quota|PerDay")


def _is_out_of_quota(error: Exception) -> bool:
    parts = (getattr(error, name, None) for name in ("code", "type", "details"))
    return any(_QUOTA_SPENT.search(str(part)) for part in parts)


def take_over_retries(model: Model, name: str, timeout: int | None) -> None:
    api, seconds = model.api, _NO_LIMIT if timeout is None else timeout + _MARGIN
    generate, should_retry = api.generate, api.should_retry
    last_note = -math.inf

    def adjust_client() -> None:
        """Not through the provider's arguments, which some providers do not pass on."""
        client: Any = getattr(api, "client", None)
        if hasattr(client, "max_retries") and hasattr(client, "timeout"):
            client.max_retries, client.timeout = 0, seconds

    async def send(input: Any, tools: Any, tool_choice: Any, config: GenerateConfig) -> Any:
        adjust_client()  # Inspect may have made a new one
        config = config.model_copy(update={"timeout": seconds})
        return await generate(input, tools, tool_choice, config)

    def decide(error: Exception) -> Any:
        nonlocal last_note
        decision = not _is_out_of_quota(error) and should_retry(error)
        is_rate_limit = decision and getattr(decision, "kind", None) == "rate_limit"
        if is_rate_limit and monotonic() > last_note + _SECONDS_BETWEEN_NOTES:
            last_note, cause = monotonic(), cut(plain_cause(error), 200)
            print(f"note: waiting for the rate limit of {name} ({cause})", file=sys.stderr)
        return decision

    adjust_client()
    api.generate, api.should_retry = send, decide  # type: ignore[method-assign, assignment]
