"""How long a counted second of the budget really takes, for many kinds of work.

Each kind grows until it spends a good part of the budget, or runs into it. The figures are the CPU
time and the wall time of that run, over the seconds that it was charged: 1 is exact, above 1 the
budget runs out late, and below 1 it refuses work that would have fitted. Kernels use two cores, so
their CPU figure should be about 2. Words on the command line pick the kinds that hold them.
"""

import argparse
import gzip
import json
import os
import statistics
import time
from functools import partial
from operator import itemgetter

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does

import certlang
from certlang.runtime import budget, jit


def evaluating(expression, bindings=""):
    return f"problem capset(d=1) n = SIZE {bindings} x = [{expression}] answer []"


def repeating(expression, bindings=""):
    """One evaluation after another, which cannot run on columns."""
    return evaluating(f"reduce(lambda _, i: ({expression}, 0)[1], 1..n, 0)", bindings)


def claiming(problem, answer):
    """The size is `n` in the answer, and `SIZE` or its logarithm `BITS` anywhere."""
    return f"problem {problem} n = SIZE answer {answer}"


def table(size, line, separator="\n"):
    return separator.join(line.format(i, i * i % 10007, i + 1) for i in range(size))


def reading(problem, text):
    return lambda size: partial(certlang.check, text(size), problem)


def grading(problem, reply):
    return lambda size: partial(certlang.grade, reply(size), problem)


CORNERS = "corners(n=10)"  # so that the points are read and then refused
PRIME = "first(filter(is_prime, isqrt(SIZE)..SIZE))"


def scattered(rows, width, modulus):
    return f"[[pow(i + 2, j + 5, 1000003) % {modulus} for j in 1..{width}] for i in 1..{rows}]"


