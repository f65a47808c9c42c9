"""`greedy` over whole orbits, against the same scan with a check for each candidate."""

from itertools import product

import pytest

import certlang
from certlang.interpreter.program import evaluate_text

NEGATE, TURN = "perm([0, 1, 2], negate=0..2)", "cycles(0..2)"
SEARCHES = [
    ("capset(d=3)", "(0..2)^3", TURN),
    ("apfree_q(q=4, n=2)", "(0..3)^2", "cycles(0..1)"),
    ("shannon(q=7, d=2)", "{0, 2, 3, 5}^2", "cycles(0..1)"),
    ("trifference(n=3)", "(0..2)^3", TURN),
    ("lineq(a=1, b=1, n=30)", "1..30", "lambda x: 31 - x"),
    ("corners(n=5)", "(0..4)^2", "cycles(0..1)"),
    ("kissing(d=3)", "{-1, 0, 1}^3", f"{TURN}, {NEGATE}"),
]


@pytest.mark.parametrize(("search", "given"), list(product(SEARCHES, [0, 1])), ids=str)
def test_each_orbit_is_taken_whole_or_not_at_all(search, given):
    problem, space, maps = search
    head = f"problem {problem}\nO = [orbit([w], {maps}) for w in {space}]\n"
    count = evaluate_text(f"len({space})")

    def verdict(chosen, test="True"):
        return certlang.check(f"{head}S = union(O[i] for i in {chosen})\nanswer S if {test} else 0")

    start = [count - 1] * given
    kept = list(start)
    for index in range(count):
        kept += [index] * verdict([*kept, index]).valid
    assert kept
    assert verdict(kept, f"set(S) == greedy(O, start=union(O[i] for i in {start}))").valid
