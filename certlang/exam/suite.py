"""The exam's 69 instances (bench-v1.0), and how an objective compares with their references."""

from __future__ import annotations

import json
import math
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from certlang.families import make_problem
from certlang.problems.family import Family
from certlang.values.types import Value

GROUPS = {
    "capset": ("Cap sets", ["capset"]),
    "labs": ("Low-autocorrelation binary sequences", ["labs"]),
    "heilbronn": ("Heilbronn triangles", ["heilbronn", "heilbronn_shape"]),
    "spherical_code": ("Spherical codes", ["kissing", "kissing_theta"]),
    "corners": ("Corner-free sets", ["corners"]),
    "matmul": ("Matrix multiplication", ["matmul"]),
    "degdiam": ("Degree-diameter graphs", ["degdiam"]),
    "lineq": ("Sets free of a linear equation", ["lineq"]),
    "covering": ("Covering designs", ["covering"]),
    "schur": ("Schur colourings", ["schur"]),
    "apfree_q": ("Progression-free sets over finite fields", ["apfree_q"]),
    "mols": ("Mutually orthogonal Latin squares", ["mols"]),
    "shannon": ("Shannon codes of odd cycles", ["shannon"]),
    "trifference": ("Trifferent codes", ["trifference"]),
}
# The keys that mark a JSON object as one of the compact formats.
COMPACT_KEYS = {
    "capset": {"product"},
    "apfree_q": {"product"},
    "shannon": {"product", "factors"},
    "trifference": {"linear", "linear_code", "rs_concat"},
    "lineq": {"digits"},
    "corners": {"diff_set"},
    "kissing": {"orbit", "quadratic_vectors"},
    "kissing_theta": {"orbit"},
    "degdiam": {"cayley"},
}


class Instance(NamedTuple):
    call_id: str
    params: dict[str, Any]
    reference: int | float
    reference_type: str  # "published" or "construction"
    bound: int | float
    anchor_kind: str  # "bound", "trivial" or "conjecture"

    @property
    def tier(self) -> str:
        return self.call_id.split("-")[0].upper()

    @property
    def family(self) -> str:
        return self.call_id.split("-")[1]

    @property
    def seed(self) -> int:
        return int(self.call_id.split("-")[2])

    @property
    def group(self) -> str:
        return next(group for group, (_, variants) in GROUPS.items() if self.family in variants)

    @property
    def instance_id(self) -> str:
        from hashlib import sha256

        text = json.dumps([self.family, self.params], sort_keys=True, separators=(",", ":"))
        return f"{self.family}-{sha256(text.encode()).hexdigest()[:12]}"

    @property
    def problem(self) -> Family:
        return make_problem(self.family, self.params)

    @property
    def sense(self) -> str:
        return str(self.problem.sense)

    def ratio(self, objective: Value) -> float:
        """The objective over the reference, or its inverse where less is better. 0 for none."""
        if not objective or objective <= 0:
            return 0.0
        if isinstance(objective, Fraction) or isinstance(self.reference, float):
            objective = float(objective)
        return objective / self.reference if self.sense == "max" else self.reference / objective

    def gap_closed(self, objective: Value) -> float | None:
        """The share of the way from the reference to the bound, on a log scale, if they differ."""
        gap, ratio = math.log(self.ratio(self.bound)), self.ratio(objective)
        if gap <= 0:
            return None
        return math.log(ratio) / gap if ratio > 1 else 0.0


@cache
def instances() -> dict[str, Instance]:
    """By call id, in the exam's order."""
    rows = json.loads(Path(__file__).with_name("instances.json").read_bytes())
    return {row["call_id"]: Instance(**row) for row in rows}


def instance_named(name: str) -> Instance | None:
    """The instance with this call id or instance id."""
    found = instances().get(name)
    if found is None and name[-13:-12] == "-":
        return next((row for row in instances().values() if row.instance_id == name), None)
    return found


def instance_of(problem: Family) -> Instance | None:
    return _instances_of(problem.name).get(problem)


@cache
def _instances_of(family: str) -> dict[Family, Instance]:
    return {row.problem: row for row in instances().values() if row.family == family}
