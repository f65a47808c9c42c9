"""Checks the published answers of a manifest, and repairs its near misses, with their CPU times."""

import argparse
import json
import sys
from decimal import Decimal
from pathlib import Path
from time import process_time

import certlang
from certlang.repairs.search import repair


def line_for(entry, folder):
    """What happened to one answer, and whether that is what the manifest says."""
    path, start = folder / entry["file"], process_time()
    verdict = certlang.check(path, entry["problem"])
    bounds = verdict.bounds(20)
    text = (
        f"{process_time() - start:6.2f} s, counted {verdict.steps / 1e9:5.2f} s  {verdict.status}"
    )
    if verdict.status != entry["status"]:
        return f"{text}: {verdict.message}", False
    if not verdict.valid:
        found = repair(path, entry["problem"])
        text += (
            f", repaired to {found.verdict.bounds(20)[0]} at a loss of {found.relative_loss:.1e}"
        )
        return text, found.relative_loss < 1e-12
    if bounds is None:
        return text, "decimal" not in entry
    error = abs(Decimal(bounds[0]) / Decimal(entry["decimal"]) - 1)
    return f"{text} {bounds[0]}", error < (1e-9 if "flat_poly" in entry["problem"] else 1e-16)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--only", default="", help="part of a file's name")
    options, wrong = parser.parse_args(), 0
    for entry in json.loads(options.manifest.read_bytes())["files"]:
        if options.only in entry["file"]:
            text, is_right = line_for(entry, options.manifest.parent)
            wrong += not is_right
            print(
                f"{Path(entry['file']).stem:28} {text}{'' if is_right else '  WRONG'}", flush=True
            )
    sys.exit(wrong > 0)


if __name__ == "__main__":
    main()
