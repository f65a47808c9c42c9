"""Latin squares: as an orthogonal array, as formulas, and as Kronecker products."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certlang.algebra.fields import field
from certlang.algebra.primes import prime_power
from certlang.compression import literals
from certlang.compression.code import PRODUCT, Code, call, joined
from certlang.compression.permutations import divisors
from certlang.compression.rows import work
from certlang.compression.search import Search, ranked
from certlang.values.types import Array


def squares(search: Search, cube: Array) -> list[Code]:
    plain = Code("[", joined(", ", map(literals.row_list, cube)), "]")
    if plain.cost < 60 or cube.dtype == object or cube.min() < 0 or cube.max() >= cube.shape[1]:
        return [plain]
    ideas = [_formulas(cube), _products(search, cube), _array(search, cube)]
    return [plain, *search.offers(ideas)]


def _formulas(cube: Array) -> Iterator[Code]:
    """Squares whose cell (i, j) is a i + b j + c, modulo the order or in its field."""
    order = cube.shape[1]
    work(cube.size, 20)
    i, j = np.indices((order, order))
    corner = cube[:, :1, :1]
    steps = [cube[:, 1:2, :1], cube[:, :1, 1:2]]
    a, b = ((step - corner) % order for step in steps)
    if ((a * i + b * j + corner) % order == cube).all():
        yield _formula(a, b, corner, f"range({order})", f"({{}}) % {order}")
    elif prime_power(order):
        over = field(order)
        a, b = (over.subtract(step, corner) for step in steps)
        if (over.add(over.add(over.multiply(a, i), over.multiply(b, j)), corner) == cube).all():
            yield _formula(a, b, corner, f"GF({order})", "int({})")


def _formula(a: Array, b: Array, c: Array, domain: str, wrapper: str) -> Code:
    """Coefficients that are 1, or 0, in every square are left out."""
    terms, names, columns = [], [], []
    for name, variable, values in (("a", "i", a), ("b", "j", b), ("c", "", c)):
        if (values == bool(variable)).all():
            terms += [variable] * bool(variable)
        else:
            terms.append(f"{name} * {variable}" if variable else name)
            names.append(name)
            columns.append(values.ravel())
    square = f"[[{wrapper.format(' + '.join(terms))} for j in {domain}] for i in {domain}]"
    if not names:
        return Code(f"[{square}] * {len(a)}", level=PRODUCT, note="a formula")
    table = literals.row_list(np.stack(columns, axis=1))
    if len(names) == 1:
        is_run = (np.diff(columns[0]) == 1).all()
        table = (literals.integer_set if is_run else literals.sequence)(columns[0])
        table = call("list", table) if is_run and len(columns[0]) < 3 else table
    table = Code(domain, "(", table, ")") if domain.startswith("GF") else table
    return Code(f"[{square} for {', '.join(names)} in ", table, "]", note="a formula")


def _products(search: Search, cube: Array) -> Iterator[Code]:
    count, order, _ = cube.shape
    for inner in divisors(order)[1:-1]:
        work(cube.size, 10)
        left, right = cube[:, ::inner, ::inner] // inner, cube[:, :inner, :inner] % inner
        made = left[:, :, None, :, None] * inner + right[:, None, :, None, :]
        if (made.reshape(count, order, order) == cube).all():
            factors = [ranked(squares(search, part))[0].named() for part in (left, right)]
            yield call("kronecker", *factors, note="a Kronecker product")
            return


def _array(search: Search, cube: Array) -> Iterator[Code]:
    """The rows (i, j, and each square's symbol there), as a set of words."""
    count, order, _ = cube.shape
    rows = np.concatenate([np.indices((order, order)), cube]).reshape(count + 2, -1).T
    cells = search.points(np.ascontiguousarray(rows), order)
    cells = Code("[int(vec(v)) for v in ", cells, "]") if cells.in_field else cells
    yield call("array_squares", cells, note="an orthogonal array")
