"""Where a family file takes a short cut, it agrees with the problem's own words on small cases."""

from collections import Counter
from itertools import combinations, permutations, product
from math import comb

from hypothesis import given
from hypothesis import strategies as st

import certlang
from certlang.interpreter.program import evaluate_text


def holds(name, answer, **params):
    verdict = certlang.verify(name, params, answer)
    assert verdict.status in ("valid", "invalid"), verdict
    return verdict.valid


def objective(name, answer, **params):
    return certlang.verify(name, params, answer).objective


def bits(length):
    return st.text("01", min_size=length, max_size=length)


def test_signed_runs():
    for terms in product([1, 2], repeat=3):
        runs = [terms[i:j] for i, j in combinations(range(4), 2)]
        cancels = any(
            sum(s * x for s, x in zip(signs, run, strict=True)) == 0
            for run in runs
            for signs in product([1, -1], repeat=len(run))
        )
        assert holds("imo-shortlist-2023-c2", list(terms), k=1) != cancels


def test_subsequences_with_short_steps():
    chains = [
        c
        for size in range(1, 7)
        for c in combinations(range(6), size)
        if all(c[i + 1] - c[i] <= 2 for i in range(size - 1))
    ]
    for terms in product([1, -1], repeat=6):
        bounded = all(abs(sum(terms[i] for i in chain)) <= 2 for chain in chains)
        assert holds("imo-shortlist-2022-c1", list(terms), n=6, C=2) == bounded


def test_balanced_words_within_one_move():
    balanced = sorted({"".join(p) for p in permutations("0011")})
    for chosen in combinations(balanced, 2):
        rests = [(w[i], w[:i] + w[i + 1 :]) for w in chosen for i in range(4)]
        reached = {rest[:j] + x + rest[j:] for x, rest in rests for j in range(4)}
        assert holds("imo-shortlist-2001-c6", list(chosen), n=2) == (reached == set(balanced))


@given(st.sets(st.integers(1, 12), min_size=6, max_size=6))
def test_halving_subsets(numbers):
    halves = all(any(2 * sum(c) == sum(numbers) for c in combinations(numbers, m)) for m in (2, 3))
    assert holds("imo-shortlist-2018-c1", list(numbers), n=3) == halves


def test_markers():
    cells = list(product([1, 2], repeat=2))
    for origins, targets in product(permutations(cells, 2), product(cells, repeat=2)):
        white, black, legal = set(origins), set(), True
        for origin, (r, c) in zip(origins, targets, strict=True):
            legal &= (r, c) not in white | black
            white.remove(origin)
            legal &= all(abs(r - i) + abs(c - j) != 1 for i, j in white)
            black.add((r, c))
        moves = [[*origin, *target] for origin, target in zip(origins, targets, strict=True)]
        assert holds("jbmo-shortlist-2008-c1", [list(origins), moves], N=2) == legal


@given(st.permutations([1, 1, 2, 2, 3, 3, 4, 4]))
def test_couples(seats):
    answer, swaps = list(seats), 0
    for i in range(0, 8, 2):
        j = seats.index(seats[i], i + 1)
        seats[i + 1], seats[j] = seats[j], seats[i + 1]
        swaps += j != i + 1
    assert holds("bmo-shortlist-2019-c1", answer, N=4) == (swaps == 3)


def test_rearranged_digits():
    for digits in product("2468", repeat=3):
        x = int("".join(digits))
        works = x % 11 == 0 and all(int("".join(p)) % 12 == 0 for p in permutations(digits))
        assert holds("dutch-2018-1", [x], n=3, k=1) == works


def test_equivalent_conditions_on_one_number():
    terms = [1, 2]
    for n in range(2, 64):
        terms.append(4 * terms[-1] - terms[-2])
        assert holds("putnam-2015-a2", 7, n=n) == (terms[n] % 7 == 0)
        alternates = len({(comb(n, i) + i) % 2 for i in range(n + 1)}) == 1
        others = [x for x in (2, 6, 14, 30, 62) if x != n][:4]
        assert holds("swiss-2018-8-selection", [n, *others], k=6) == alternates
        exact = comb(2 * n, n) % 16 == 8
        assert holds("konhauser-2021-10", [n], l=len(str(n)), k=3, m=1) == exact
        count = sum(n * n % d == 0 and n < d < 2 * n for d in range(1, n * n))
        assert holds("bxmo-2020-4", n * n, n=2) == (count == 2)


def test_self_powers():
    for x, y in product([1, 2, 3, 4, 9, 27], repeat=2):
        assert holds("serbian-2020-tst-4", [[x, y]], m=1) == (x**y * y**x == y**y)


