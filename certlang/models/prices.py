"""What tokens cost. Prices change, so the user gives them."""

from __future__ import annotations

from collections.abc import Mapping

Price = Mapping[str, float]  # `input` and `output`, in dollars for a million tokens


def price_of(model: str, prices: Mapping[str, Price]) -> Price | None:
    """The price under the longest key that is part of the model's name."""
    keys = [key for key in prices if key.lower() in model.lower()]
    return prices[max(keys, key=len)] if keys else None


def cost_of(price: Price, input_tokens: float, output_tokens: float) -> float:
    return (input_tokens * price["input"] + output_tokens * price["output"]) / 1e6
