"""Each entry of the prelude does what its docstring says, at the edges of its domain too."""

import pytest

from certlang.interpreter import prelude
from certlang.interpreter.builtins.catalogue import describe
from certlang.interpreter.program import evaluate_text
from certlang.runtime.errors import Malformed

ENTRIES = list(filter(None, map(describe, prelude.sources())))

DEFINITIONS = """
primes(n) = [p for p in 2..n if all(p % d for d in 2..p - 1)]
is_latin(L) = all(sorted(line) == list(range(len(L))) for line in chain(L, zip(*L)))
lists(most) = [list(xs) for n in 0..most for xs in product(0..2, repeat=n)]
shapes = list(product(1..2, repeat=3))
def multiplies(S, n, m, p):
    cells = product(range(n), range(m), range(m), range(p), range(n), range(p))
    return all((len(U), len(V), len(W), len(W[0])) == (n, m, n, p) for U, V, W in S) and all(
        sum(U[a][b] * V[c][d] * W[e][f] for U, V, W in S) == (a == e and b == c and d == f)
        for a, b, c, d, e, f in cells
    )
near(x, y, q) = all((a - b) % q in (0, 1, q - 1) for a, b in zip(x, y))
is_code(C, q) = not any(near(x, y, q) for x, y in combinations(C, 2))
G = gadget(words("0 2 4"), words("1 3 5"), words("0"), words("4"), 7)
"""