KINDS = {
    "evaluate: calls": evaluating("f(BITS + 4)", "f(k) = k if k < 2 else f(k - 1) + f(k - 2)"),
    "evaluate: small integers": repeating("(i * i + 3 * i) % 7 - i // 3"),
    "evaluate: fractions": repeating("i / 7 + 3 / i"),
    "evaluate: tuples and slices": repeating("(t[1:] + t[:1])[i % 9]", "t = tuple(1..9)"),
    "evaluate: vectors": repeating("(i * v + v) % 3 @ v", "v = vec(1..12)"),
    "evaluate: matrices": repeating("M @ M", "M = matrix([1..8] * 8)"),
    "evaluate: small sets": repeating("len({i, 1, 2} | S) + len(S & {i}) + len(S - S)", "S = {1}"),
    "evaluate: dicts": repeating("{i: 1, 2: 3}.get(i) + len(dict(zip(1..5, 1..5)))"),
    "evaluate: strings": repeating("'-'.join(str(i).split('1')).count('-')"),
    "evaluate: words": repeating("words(s)", "s = '0120120 ' * 50"),
    "evaluate: one-letter words": repeating("words(s)", "s = '0 ' * 500"),
    "evaluate: short loops": repeating("[j * i for j in 1..5 if j != 2]"),
    "evaluate: reductions": repeating("min(i, 3) + sum(t) + max(t) + abs(i)", "t = (1, 2, 3)"),
    "evaluate: digits": repeating("weight(digits(i, 3, 30))"),
    "evaluate: permutations": repeating("(p * p)(v)", "p = cycles(0..23) v = vec(1..24)"),
    "evaluate: small forms": repeating("len({0, i}^3 | span([(1, 1, i)], over=GF(3)))"),
    "evaluate: members of a form": repeating("digits(i, 3, 40) in X", "X = {0, 1}^40 | {1, 2}^40"),
    "columns: integers": evaluating("sum(i * j % 7 == 1 for i in 1..n for j in 1..100)"),
    "columns: long integers": evaluating("sum(i^9 // 7 % 11 for i in 1..n)"),
    "columns: field": evaluating("sum(x * y + x == 1 for i in 1..n for x, y in GF(27)^2)"),
    "columns: a set": evaluating("len({(i % 1009, i * i % 10007) for i in 1..n})"),
    "columns: subsets": evaluating("sum(sum(c) % 5 == 0 for c in combinations(1..4 * BITS, 5))"),
    "collections: sorting": evaluating("sorted((i * i % 10007, str(i)) for i in 1..n)"),
    "collections: sorting integers": evaluating("sorted(i * i % 1000003 for i in 1..n)"),
    "collections: sets of sets": evaluating("sorted({{i, i * i % 101, 5000} for i in 1..n})"),
    "collections: counting": evaluating("counts(i * i % 100003 for i in 1..n)"),
    "collections: searching": repeating("(i, 0) in L", "L = [(j, j) for j in 1..1000]"),
    "collections: comparing": repeating("L == M", "L = [(j, j) for j in 1..1000] M = L + []"),
    "collections: copying": repeating("L + [i]", "L = list(1..10000)"),
    "integers: a power": evaluating("3^(10 * n)"),
    "integers: dividing": evaluating("(2^(20 * n) - 1) // (2^(10 * n) // 3)"),
    "integers: gcd": evaluating("gcd(3^n + 1, 5^n + 2)"),
    "integers: modular power": evaluating("pow(3, 5^n, 7^n + 2)"),
    "integers: factorial": evaluating("factorial(n)"),
    "integers: binomial": evaluating("comb(2 * n, n)"),
    "integers: roots": evaluating("isqrt(3^n), iroot(3^n, 5)"),
    "integers: text": evaluating("int(str(1 << 10 * n))"),
    "integers: digits": evaluating("digits(1 << n, 3)"),
    "integers: small primes": repeating("is_prime(10^12 + i), jacobi(i, 10007)"),
    "integers: large primes": repeating("is_prime(10^40 + i)"),
    "integers: small factors": repeating("factor(10^9 + i)"),
    "integers: a hard factor": evaluating("factor((2^107 - 1) * (2^127 - 1))"),
    "fields: prime": repeating("a * i + a / b", "a = GF(10007)(5) b = a + 1"),
    "fields: small": repeating("a * a + a^i", "a = GF(81)(5)"),
    "fields: large": repeating("a * a + a^i", "a = GF(3^40)(5)"),
    "fields: making": repeating("primitive(GF(first(filter(is_prime, n * n + 99 * i..10^20))))"),
    "fields: rank": evaluating(f"rank(GF(7)({scattered('isqrt(n)', 'isqrt(n)', 7)}))"),
    "reals: rank": evaluating(f"rank({scattered('isqrt(n)', 'isqrt(n)', 7)})"),
    "reals: square roots": repeating("(sqrt(2) + i) / (sqrt(3) + i) < 1"),
    "reals: nested roots": repeating("sqrt(i + sqrt(2)) < pi"),
    "reals: angles": repeating("cos(pi / (i + 6)) < 9/10"),
    "reals: many digits": evaluating("round(exp(1 / n) + sin(n) + log(n + 1), n)"),
    "reals: identities": repeating("identical(lambda x: (x + i)^2 - i^2, lambda x: x * (x + 2*i))"),
    "groups: listing": evaluating("list(group(cycles(0..BITS // 2), cycles((0, 1))))"),
    "groups: order": evaluating("len(group(cycles(0..3 * BITS), cycles((0, 1))))"),
    "forms: product": evaluating("sum(1 for x in {0, 1}^BITS)"),
    "forms: span": evaluating(f"first(span({scattered('BITS', 40, 2)}, over=GF(2)))"),
    "forms: signs": evaluating("first(signs(arrangements([1, 1, 2] + [0] * iroot(n, 3))))"),
    "forms: orbit of a function": evaluating("len(orbit([0], lambda x: (x + 1) % n))"),
    "forms: orbit of maps": evaluating(
        "len(orbit([[1] * (BITS // 2) + [0] * BITS], cycles(range(3 * BITS // 2)), cycles((0, 1))))"
    ),
    "forms: quadric": evaluating(f"len(quadric(lambda x, y: x^3 + y^3, over=GF({PRIME})))"),
    "forms: union": evaluating(
        "len(union(prod(({(i * j + i // j) % 3, j * i * i % 5 % 3} for j in 2..30), start={0}^1) "
        "for i in 1..n // 8))"
    ),
    "forms: numerals": evaluating("len(set(numerals({0, 1, 5}^(BITS // 2), 3)))"),
    "kernel: caps by pairs": claiming("capset(d=30)", "[digits(7 * i, 2, 30) for i in 1..n]"),
    "kernel: caps by transform": claiming("capset(d=BITS)", "{0, 1}^d"),
    "kernel: progressions": claiming("apfree_q(q=7, n=20)", "[digits(i, 2, 20) for i in 1..n]"),
    "kernel: greedy": claiming("capset(d=BITS // 2 + 2)", "greedy(GF(3)^d)"),
    "kernel: shannon": claiming("shannon(q=7, d=24)", "[2 * digits(i, 3, 24) for i in 1..n]"),
    "kernel: equation": claiming("lineq(a=1, b=1, n=3^30)", "numerals({0, 1}^BITS, 3, 1)"),
    "kernel: corners": claiming(
        "corners(n=3^(BITS // 2))", "diagonals(numerals({0, 1}^(BITS // 2), 3), 3^(BITS // 2))"
    ),
    "kernel: schur": claiming("schur(k=30)", "[bit_length(i) for i in 1..n]"),
    "kernel: trifference": claiming("trifference(n=400)", scattered("isqrt(n)", 400, 3)),
    "kernel: kissing": claiming(
        "kissing(d=200)", f"[2 * vec(v) - [1] * d for v in {scattered('n', 200, 2)}]"
    ),
    "kernel: kissing with roots": claiming(
        "kissing_theta(d=2, cos=1 - 1/10^20)", "[(sqrt(2), i) for i in 1..n]"
    ),
    "kernel: heilbronn": claiming(
        "heilbronn(n=isqrt(SIZE))", "[(i, i * i % 9973) for i in 1..isqrt(n)]"
    ),
    "kernel: real heilbronn": claiming(
        "heilbronn(n=isqrt(SIZE), real=True)", "[(1/i, sqrt(1/2) / i^2) for i in 1..isqrt(n)]"
    ),
    "kernel: diameter": claiming(
        "degdiam(d=4, k=30)", "[(i, (2 * i + j) % n) for i in range(n) for j in 0..1]"
    ),
    "kernel: covering": claiming(
        "covering(v=6 * BITS, k=6 * BITS, t=5)", "[set(1..v) - {i} for i in 1..6]"
    ),
    "kernel: squares": claiming(
        f"mols(n={PRIME})",
        "[[[(a * i + j) % q for j in range(q)] for i in range(q)]"
        f" for q in [{PRIME}] for a in 1..min(q - 1, 20)]",
    ),
    "kernel: brent": claiming(
        "matmul(n=BITS, m=BITS, p=BITS)",
        "[[[int(x == m * a + b) for x in range(m * m)] for a, b in ((i, j), (j, k), (i, k))]"
        " for i, j, k in product(range(m), repeat=3)]",
    ),
    "kernel: labs": claiming("labs(N=SIZE)", "[i * i % 1000003 % 2 for i in 1..n]"),
    "rule: linear trifference": claiming(
        "trifference(n=300)", f"span({scattered('BITS // 2 + 2', 300, 3)}, over=GF(3))"
    ),
    "rule: union of products": claiming(
        "capset(d=2 * BITS)",
        "union(prod(({0, 1} if i >> j & 1 else {2} for j in range(d)), start={0}^0)"
        " for i in range(n) if bit_count(i) == 3)",
    ),
    "rule: voltages": claiming("degdiam(d=6, k=SIZE)", "cayley(cyclic(n^2 + 1), [1, n, isqrt(n)])"),
    "family file": claiming("apfree(n=3^30)", "numerals({0, 1}^BITS, 3, 1)"),
    "read: a formula": reading(CORNERS, lambda n: f"answer [{table(n, '({} + 1, -{})', ', ')}]"),
    "read: a literal": reading(CORNERS, lambda n: f"answer [{table(n, '({}, {})', ', ')}]"),
    "read: statements": reading(CORNERS, lambda n: table(n, "f{0}(x) = x + {1}") + " answer []"),
    "read: a table": reading(CORNERS, lambda n: table(n, "{} {}").encode()),
    "read: decimals": reading("heilbronn", lambda n: table(n, "7.{},0.{}").encode()),
    "read: fractions": reading("heilbronn", lambda n: table(n, "{0}/3;{1}/{2}").encode()),
    "read: JSON": reading(CORNERS, lambda n: f"[{table(n, '[{}, {}]', ', ')}]".encode()),
    "read: tuples": reading(CORNERS, lambda n: f"S = {{{table(n, '({}, {})', ', ')}}}".encode()),
    "read: gzip": reading(CORNERS, lambda n: gzip.compress(table(n, "{} {}").encode(), 1)),
    "read: labels": reading("degdiam(d=1, k=1)", lambda n: table(n, "v{0} v{2}").encode()),
    "read: a list": reading(CORNERS, lambda n: [[i, i % 7] for i in range(n)]),
    "reply: prose": grading(CORNERS, lambda n: table(n, "Try {{{}}} and [{}], as $x$.")),
    "reply: JSON": grading(CORNERS, lambda n: json.dumps({"answer": [[i, 1] for i in range(n)]})),
    "reply: boxed": grading(CORNERS, lambda n: rf"\boxed{{{table(n, '({}, {})', ', ')}}}"),
    "reply: LaTeX": grading(CORNERS, lambda n: rf"\boxed{{{table(n, '({}, 2^3 + {})', ', ')}}}"),
}


