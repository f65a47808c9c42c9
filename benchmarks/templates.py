"""The score of a trivial template beside that of the reference, for each family with an objective.

It prints the table of docs/scores.md, and with --write puts it there.
"""

import argparse
import re
from pathlib import Path

import certlang
from certlang.families import declared
from certlang.models.scoring import reference, score, score_of

PAGE = Path(__file__).parents[1] / "docs/scores.md"
_HEADINGS = "| problem | template | its objective | its score | reference | from | its score |"
_PARABOLA = "[(i, i^2) for i in range(n)]"
_CURVE = "[(1, i, i^2) for i in range(n)]"
_PAIRS = "signs(arrangements([1] + [0] * (d - 1)))"
_ALTERNATING = "bit_string(2^N // 3, N)"
# A bare name stands for the first variation of a family file.
TEMPLATES = {
    "capset(d=20)": "{0, 1}^d",
    "apfree_q(q=5, n=8)": "{0, 1}^n",
    "shannon(q=7, d=30)": "{0, 2, 4}^d",
    "trifference(n=80, m=1)": "{(x,) * n for x in 0..2}",
    "schur(k=6)": "[bit_count(xor(x, x - 1)) - 1 for x in 1..2^k - 1]",
    "matmul(n=4, m=4, p=4)": "naive_scheme(n, m, p)",
    "lineq(a=3, b=4, n=19045)": "{8^i for i in 0..4}",
    "corners(n=100)": "{(i, i) for i in range(n)}",
    "kissing(d=12)": _PAIRS,
    "kissing_theta(d=12, cos100=39)": _PAIRS,
    "heilbronn(n=30)": _PARABOLA,
    "a3-heilbronn_shape-0": "[(6000 + i, 6000 + i^2) for i in range(n)]",
    "degdiam(d=6, k=3)": "list(combinations(0..d, 2))",
    "covering(v=16, k=6, t=3)": "list(combinations(range(v), k))",
    "mols(n=12)": "[[[(r + c) % n for c in range(n)] for r in range(n)]]",
    "labs(N=200)": "[1] * N",
    "apfree": "{2^i for i in 0..8}",
    "apfree_sub": "set(A[:2])",
    "boolnl": "[[0, 1]]",
    "code": '{"0" * n, "1" * n}',
    "code_pool": "{pool[0]}",
    "costas": "list(range(n))",
    "costas_fixed": (
        "[fixed[i] if i in fixed else sorted(set(range(n)) - set(fixed.values()))"
        "[i - sum(j < i for j in fixed)] for i in range(n)]"
    ),
    "golomb": "{2^i for i in range(m)}",
    "golomb_forbid": "{3^i * 1000 for i in range(m)}",
    "hadamard": "[[1] * n] * n",
    "kakeya": "list(product(range(q), repeat=n))",
    "mono3ap": '"0" * n',
    "no3inline": "{(i, i^2) for i in range(isqrt(n))}",
    "ramsey": "[[0] * n] * n",
    "sidon": "{2^i for i in 0..7}",
    "sidon_mod": "{min(set(range(m)) - set(F))}",
    "sortnet": "list(combinations(range(n), 2))",
    "unitdist": "{(i, 0) for i in range(n)}",
    "vdw": '"0" * N',
    "vdw_fixed": '"".join(fixed.get(i, "0") for i in 1..N)',
    "zarank": '["1" + "0" * (n - 1)] * n',
    "admissible": '{"1" * w + "0" * (n - w)}',
    "autocorr1": "[1]",
    "autocorr2": "[1]",
    "autocorr3": "[1]",
    "circles_rect": "[((2 * i + 1) / (4 * n), 1 / 2, 1 / (4 * n)) for i in range(n)]",
    "circles_square": "[((2 * i + 1) / (2 * n), 1 / 2, 1 / (2 * n)) for i in range(n)]",
    "deletion_code": '{"0" * n, "1" * n}',
    "difference_basis": "set(0..9)",
    "epa": "{list(range(n))}",
    "flat_poly": "[1] * n",
    "heilbronn_convex": _PARABOLA,
    "heilbronn_equilateral": "[(1 / 2 + i / 1000, i^2 / 1000) for i in range(n)]",
    "hexagons": "([(2 * i - n, 0, 0) for i in range(n)], (0, 0, 0), n + 2)",
    "isosceles_free": "{(2^i - 1, 0) for i in 0..6}",
    "kakeya_needle": "[0] * n",
    "maxmin": "[[i] + [0] * (d - 1) for i in range(n)]",
    "min_overlap": "[1 / 2] * 2",
    "no5sphere": "{(i, 0, 0) for i in 0..3}",
    "ring_loading": "[(1 / 2, 1 / 2)] * m",
    "sumdiff_ghr": "{0, 1}",
    "sumdiff_mstd": "{0, 1}",
    "tammes": _CURVE,
    "thomson(n=30)": _CURVE,
}


def row(name: str, template: str) -> str:
    problem = declared.variations(name, 1)[0] if declared.definition(name) else name
    verdict = certlang.check(f"answer {template}", problem)
    if not verdict.valid:
        raise SystemExit(f"the template of {name} is {verdict.status}: {verdict.message}")
    problem, goal = verdict.family, reference(verdict.family)
    at_goal = "-" if goal is None else f"{score_of(problem, goal.value):.2f}"
    title = str(problem) if len(str(problem)) < 36 else f"{problem.name}(...)"
    cells = [f"`{title}`", f"`{template}`", short(verdict.objective), f"{score(verdict):.2f}"]
    cells += ["-", "none"] if goal is None else [short(goal.value), goal.source]
    return f"| {' | '.join([*cells, at_goal])} |"


def short(number: object) -> str:
    is_plain = isinstance(number, int) and number < 10**7
    return f"{number:,}" if is_plain else f"{float(number):.4g}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    writes = parser.parse_args().write
    rows = [row(*pair) for pair in TEMPLATES.items()]
    table = "\n".join([_HEADINGS, "|---" * 7 + "|", *rows]) + "\n"
    print(table, end="")
    if writes:
        old = re.compile(rf"{re.escape(_HEADINGS)}\n(?:\|.*\n)*")
        PAGE.write_text(old.sub(lambda _: table, PAGE.read_text("utf-8")), "utf-8")