# For each entry, a claim that states its docstring plainly over small and extreme arguments.
CLAIMS = {
    "divides": "divides(a, b) == any(a * k == b for k in -4..4) for a in -4..4 for b in -4..4",
    "is_integer": "is_integer(x) == (i < 3) for i, x in enumerate([0, -3, sqrt(4), -1/2, pi])",
    "is_square": "is_square(n) == any(k^2 == n for k in 0..7) for n in -9..50",
    "is_power_of_two": "is_power_of_two(n) == (n in [1, 2, 4, 8, 16]) for n in -9..20",
    "is_perfect_power": "is_perfect_power(n) == any(a^k == n for a in 1..8 for k in 2..6) "
    "for n in 1..70",
    "digit_count": "digit_count(n) == k for n, k in [(0, 1), (-9, 1), (10, 2), (10^5000, 5001)]",
    "digit_sum": "digit_sum(n) == k for n, k in [(0, 0), (-19, 10), (10^500 - 1, 4500)]",
    "valuation": "valuation(n, p) == max(k for k in 0..7 if n % p^k == 0) "
    "for n in -40..70 if n for p in 2..6",
    "divisors": "divisors(n) == [d for d in 1..n if n % d == 0] for n in 1..40",
    "divisor_sum": "divisor_sum(n) == sum(d for d in 1..n if n % d == 0) for n in 1..40",
    "totient": "totient(n) == sum(gcd(k, n) == 1 for k in 1..n) for n in 1..40",
    "next_prime": "next_prime(n) == min(p for p in primes(20) if p > n) for n in -3..18",
    "first_primes": "first_primes(n) == primes(20)[:n] for n in 0..8",
    "small_prime_divisors": "small_prime_divisors(n) == ps "
    "for n, ps in [(1, []), (2^999, [2]), (199 * 211, [199])]",
    "without_small_primes": "without_small_primes(n) == k "
    "for n, k in [(1, 1), (2^999, 1), (199^3 * 211, 211)]",
    "has_prime_divisors": "has_prime_divisors(n, k) == (len(factor(n)) >= k) for k in 0..4 "
    "for n in [1, 8, 211, 211^2, 211 * 223, (211 * 223)^2, 6 * 211^3, 211 * 223 * 227]",
    "legendre": "legendre(3, n, -1, [1, 2]) == [-2, 1, 2, -1, 2, 1, -2][:n] for n in 0..7",
    "skew_symmetric": "s[h + i] == (-1)^i * s[h - i] and s[h - i] == (-1)^bits[h - i] "
    "for h in 0..3 for bits in product(0..1, repeat=h + 1) for s in [skew_symmetric(bits)] "
    "for i in 0..h",
    "projective_points": "len(P) == len({c * p for p in P for c in GF(q) if c}) / (q - 1) "
    "== (q^n - 1) / (q - 1) for q in 2..4 for n in 0..3 for P in [projective_points(GF(q), n)]",
    "hamming_code": "min(weight(w) for w in C if weight(w)) == 3 and len(C) == size "
    "for r, q, size in [(2, 2, 2), (3, 2, 16), (2, 3, 9), (2, 4, 64)] "
    "for C in [hamming_code(r, GF(q))]",
    "golay_code": "(len(C), min(weight(w) for w in C if any(w))) == (4096, 8) "
    "for C in [golay_code()]",
    "quasi_cyclic": "(*w[1:], w[0]) in C for h, m in [(vec(2, 1), 1), (vec(2, 0, 1), 2)] "
    "for C in [quasi_cyclic(GF(3)(h), [vec(1)], m)] for w in C",
    "confusable": "confusable(X, Y, q) == {x for x in X if any(near(x, y, q) for y in Y)} "
    "for q in [2, 5] for X in [[], {-1, 0, 2, 5}^2] for Y in [[], [(0, 4)], [(1, 1), (7, 3)]]",
    "gadget": "G[i] == set(words(w)) for i, w in enumerate(['2', '', '3 5', '1', '0', '4'])",
    "join_gadgets": "is_code(set(B) | set(H) | set(V), 7) for B, N, A, D, H, V in "
    "[join_gadgets(G, G)]",
    "close_gadgets": "is_code(close_gadgets(G, g), 7) for g in [G, join_gadgets(G, G)]",
    "blocks": "blocks(t) == B for t, B in [('', []), (' 00\\n z ', [{0}, {35}])]",
    "long_word": "long_word(t) == w for t, w in [('', []), (' 00\\n z ', [0, 0, 35])]",
    "bitmap": "bitmap(t) == S for t, S in [('', set()), ('0 10', {(1, 2), (1, 5)})]",
    "indicator": "support(indicator(S, n)) == set(S) for n in 0..2 for S in [[], range(n)]",
    "supported_on": "supported_on(A, 2) == {v for v in {0, 1, 2}^2 if support(v) in A} "
    "for A in [[], [set()], [{0}, {0, 1}]]",
    "develop": "set(develop([(0, 9)], moduli, shifts)) == {(x, 9) for x in xs} for moduli, shifts, "
    "xs in [([1], [(0, 0)], [0]), ([2, 3], [(3, 1)], [0, 3]), ([2, 3], [(4, 4)], 0..5)]",
    "array_squares": "array_squares([(r, c, r * n + c) for c in range(n) for r in range(n)]) "
    "== [[[r * n + c for c in range(n)] for r in range(n)]] for n in 1..3",
    "field_squares": "len(S) == (q - 1 if k is None else k) and all(map(is_latin, S)) and "
    "all(distinct(zip(chain(*A), chain(*B))) for A, B in combinations(S, 2)) "
    "for q in [2, 3, 4] for k in [None, 0, 1, q - 1] for S in [field_squares(q, k)]",
    "greedy_covering": "all(len(B) == k for B in C) and all(any(set(T) <= B for B in C) for T in "
    "combinations(range(v), t)) for v in 1..5 for k in 1..v for t in 1..k "
    "for C in [greedy_covering(v, k, t)]",
    "lcf": "len({set(edge) for edge in lcf(jumps, n)}) == size "
    "for jumps, n, size in [([3], 0, 0), ([3], 6, 9), ([5, -5], 14, 21)]",
    "in_triangle": "in_triangle(p, [(1, 2), (9, 2), (1, -5)], 3) == corner "
    "for p, corner in [((3, 0), (1, 2)), ((0, 3, 0), (9, 2)), ((0, 0), (1, -5)), ((1, 1), (4, 0))]",
    "reachable": "reachable(0, lambda v: [v, min(v + 1, n), 0]) == list(0..n) for n in [0, 1, 300]",
    "grid_cells": "grid_cells(h, w) == [divmod(i, w) for i in range(h * w)] "
    "for h in 0..2 for w in 0..2",
    "cells_of": "cells_of(T, 1) == c for T, c in [([], []), ([[], [0, 1]], [(1, 1)])]",
    "side_neighbours": "side_neighbours((i, j), h, w) == [(r, c) for r, c in grid_cells(h, w) if "
    "abs(r - i) + abs(c - j) == 1] for h in 1..3 for w in 1..3 for i, j in grid_cells(h, w)",
    "columns": "columns(T) == C for T, C in [([], []), ([[]], []), (['ab'], [['a'], ['b']])]",
    "rows_and_columns": "rows_and_columns(T) == C for T, C in [([], []), ([(1,)], [[1], [1]])]",
    "grid_diagonals": "sorted(grid_diagonals([[(i, j) for j in range(w)] for i in range(h)])) == "
    "sorted(d for s in [1, -1] for k in -3..5 for d in [[(i, j) for i, j in grid_cells(h, w) "
    "if i + s * j == k]] if d) for h in 0..3 for w in 1..3",
    "first_progression": "first_progression(S, k) == p for S, k, p in [([], 3, None), "
    "([1, 1, 1], 3, None), ([5, 3, -1, 1], 4, [-1, 1, 3, 5]), (1..3, 4, None)]",
    "bit_string": "[bit_string(x, n) for x in range(2^n)] == "
    "[''.join(w) for w in product('01', repeat=n)] for n in 0..3",
    "first_close_pair": "first_close_pair(W, d) == first((u, v) for u, v in combinations(W, 2) if "
    "sum(a != b for a, b in zip(u, v)) < d) for d in 0..3 for W in "
    "[[], ['', ''], ['01', '10', '01'], ['0' * 70, '1' + '0' * 68 + '1']]",
    "monochromatic_progressions": "monochromatic_progressions(w, k) == sum(len({w[i + j * d] for j "
    "in range(k)}) == 1 for d in 1..n for i in range(n - (k - 1) * d)) for k in 2..3 for n in 0..5 "
    "for x in range(2^n) for w in [bit_string(x, n)]",
    "repeated_displacements": "repeated_displacements(xs) == comb(len(xs), 2) - len({(j - i, "
    "xs[j] - xs[i]) for i, j in combinations(range(len(xs)), 2)}) for xs in lists(3)",
    "welch_permutation": "sorted(P) == list(range(n)) and not (is_prime(n + 1) and "
    "repeated_displacements(P)) for n in 0..12 for P in [welch_permutation(n)]",
    "turn": "turn(p, q, r) == det([(1, *p), (1, *q), (1, *r)]) "
    "for p, q, r in product([(0, 0), (1/2, 3), (sqrt(2), -1)], repeat=3)",
    "squared_distance": "squared_distance(p, [1] * len(p)) == len(p) - p.count(1) "
    "for p in lists(3)",
    "polygon_area": "polygon_area(P) == polygon_area(P[::-1]) == area for P, area in "
    "[([], 0), ([(1, 2), (3, 5)], 0), ([(0, 0), (2, 0), (2, 2), (1, 1), (0, 2)], 3)]",
    "convex_hull": "convex_hull(P) == H for P, H in [([], []), ([(1, 1)] * 2, [(1, 1)]), "
    "([(i, i) for i in 0..3], [(0, 0), (3, 3)]), ({0, 1, 2}^2, [(0, 0), (2, 0), (2, 2), (0, 2)])]",
    "letter_scheme": "letter_scheme(t, 1, 1, 1) == S "
    "for t, S in [('', []), ('aA..A', [(((0,),), ((0,),), ((-1,),))])]",
    "transpose_w": "transpose_w(transpose_w(S)) == S for S in [[], naive_scheme(1, 2, 3)]",
    "naive_scheme": "multiplies(naive_scheme(*s), *s) for s in shapes",
    "rotate_scheme": "multiplies(rotate_scheme(naive_scheme(n, m, p)), m, p, n) "
    "for n, m, p in shapes",
    "mirror_scheme": "multiplies(mirror_scheme(naive_scheme(*s)), *s[::-1]) for s in shapes",
    "block_sum": "multiplies(block_sum(naive_scheme(*s), naive_scheme(*(s + e)), axis), "
    "*(s + e * (1 + s[axis]))) for s in [vec(1, 1, 1), vec(1, 2, 1)] for axis in 0..2 "
    "for e in [indicator({axis}, 3)]",
    "flatten": "flatten(C) == xs for C, xs in [([], []), ([[], {2, 1}, [[3]]], [1, 2, [3]])]",
    "windows": "windows(xs, k) == [tuple(xs[i:i + k]) for i in 0..len(xs) - k] "
    "for xs in lists(2) for k in 1..3",
    "cyclic_windows": "cyclic_windows(xs, k) == [tuple(xs[(i + j) % len(xs)] for j in range(k)) "
    "for i in range(len(xs))] for xs in lists(2) for k in 1..5",
    "differences": "list(accumulate(differences(xs))) == [x - xs[0] for x in xs[1:]] "
    "for xs in lists(3)",
    "is_permutation": "is_permutation(map(f, xs), map(f, ys)) == (sorted(xs) == sorted(ys)) "
    "for xs in lists(2) for ys in lists(2) for f in [lambda x: {x}, lambda x: [1, 'a', None][x]]",
    "subset_sums": "sorted(subset_sums(xs)) == sorted(sum(c) for k in 0..3 "
    "for c in combinations(xs, k)) for xs in lists(3)",
    "iterate": "iterate(lambda x: 1 / (x - 1), 2, n) == [2, 1][:n] for n in 0..2",
    "fixed_point": "fixed_point(lambda x: max(x - 1, 0), n) == 0 for n in [0, 1, 50]",
    "keep_greedily": "keep_greedily(xs, lambda kept, x: x not in kept) == list(counts(xs)) "
    "for xs in lists(3)",
}


