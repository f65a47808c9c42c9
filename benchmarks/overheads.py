"""Three ratios: a call against its kernel, a long literal against JSON, and growth with size."""

import argparse
import json
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import certlang
from certlang.interpreter.program import evaluate_text
from certlang.request import find_problem

# For each family: a usual problem, and one whose answer is about ten times as long.
GROWTH = [
    ("capset(d=11)", "capset(d=14)"),
    ("apfree_q(q=5, n=6)", "apfree_q(q=5, n=8)"),
    ("lineq(a=3, b=4, n=19044)", "lineq(a=3, b=4, n=700000)"),
    ("corners(n=185)", "corners(n=729)"),
    ("schur(k=8)", "schur(k=10)"),
    ("heilbronn(n=50)", "heilbronn(n=500)"),
    ("kissing(d=15)", "kissing_theta(d=23, cos=2/3)"),
    ("degdiam(d=4, k=5)", "degdiam(d=10, k=5)"),
    ("covering(v=30, k=6, t=3)", "covering(v=50, k=6, t=3)"),
    ("mols(n=18)", "mols(n=25)"),
    ("matmul(n=5, m=5, p=5)", "matmul(n=10, m=10, p=10)"),
    ("labs(N=375)", "labs(N=3750)"),
    ("shannon(q=7, d=5)", "shannon(q=7, d=7)"),
    ("trifference(n=16)", "trifference(n=28)"),
]
SMALL = ["capset(d=6)", "lineq(a=1, b=1, n=122)", "kissing(d=5)", "labs(N=60)", "degdiam(d=3, k=2)"]
SMALL += ["heilbronn(n=12)", "covering(v=13, k=4, t=2)", "mols(n=7)", "schur(k=4)", "corners(n=10)"]


def seconds(job: Callable[[], Any], most: int = 300) -> float:
    job()
    once = timeit.timeit(job, number=1)
    return min(
        timeit.repeat(
            job, "import gc; gc.enable()", repeat=min(most, int(0.5 / once) + 3), number=1
        )
    )


def answer_to(problem: str, random: np.random.Generator) -> Any:
    answer = certlang.expand(certlang.construct(problem))
    return answer if problem.startswith(("schur", "labs")) else random.permutation(answer)


def call_overheads(random: np.random.Generator) -> None:
    print("| problem | `check(array, problem)`, µs | its kernel, µs | the rest, µs |")
    print("|---|---|---|---|")
    for problem in SMALL:
        answer, family = answer_to(problem, random), find_problem(problem)
        whole = seconds(partial(certlang.check, answer, problem))
        forms = [family.coerce(answer) for _ in range(400)]
        kernel = seconds(partial(next, map(family.test, forms)))
        print(
            f"| {problem} | {1e6 * whole:.0f} | {1e6 * kernel:.0f} | {1e6 * (whole - kernel):.0f} |"
        )


def literals(random: np.random.Generator) -> Iterator[tuple[str, str, Any]]:
    """About 10 MB of each kind, with the same data as JSON can hold it."""
    integers = random.integers(-(10**8), 10**8, size=960_000).tolist()
    yield "integers", str(integers), integers
    yield "a set of integers", f"{{{str(integers)[1:-1]}}}", integers
    rows = random.integers(3, size=(265_000, 12)).tolist()
    yield "rows of digits", str(rows), rows
    yield "a set of tuples", f"{{{str(list(map(tuple, rows)))[1:-1]}}}", rows
    lines = "".join(f"{row},  # row {place}\r\n" for place, row in enumerate(rows))
    yield "rows with comments", f"[{lines}]", rows
    triples = random.integers(-1, 2, size=(100_000, 3, 9)).tolist()
    yield "nested rows", str(triples), triples
    blocks = random.integers(99, size=(400_000, 6)).tolist()
    yield "blocks, as sets", f"[{', '.join(f'{{{str(row)[1:-1]}}}' for row in blocks)}]", blocks
    pairs = random.integers(1, 1000, size=(1_100_000, 2)).tolist()
    yield "fractions", f"[{', '.join(f'{a}/{b}' for a, b in pairs)}]", pairs
    decimals = random.uniform(0.001, 1, size=(460_000, 2)).round(6).tolist()
    yield "decimals", str(decimals), decimals
    digits = random.integers(3, size=(620_000, 12)) + ord("0")
    words = [row.tobytes().decode() for row in digits.astype(np.uint8)]
    yield "strings", json.dumps(words), words
    yield "`words`", 'words("""' + "\n".join(words) + '""")', words


def long_literals(random: np.random.Generator) -> None:
    print("| 10 MB literal | certlang, ms | `json`, ms | ratio |\n|---|---|---|---|")
    for name, text, data in literals(random):
        ours = seconds(partial(evaluate_text, f"answer len({text})"), 5)
        theirs = seconds(partial(json.loads, json.dumps(data)), 5)
        print(f"| {name} | {1e3 * ours:.0f} | {1e3 * theirs:.0f} | {ours / theirs:.2f} |")


def growth(random: np.random.Generator) -> None:
    print("| from | to | items | time | peak memory |\n|---|---|---|---|---|")
    for pair in GROWTH:
        figures = []
        for problem in pair:
            answer = answer_to(problem, random)
            job = partial(certlang.check, answer, problem)
            if not job().valid:
                raise SystemExit(f"{problem}: {job()!r}")
            taken = seconds(job)
            tracemalloc.start()
            job()
            figures.append((len(answer), 1e3 * taken, tracemalloc.get_traced_memory()[1] / 1e6))
            tracemalloc.stop()
        (n, t, m), (big_n, big_t, big_m) = figures
        cells = [f"{n:,} to {big_n:,}", f"{t:.2f} to {big_t:.1f} ms", f"{m:.1f} to {big_m:.1f} MB"]
        print(f"| {' | '.join([*pair, *cells])} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    generator = np.random.default_rng(parser.parse_args().seed)
    for table in (call_overheads, long_literals, growth):
        table(generator)
        print()
