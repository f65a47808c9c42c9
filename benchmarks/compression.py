"""How short `compress` makes published constructions, beside xz of their plain listings.

    python benchmarks/compression.py CORPUS [--all] [--only TEXT] [--show]

CORPUS is a folder with a manifest.json that gives each file's family, parameters and tags.
"""

from __future__ import annotations

import argparse
import json
import lzma
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from certlang.api import opened
from certlang.compression.driver import compress
from certlang.expanders.sequences.gram import Gram
from certlang.formats.files import open_members
from certlang.formats.writers import write
from certlang.problems.family import Family
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Stop
from certlang.values.text import number_text


def problem_of(entry: dict[str, Any]) -> str:
    params = {key: value for key, value in entry["params"].items() if value is not None}
    if entry["family"].startswith("heilbronn"):
        params["real"] = True
    stated = ", ".join(f"{key}={value}".replace("'", "") for key, value in params.items())
    return f"{entry['family']}({stated})"


def listing(family: Family, form: Any) -> bytes:
    """What `expand --to txt` writes; for a Gram matrix, its rows."""
    if isinstance(form, Gram):
        return "".join(" ".join(map(number_text, row)) + "\n" for row in form.matrix).encode()
    with tempfile.TemporaryDirectory() as folder:
        write(family, form, "txt", Path(folder, "listing.txt"))
        return Path(folder, "listing.txt").read_bytes()


def measure(corpus: Path, entry: dict[str, Any]) -> tuple[bytes, str, float]:
    """The listing, the certificate, and the seconds that reading and compressing took."""
    path = corpus / entry["file"]
    member = entry.get("member") or open_members(path)[0].label or None
    started = time.perf_counter()
    with opened(path, problem_of(entry), Budget(), member) as (family, form):
        text = compress(family, form)
        seconds = time.perf_counter() - started
        return listing(family, form), text, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--all", action="store_true", help="not only the structured files")
    parser.add_argument("--only", default="", help="only files whose names hold this")
    parser.add_argument("--show", action="store_true", help="print the certificates")
    args = parser.parse_args()
    ratios = []
    print(f"{'file':46}{'listing':>10}{'xz':>9}{'certificate':>12}{'xz / it':>9}{'seconds':>9}")
    for entry in json.loads((args.corpus / "manifest.json").read_text())["files"]:
        is_wanted = args.all or "structured" in entry.get("tags", [])
        if not is_wanted or args.only not in entry["file"]:
            continue
        try:
            plain, text, seconds = measure(args.corpus, entry)
        except Stop as stop:
            print(f"{entry['file']:45} not read: {stop}")
            continue
        packed = len(lzma.compress(plain))
        ratios.append(packed / len(text))
        sizes = f"{len(plain):10,}{packed:9,}{len(text):12,}"
        print(f"{entry['file']:46}{sizes}{ratios[-1]:9.2f}{seconds:9.1f}", flush=True)
        if args.show:
            print(text[:3000])
    if ratios:
        print(f"geometric mean over {len(ratios)} files: {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