@pytest.mark.parametrize(("call", "value"), [pair for entry in ENTRIES for pair in entry.examples])
def test_the_examples_of_the_prelude(call, value):
    assert evaluate_text(f"({call}) == ({value})") is True


@pytest.mark.parametrize("name", [entry.name for entry in ENTRIES])
def test_an_entry_keeps_its_word(name):
    outcomes = evaluate_text(f"{DEFINITIONS}\nanswer [{CLAIMS[name]}]")
    assert len(outcomes) and all(outcomes)


@pytest.mark.parametrize(
    "call",
    [
        "field_squares(3, 5)",
        "field_squares(4, 4)",
        "field_squares(6)",
        "digit_count(1/2)",
        "valuation(0, 2)",
        "valuation(4, 1)",
        "without_small_primes(0)",
        "hamming_code(1)",
        "quasi_cyclic(GF(3)(vec(1, 2)), [vec(1)], 2)",
        "quasi_cyclic(GF(3)(vec(1, 1)), [vec(1)], 0)",
        "develop(words('013'), [7], words('11'))",
        "array_squares(words('000 001'))",
        "array_squares(words('000 011'))",
        "greedy_covering(5, 2, 3)",
        "columns([[1, 2], [3]])",
        "first_progression({1, 2}, 2)",
        "first_close_pair(['1', '01'], 1)",
        "monochromatic_progressions('1_1', 2)",
        "squared_distance((0, 0), (0, 0, 1))",
        "letter_scheme('a.a.b', 1, 1, 1)",
        "windows([1], 0)",
    ],
)
def test_an_argument_outside_the_domain_is_refused(call):
    with pytest.raises(Malformed):
        evaluate_text(call)
