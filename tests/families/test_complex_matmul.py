"""Schemes over the Gaussian rationals, in each way that they are given."""

import io
import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certlang

RECORD = Path(__file__).parents[3] / "shared/discovery/data/matmul-444-48-gaussian.json"
UNITS = [1, 1j, -1, -1j, 1 + 1j, 0.5 - 0.5j]


def scaled_scheme(shape, seed):
    """The schoolbook scheme, with each triple scaled by numbers whose product is 1."""
    (n, m, p), rng, triples = shape, np.random.default_rng(seed), []
    for i, j, k in product(range(n), range(m), range(p)):
        u, v, w = (np.zeros(sides, complex) for sides in ((n, m), (m, p), (n, p)))
        u[i, j], v[j, k] = rng.choice(UNITS[1::3]), rng.choice(UNITS)
        w[i, k] = 1 / (u[i, j] * v[j, k])
        triples.append([u, v, w])
    return triples


def is_scheme(triples):
    (n, m), p = triples[0][0].shape, triples[0][1].shape[1]
    found = sum(np.einsum("ab,cd,ef->abcdef", *triple) for triple in triples)
    return (found == np.einsum("ae,bc,df->abcdef", np.eye(n), np.eye(m), np.eye(p))).all()


def pairs(triples, flat=True):
    return [
        [
            np.stack([x.real, x.imag], -1).reshape(-1 if flat else len(x), *x.shape[1 + flat :], 2)
            for x in t
        ]
        for t in triples
    ]


def listed(triples):
    return [[x.tolist() for x in triple] for triple in triples]


def problem(shape, options=", complex=True"):
    return "matmul(n={}, m={}, p={}{})".format(*shape, options)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.tuples(*[st.integers(1, 2)] * 3), st.integers(0, 99), st.sampled_from([0, 0, *UNITS]))
def test_against_the_equations(shape, seed, change):
    triples = scaled_scheme(shape, seed)
    triples[seed % len(triples)][seed % 3][-1, 0] += change
    status = "valid" if is_scheme(triples) else "invalid"
    for answer in (triples, listed(pairs(triples)), listed(pairs(triples, flat=False))):
        assert certlang.check(answer, problem(shape)).status == status
        assert certlang.check(answer, "matmul").status == status
    assert certlang.check(f"answer {listed(pairs(triples))}", problem(shape)).status == status


@pytest.mark.parametrize(("last", "status"), [("(0, -1)", "valid"), ("(0, 1)", "invalid")])
def test_a_product_of_complex_multiples(last, status):
    text = f"S = {listed(pairs(scaled_scheme((1, 2, 1), 0)))}\n"
    text += "times(c) = [([c], [(1, 0)], [(1, 0)])]\n"
    text += f"answer kronecker(S, times((0, 1)), times({last}), S)"
    for rules in (True, False):
        assert certlang.check(text, problem((1, 4, 1)), rules=rules).status == status


def test_arrays_and_files():
    array = np.array(scaled_scheme((2, 2, 2), 1)).reshape(8, 3, 4)
    transposed = array.copy()
    transposed[:, 2] = array[:, 2][:, [0, 2, 1, 3]]
    saved = []
    for content in (array, transposed.transpose(1, 2, 0), array.astype(np.complex64)):
        np.save(file := io.BytesIO(), content)
        saved.append(file.getvalue())
    text = json.dumps(np.stack([transposed.real, transposed.imag], -1).tolist()).encode()
    for source in (array, *saved, text):
        assert certlang.check(source, problem((2, 2, 2))).objective == 8
        assert certlang.check(source, "matmul").objective == 8
        refused = certlang.check(source, problem((2, 2, 2), ", rational=True"))
        assert refused.status == "malformed" and "complex=True" in refused.hint
    assert certlang.check(saved[0], "capset").status == "malformed"
    array[0, 0, 0] = complex(0, np.nan)
    assert certlang.check(array, problem((2, 2, 2))).code == "not-finite"


@pytest.mark.parametrize("shape", [(2, 2, 2), (1, 2, 3)])
def test_what_is_written_is_read_again(cli, tmp_path, shape):
    source = tmp_path / "scheme.cert"
    source.write_text(certlang.compress(scaled_scheme(shape, 2), problem(shape)))
    for suffix in ("json", "csv", "npy"):
        target = tmp_path / f"scheme.{suffix}"
        cli("expand", source, "-o", target)
        assert certlang.check(target, problem(shape)).valid


@pytest.mark.parametrize(
    "text",
    [
        "problem matmul(n=1, m=1, p=1, complex=True) answer [([(sqrt(2), 1)], [1], [1])]",
        "problem matmul(n=1, m=1, p=1, complex=True) answer [([(1, 0, 0)], [1], [1])]",
        "problem matmul(n=1, m=1, p=1, complex=True) answer [([((1, 0), 0)], [1], [1])]",
        "problem matmul(n=1, m=1, p=1, complex=True) answer [([1, 0], [1, 0], [1, 0])]",
        "problem matmul(n=1, m=1, p=1, complex=True, over=GF(5)) answer [([1], [1], [1])]",
        "problem matmul(n=1, m=1, p=1) answer [([(1, 0)], [(1, 0)], [(1, 0)])]",
    ],
)
def test_malformed(text):
    assert certlang.check(text).status == "malformed"


@pytest.mark.skipif(not RECORD.exists(), reason="needs the published data")
def test_the_published_scheme_of_48_products():
    assert certlang.check(RECORD, problem((4, 4, 4))).objective == 48


def test_a_near_miss_says_how_near():
    verdict = certlang.check([[[1 + 2**-40], [1], [1]]], problem((1, 1, 1)))
    assert verdict.message.endswith("not 1, a miss by 9.09e-13")
