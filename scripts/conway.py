"""Writes certlang/algebra/conway.json from galois, which holds Frank Luebeck's Conway polynomials.

The file spares a check the import of galois for all the fields that are in common use.
"""

import json

import galois

from certlang.algebra.extensions import CONWAY_FILE

LARGEST_PRIME = 1024


def lower_terms(prime: int, degree: int) -> int:
    """The modulus without its leading term, as a numeral; 0 if none is known."""
    try:
        return int(galois.conway_poly(prime, degree)) - prime**degree
    except LookupError:
        return 0


def main() -> None:
    lines = []
    for prime in galois.primes(LARGEST_PRIME):
        most = 1 << (128 if prime < 10 else 64 if prime < 100 else 40)
        numerals = [lower_terms(prime, k) for k in range(2, 129) if prime**k <= most]
        lines.append(f'"{prime}": {json.dumps(numerals)}')
    CONWAY_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
