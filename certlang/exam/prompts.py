"""What a model is told about the exam's variants. The wording is ours, not the exam's."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from certlang.exam.scoring import MOST_OUTPUT_TOKENS
from certlang.exam.suite import Instance
from certlang.families import make_problem

SYSTEM = (
    "You construct mathematical objects. Reply with a single JSON object whose key "
    '"answer" holds your construction, and with no other text.'
)
TOOL_ASSISTED = (
    'When you have finished, save the JSON object, with its "answer" key, in a file named '
    "answer.json in your workspace. That file is what is scored."
)

_DIGITS = (
    '{{"base": B, "allowed": [digits], "length": L, "sum_squares": s, "offset": o}} stands for '
    "the L-digit numerals in base B (L <= 40) with the allowed digits, whose squares sum to s if "
    "s is given, each plus o (default 0). Values out of range are dropped. It may yield 60,000 "
    "values, from 480,000 digit prefixes."
)
_POINTS = "a list of exactly {n} pairs [x, y] of integers."
_ORBIT = (
    "a list of vectors, each a list of {d} integers in -1000..1000. Or "
    '{{"orbit": [vectors], "perms": true, "signs": true}}: all permutations of their coordinates '
    "and all changes of their signs, either of which may be turned off; at most 60,000 in all."
)
_PRODUCT = '{{"product": [S1, S2, ...]}}: all concatenations of one string from each list'
_FORMATS = {
    "capset": f"a list of at most 20,000 distinct strings of {{d}} digits. Or {_PRODUCT}, within "
    "the same limit.",
    "apfree_q": "a list of at most 20,000 distinct strings of {n} digits.",
    "corners": 'a list of distinct pairs [x, y]. Or {{"diff_set": D}}: all points with x - y in D, '
    f"at most 60,000 of them, where D is a list of integers or an object. The object {_DIGITS}",
    "lineq": f'a list of distinct integers. Or {{{{"digits": D}}}}, where the object {_DIGITS}',
    "schur": "the list of the colours of 1, 2, ..., N, each an integer from 0 and below {k}. "
    "N may be at most 200,000.",
    "heilbronn": _POINTS,
    "heilbronn_shape": _POINTS,
    "kissing": _ORBIT,
    "kissing_theta": _ORBIT,
    "degdiam": "a list of distinct edges [u, v] with u < v, on vertices numbered from 0 without "
    'gaps; at most 4,000 vertices. Or {{"cayley": {{"moduli": [m1, ...], "generators": '
    "[[g1, ...], ...]}}}}: the Cayley graph of Z_m1 x Z_m2 x ..., with inverses added.",
    "covering": "a list of at most 20,000 blocks, each a list of {k} distinct integers from 0 and "
    "below {v}.",
    "mols": "a list of squares, each a list of {n} rows of {n} integers from 0 and below {n}.",
    "matmul": "a list of triples [u, v, w], each part a flat list of integers in -4..4.",
    "labs": "a list of exactly {N} numbers.",
    "shannon": f"a list of at most 4,096 distinct strings of {{d}} digits. Or {_PRODUCT}, within "
    'the same limit. Or {{"factors": [{{"words": [...], "power": r}}, ...]}}: the product of '
    "powers of valid shorter codes, of any size. A factor may have 4,096 words, and all together "
    "16,384; the lengths times the powers must sum to {d}.",
    "trifference": "a list of at most 6,561 distinct strings of {n} digits. Or "
    '{{"linear": [rows]}}: the span over F_3 of at most 8 distinct strings.',
}
_REPRESENTATIONS = {
    "quadratic": 'Or {"quadratic_vectors": {"radicand": 3, "vectors": V}}, where each coordinate '
    "in V is a pair [a, b] of integers in -1000..1000 that stands for a + b*sqrt(3). In every "
    "form, this instance allows at most 20,000 vectors.",
    "certified": 'Or {"linear_code": [rows]}: the span of at most 16 strings, of rank at most 12. '
    'Or {"rs_concat": {"inner": X, "inner_n": a, "inner_m": b, "field": [c0, ..., cr], "length": '
    'N, "dimension": K}}: the Reed-Solomon code of length N and dimension K over GF(3^r), each '
    "symbol replaced by a word of X, padded with zeros. `field` is a monic irreducible polynomial "
    "over F_3, constant term first, with r <= 12. X is a list, `linear` or `linear_code` of "
    "exactly 3^r words of length a, any three of which show all symbols in b coordinates. It "
    "needs K <= N <= 3^r, a*N <= n and b*(N - 3K + 3) >= m, and has 3^(rK) words.",
}


def json_prompt(family: str, params: Mapping[str, Any]) -> str:
    """The task, asking for an answer in the exam's JSON."""
    scalars = ", ".join(f"{k} = {json.dumps(v)}" for k, v in params.items() if type(v) is int)
    formats = [
        _FORMATS[family].format_map(params),
        _REPRESENTATIONS.get(params.get("representation", "")),
    ]
    return (
        f"Problem: {family} ({scalars})\n\n{make_problem(family, params).statement()}\n\n"
        f"The answer is {' '.join(filter(None, formats))}\n\n"
        "It is checked exactly. An answer that breaks a condition or the format scores zero."
    )


def case(instance: Instance) -> dict[str, Any]:
    """An instance with the keys that the exam exports."""
    return {
        "call_id": instance.call_id,
        "instance_id": instance.instance_id,
        "family": instance.family,
        "family_group": instance.group,
        "params": instance.params,
        "tier": instance.tier,
        "seed": instance.seed,
        "sense": instance.sense,
        "reference": instance.reference,
        "reference_type": instance.reference_type,
        "anchor": instance.bound,
        "anchor_kind": instance.anchor_kind,
        "max_output_tokens": MOST_OUTPUT_TOKENS,
        "verification_seconds": 60,
        "system": SYSTEM,
        "prompt": json_prompt(instance.family, instance.params),
    }