def test_numbers_with_large_prime_factors():
    assert holds("misc-handout-nz1", [12167, 675, 9800], n=3)
    assert not holds("misc-handout-nz1", [256], n=1)  # 257 is no small prime
    for n, count in [(1009**4, 1), (1009 * 1013, 2), (3 * 1009**2 * 1013**2, 3), (1, 0)]:
        text = f"answer [int(has_prime_divisors({n}, c)) for c in 1..4]"
        assert evaluate_text(text) == [int(c <= count) for c in range(1, 5)]


@given(st.sets(st.integers(1, 14)), st.integers(3, 4))
def test_progression_free_sets(numbers, k):
    free = not any(
        all(x + i * gap in numbers for i in range(k)) for x in numbers for gap in range(1, 14)
    )
    assert holds("apfree", list(numbers), n=14, k=k) == free


@given(bits(13), st.integers(2, 5))
def test_monochromatic_progressions(colours, k):
    runs = [colours[a::gap][:k] for a in range(13) for gap in range(1, 13)]
    assert objective("vdw", colours, k=k, N=13) == runs.count("0" * k) + runs.count("1" * k)


@given(bits(21), st.integers(1, 4), st.integers(2, 4))
def test_ramsey(colours, s, t):
    colour = dict(zip(combinations(range(7), 2), colours, strict=True))
    count = sum(
        all(colour[edge] == c for edge in combinations(clique, 2))
        for c, size in (("0", s), ("1", t))
        for clique in combinations(range(7), size)
    )
    assert objective("ramsey", colours, s=s, t=t, n=7) == count


@given(st.lists(st.lists(st.sampled_from("01111"), min_size=6, max_size=6), min_size=6, max_size=6))
def test_zarankiewicz(rows):
    common = (
        sum(all(row[j] == "1" for row in four) for j in range(6)) for four in combinations(rows, 4)
    )
    assert holds("zarank", ["".join(row) for row in rows], n=6) == (max(common) < 4)


@given(st.lists(st.sets(st.integers(0, 3)), max_size=6))
def test_nonlinearity(monomials):
    table = [sum(all(t >> i & 1 for i in m) for m in monomials) % 2 for t in range(16)]
    distance = min(
        sum(table[t] != ((a & t).bit_count() + b) % 2 for t in range(16))
        for a, b in product(range(16), range(2))
    )
    assert objective("boolnl", [list(m) for m in monomials], n=4) == distance
    assert objective("boolnl", "".join(map(str, table)), n=4) == distance


@given(st.sets(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=5))
def test_kakeya(points):
    covered = all(
        any(all(((x + t * u) % 3, (y + t * v) % 3) in points for t in range(3)) for x, y in points)
        for u, v in product(range(3), repeat=2)
    )
    assert holds("kakeya", [list(p) for p in points], q=3, n=2) == covered


@given(st.lists(st.sampled_from(list(combinations(range(4), 2))), min_size=4, max_size=14))
def test_sorting_networks(network):
    def sorts(values):
        for i, j in network:
            values[i], values[j] = sorted((values[i], values[j]))
        return values == sorted(values)

    expected = all(sorts(list(p)) for p in permutations(range(4)))
    assert holds("sortnet", [list(c) for c in network], n=4) == expected


@given(st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=6))
def test_points_in_the_plane(points):
    answer = [list(p) for p in points]
    collinear = any(
        (q[0] - p[0]) * (r[1] - p[1]) == (q[1] - p[1]) * (r[0] - p[0])
        for p, q, r in combinations(points, 3)
    )
    assert holds("no3inline", answer, n=5) != collinear
    lengths = Counter((a - c) ** 2 + (b - d) ** 2 for (a, b), (c, d) in combinations(points, 2))
    assert objective("unitdist", answer, n=len(points)) == max(lengths.values(), default=0)


@given(st.permutations(range(6)))
def test_costas(order):
    vectors = Counter((j - i, order[j] - order[i]) for i, j in combinations(range(6), 2))
    assert objective("costas", order, n=6) == sum(times - 1 for times in vectors.values())


@given(st.lists(bits(4), min_size=4, max_size=4), st.integers(1, 3))
def test_hadamard_and_codes(rows, d):
    apart = [sum(a != b for a, b in zip(u, v, strict=True)) for u, v in permutations(rows, 2)]
    signs = [row.replace("0", "+").replace("1", "-") for row in rows]
    assert objective("hadamard", signs, n=4) == sum((4 - 2 * x) ** 2 for x in apart)
    assert holds("code", rows, n=4, d=d) == (min(apart) >= d)