def prepared(kind, size):
    """A function from a budget to the verdict."""
    work = KINDS[kind]
    if callable(work):
        return work(size)
    text = work.replace("SIZE", str(size)).replace("BITS", str(size.bit_length()))
    return partial(certlang.check, text, rules=not kind.startswith("kernel"))


def measure(kind, seconds):
    """The charged, CPU and wall seconds and the verdict, of the run that was charged most."""
    runs = []
    for size in (1 << bits for bits in range(4, 28)):
        decide = prepared(kind, size)
        cpu, wall = time.process_time(), time.perf_counter()
        verdict = decide(budget=seconds)
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        charged = verdict.steps / budget.STEPS_PER_SECOND
        # Work that is refused outright may have been paid for in part, and was never done.
        if verdict.status != "undecided" or charged > seconds / 2 or not runs:
            runs.append((charged, cpu, wall, verdict))
        if verdict.status == "undecided" or charged > seconds / 4:
            break
    return max(runs, key=itemgetter(0))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--budget", type=float, default=2, metavar="SECONDS")
    args = parser.parse_args()
    budget.STALL_FACTOR = 100  # measure an overrun, and do not stop at it
    jit.compiler.forced = True
    figures = []
    print(f"{'kind':32} {'charged':>8} {'CPU':>6} {'wall':>6}")
    for kind in KINDS:
        if not args.words or any(word in kind for word in args.words):
            charged, cpu, wall, verdict = measure(kind, args.budget)
            figures.append((cpu / charged, wall / charged))
            row = f"{kind:32} {charged:7.2f}s {cpu / charged:6.2f} {wall / charged:6.2f}"
            print(f"{row}  {verdict.code or verdict.status}", flush=True)
    for summary in (min, statistics.median, max):
        cpu, wall = map(summary, zip(*figures, strict=True))
        print(f"{summary.__name__:41} {cpu:6.2f} {wall:6.2f}")


if __name__ == "__main__":
    main()
