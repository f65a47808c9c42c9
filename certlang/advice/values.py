"""Slips that leave the shape of an answer right, and its values wrong."""

from __future__ import annotations

from collections.abc import Iterator

from certlang.advice.reading import Reading, called, name_of, operator_of
from certlang.algebra.primes import is_prime, prime_power
from certlang.families.answers.objects import Blocks, Squares
from certlang.syntax import tree
from certlang.syntax.tree import Node
from certlang.values.text import show


def _power_for_xor(reading: Reading) -> Iterator[str]:
    """Few constructions raise a loop's variable to that of another loop, to 1 or to a bit mask."""

    def varies(node: Node) -> bool:
        return (
            name_of(node.value if isinstance(node, tree.Subscript) else node) in reading.variables
        )

    reduced = {node.left for node in reading.operations("%")}
    for node in () if reading.calls("GF") else reading.operations("^"):
        left, right = reading.source(node.left), reading.source(node.right)
        on_bits = {operator_of(node.left), operator_of(node.right)} & {"<<", ">>", "&"}
        is_mask = right == "1" or right.startswith(("0b", "0x", "2^", "2**"))
        is_odd = varies(node.left) and (varies(node.right) or is_mask) and node not in reduced
        if on_bits or is_odd:
            yield f"{reading.cite(node)} is a power: for exclusive or, write `xor({left}, {right})`"


def _permuted_words(reading: Reading) -> Iterator[str]:
    if isinstance(reading.answer_type, Blocks) and reading.calls("perm", "cycles"):
        for orbit in reading.calls("orbit"):
            seeds = reading.meaning(orbit.arguments[0])
            rows = seeds.items if isinstance(seeds, tree.Display) else []
            if called(seeds) == "words" or any(getattr(r, "kind", "set") != "set" for r in rows):
                yield (
                    "a permutation moves the places of a word or a tuple, and the members of a set:"
                    f" make the blocks sets, with `map(set, {reading.source(orbit.arguments[0])})`"
                )


def _ring_for_field(reading: Reading) -> Iterator[str]:
    n = (
        reading.answer_type.order
        if reading.params and isinstance(reading.answer_type, Squares)
        else 0
    )
    if n < 4 or is_prime(n) or not prime_power(n):
        return
    if reading.calls("GF"):
        if any(operator_of(getattr(node, "iterable", node)) == ".." for node in reading.nodes):
            yield (
                f"an integer k beside an element of GF({n}) is 1 + ... + 1, which may be 0: "
                f"element number k is `GF({n})(k)`"
            )
    elif any(reading.source(node.right) in ("n", str(n)) for node in reading.operations("%")):
        yield f"the integers modulo {n} are no field: take the entries from `GF({n})`"


def _unreduced(reading: Reading) -> Iterator[str]:
    code = reading.verdict.code
    for node in reading.operations("+", "-") if code in ("out-of-range", "labels") else ():
        if isinstance(last := node.right, tree.Binary) and last.operator == "%":
            terms = reading.text[node.start : last.left.stop]
            if len(terms) < 60 and terms.count("(") == terms.count(")"):
                fixed = f"({' '.join(terms.split())}) % {reading.source(last.right)}"
                yield f"in {reading.cite(node)}, `%` reduces only the last term: write `{fixed}`"
    order = _label_count(reading)
    too_many = order and code == "labels" and (reading.verdict.witness or {})["labels"] > order
    if too_many and reading.operations("+") and not reading.operations("%"):
        yield f"labels are never reduced: is a `% {show(order)}` missing?"


def _label_count(reading: Reading) -> int | None:
    match reading.answer_type if reading.params else None:
        case Blocks(points=count) | Squares(order=count):
            return count
    return None


def _degrees(reading: Reading) -> Iterator[str]:
    if reading.calls("sin", "cos") and "pi" not in map(name_of, reading.nodes):
        yield "angles are in radians: 60 degrees is `pi/3`"


SUSPECTS = (_power_for_xor, _permuted_words, _ring_for_field, _unreduced, _degrees)
