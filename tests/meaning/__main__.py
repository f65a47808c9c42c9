"""Hunt for wrong verdicts: `python tests/meaning --minutes 20 --seed 1`.

It tests the certlang that Python imports, so PYTHONPATH can point it at an older release.
Each finding is printed as a small certificate, and the exit code is 1 if there is any.
"""

import argparse
import re
import sys
import time
from collections import Counter
from itertools import count
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from meaning.comparing import AgainstReference, AgainstThresholds
from meaning.programs import program
from meaning.shrinking import shrink
from meaning.thresholds import Thresholds


def options():
    parser = argparse.ArgumentParser(prog="python tests/meaning", description=__doc__)
    parser.add_argument("--mode", choices=["reference", "thresholds", "both"], default="both")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--minutes", type=float, default=1, help="of processor time")
    parser.add_argument("--programs", type=int, help="stop after so many, whatever the time")
    parser.add_argument("--shown", type=int, default=3, help="findings to shrink, of each kind")
    return parser.parse_args()


def hunt(judges, texts, shown):
    """Print the findings as they come, and count them by kind."""
    found, seen = Counter(), set()
    for text in texts:
        for judge in judges:
            if finding := judge(text):
                kind = _kind(text, finding)
                found[kind] += 1
                if found[kind] <= shown and (report := _shrunk(text, finding)) not in seen:
                    seen.add(report)
                    print(report, flush=True)
    return found


def _kind(text, finding):
    """Findings of one kind are likely to have one cause."""
    reason = finding.detail.partition("it needs")[2]
    subjects = re.findall(r"^law = .*|(?<=\(1 \+ \().{1,5}|(?<=^problem )\w+", text, re.MULTILINE)
    return finding.kind, reason or subjects[-1]


def _shrunk(text, finding):
    text = shrink(text, finding.recheck)
    return f"# {finding.kind}: {(finding.recheck(text) or finding).detail}\n{text}\n"


def programs(seed, minutes, most):
    start = time.process_time()
    for index in count():
        if index == most or (most is None and time.process_time() - start > 60 * minutes):
            print(f"{index} programs from seed {seed}, in {time.process_time() - start:.0f} s")
            return
        yield program(seed, index)


def main():
    given = options()
    judges = [AgainstReference()] if given.mode != "thresholds" else []
    if given.mode != "reference":
        thresholds = Thresholds().install()
        judges.append(AgainstThresholds(thresholds))
    found = hunt(judges, programs(given.seed, given.minutes, given.programs), given.shown)
    for judge in judges:
        print(", ".join(f"{a} -> {b}: {n}" for (a, b), n in sorted(judge.tally.items())))
    if given.mode != "reference":
        print(f"{len(thresholds.reached)} thresholds forced")
        if found:
            print("If a constant that is named above is no threshold, say so in constants.txt.")
    print(f"{found.total()} findings")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
