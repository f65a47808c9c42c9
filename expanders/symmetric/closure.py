"""Closing a set under some maps, which every orbit needs."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Member = TypeVar("Member", bound=Hashable)


def close(found: dict[Member, None], images: Callable[[list[Member]], Iterable[Member]]) -> None:
    """Add the images of all members, breadth first, until none is new.

    `images` is given the newest members together, so that it can map them as one array. It charges.
    """
    newest = list(found)
    while newest:
        mapped, newest = images(newest), []
        for image in mapped:
            if image not in found:
                found[image] = None
                newest.append(image)
