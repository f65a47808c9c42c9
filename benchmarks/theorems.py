"""Count the answers in some folders that become theorems, and time Lean on each."""

import argparse
import resource
import time
from pathlib import Path

import certlang
from certlang.lean import lake
from certlang.lean.checks import NoTheorem
from certlang.lean.theorems import theorem_of
from certlang.runtime.budget import Budget


def lean_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="certificates, or folders of them")
    parser.add_argument("--no-build", action="store_true", help="only find the evidence")
    args = parser.parse_args()
    files = [file for path in args.paths for file in sorted(path.rglob("*.cert")) or [path]]
    if not args.no_build:
        first = certlang.check("problem capset(d=1)\nanswer {0}")
        lake.build(theorem_of(first, Budget()))  # so that the library is not timed
    valid = proved = by_kernel = 0
    slowest = 0.0, ""
    for file in files:
        verdict = certlang.check(file)
        if not verdict.valid:
            continue
        valid += 1
        started, before = time.process_time(), lean_seconds()
        try:
            theorem = theorem_of(verdict, Budget())
            if not args.no_build:
                lake.build(theorem)
        except (NoTheorem, lake.BuildFailed) as reason:
            print(f"{file.stem:44} {type(reason).__name__}: {reason}", flush=True)
            continue
        finding, checking = time.process_time() - started, lean_seconds() - before
        proved += 1
        by_kernel += not theorem.native_decide
        slowest = max(slowest, (checking, file.stem))
        way = "native" if theorem.native_decide else "kernel"
        print(f"{file.stem:44} {way}  Python {finding:5.1f} s  Lean {checking:5.1f} s", flush=True)
    print(f"{proved} of {valid} valid answers became theorems, {by_kernel} by the kernel alone")
    print(f"the slowest took Lean {slowest[0]:.1f} s of CPU: {slowest[1]}")
    print("A theorem that is in the cache is not checked again:", lake.cache_folder())


if __name__ == "__main__":
    main()
