"""What tokens cost. Prices change, so the user gives them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

# Dollars for a million tokens: `input` and `output`, and perhaps `cached` and `cache_write`.
Price = Mapping[str, Any]


def price_of(model: str, prices: Mapping[str, Price]) -> Price | None:
    """The price under the longest key that is part of the model's name."""
    keys = [key for key in prices if key.lower() in model.lower()]
    return prices[max(keys, key=len)] if keys else None


def priced(used: Mapping[str, Any], price: Price) -> dict[str, float]:
    """The `cost` of the tokens. Discounts differ, so cached ones with no price are `unpriced`."""
    cached, stored = used.get("cached_tokens") or 0, used.get("cache_write_tokens") or 0
    fresh = max((used.get("input_tokens") or 0) - cached - stored, 0)
    write_price = price["input"] if price.get("cache_write") is None else price["cache_write"]
    cost = fresh * price["input"] + stored * write_price + cached * (price.get("cached") or 0)
    cost += used["output_tokens"] * price["output"]
    is_whole = not cached or price.get("cached") is not None
    return {"cost": cost / 1e6} | ({} if is_whole else {"unpriced_tokens": cached})
