"""A small language for mathematical constructions, and an exact checker for it."""

from __future__ import annotations

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from certlang.api import check, compress, expand
    from certlang.exam.verify import verify
    from certlang.families.declared import add_path as add_families
    from certlang.models.evolve import evaluator
    from certlang.models.grading import grade
    from certlang.models.rewards import Reward, reward
    from certlang.models.trainers import compute_score, rubric_reward
    from certlang.models.training import training_set
    from certlang.problems.verdict import Verdict
    from certlang.records.construct import construct
    from certlang.repairs.search import repair
    from certlang.runtime.errors import Stop

# An install puts grammar/, families/, expanders/ and examples/ inside this package. In a clone
# they stand beside it.
if not os.path.exists(os.path.join(__path__[0], "grammar", "__init__.py")):
    __path__.append(os.path.dirname(__path__[0]))

__version__ = "0.2.0"
__all__ = [
    "Reward",
    "Stop",
    "Verdict",
    "add_families",
    "check",
    "compress",
    "compute_score",
    "construct",
    "evaluator",
    "expand",
    "grade",
    "repair",
    "reward",
    "rubric_reward",
    "training_set",
    "verify",
]

# Each name is imported on first use, so that a command loads only what it needs.
_HOMES = {
    "Reward": "models.rewards",
    "Stop": "runtime.errors",
    "Verdict": "problems.verdict",
    "add_families": "families.declared:add_path",
    "check": "api",
    "compress": "api",
    "compute_score": "models.trainers",
    "construct": "records.construct",
    "evaluator": "models.evolve",
    "expand": "api",
    "grade": "models.grading",
    "repair": "repairs.search",
    "reward": "models.rewards",
    "rubric_reward": "models.trainers",
    "training_set": "models.training",
    "verify": "exam.verify",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'certlang' has no attribute {name!r}")
    module, _, attribute = _HOMES[name].partition(":")
    globals()[name] = value = getattr(import_module(f"certlang.{module}"), attribute or name)
    return value
