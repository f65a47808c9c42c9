"""Small replies graded a second: in Python, by `reward`, and by `certlang grade` on all cores.

    python benchmarks/grading.py [--replies 30000]

The replies all differ. They mix both benchmarks and the three styles, right and wrong.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

import certlang
from certlang.runtime.processes import usage
from certlang.runtime.slices import cores

PROSE = "Let me think about this. I tried a greedy search, and then improved it by hand.\n\n"


def answers(rng):
    """A problem and an answer of each kind."""
    yield "sidon(n=100)", sorted(rng.sample(range(1, 101), 6))
    yield "lineq(a=1, b=1, n=200)", sorted(rng.sample(range(1, 201), 8))
    yield "a3-capset-0", [rng.choices(range(3), k=10) for _ in range(8)]
    yield "labs(N=30)", rng.choices((1, -1), k=30)
    yield "bmo-shortlist-2019-c1(N=12)", rng.sample([*range(1, 13)] * 2, 24)


def rows(count):
    rng, made = random.Random(0), []
    while len(made) < count:
        for problem, answer in answers(rng):
            style, reply = rng.choice(
                [
                    ("certificate", f"```cert\nA = {answer}\nanswer [x for x in A]\n```"),
                    ("json", json.dumps({"answer": answer})),
                    ("boxed", f"So the answer is $\\boxed{{{str(answer)[1:-1]}}}$."),
                ]
            )
            made.append({"problem": problem, "style": style, "reply": PROSE + reply})
    return made[:count]


def in_python(sample):
    seconds, counts, statuses = Counter(), Counter(), Counter()
    for index, row in enumerate(sample):
        start = time.process_time()
        verdict = certlang.grade(row["reply"], row["problem"], isolated=False)
        if index >= len(sample) // 10:  # the first tenth warms up
            seconds[row["style"]] += time.process_time() - start
            counts[row["style"]] += 1
            statuses[verdict.status] += 1
    rates = ", ".join(f"{style} {counts[style] / seconds[style]:,.0f}" for style in sorted(counts))
    print(f"not isolated: {counts.total() / seconds.total():,.0f} a second of CPU ({rates})")
    print(f"  verdicts: {dict(statuses)}")


def isolated(sample):
    """The workers' time counts too. Run this under `taskset -c 0` for the rate on one core."""
    replies, problems = ([row[key] for row in sample] for key in ("reply", "problem"))
    ways = {
        "certlang.grade": lambda: list(map(certlang.grade, replies, problems)),
        "reward, one at a time": lambda: list(map(certlang.reward.one, replies, problems)),
        "reward, in batches of 64": lambda: [
            certlang.reward(replies[start : start + 64], problems[start : start + 64])
            for start in range(0, len(sample), 64)
        ],
    }
    certlang.reward(replies, problems)  # long enough for the workers to load their kernels
    for name, work in ways.items():
        start, before = time.perf_counter(), cpu_with_workers()
        work()
        by_cpu = len(sample) / (cpu_with_workers() - before)
        rate = len(sample) / (time.perf_counter() - start)
        print(f"{name}: {rate:,.0f} a second; {by_cpu:,.0f} a second of CPU, in all its processes")


def cpu_with_workers():
    return time.process_time() + sum(usage(each.pid)[0] for each in psutil.Process().children())


def by_command(sample):
    with tempfile.TemporaryDirectory() as folder:
        path, rates = Path(folder, "replies.jsonl"), {}
        path.write_text("".join(json.dumps(row) + "\n" for row in sample))
        for jobs in sorted({1, min(2, cores()), cores()}):
            command = [sys.executable, "-m", "certlang", "grade", path, "--jobs", str(jobs)]
            start, before = time.perf_counter(), sum(os.times()[2:4])
            subprocess.run(command, check=True, capture_output=True)
            rates[jobs] = len(sample) / (time.perf_counter() - start)
            by_cpu = len(sample) / (sum(os.times()[2:4]) - before)
            print(
                f"certlang grade --jobs {jobs}: {rates[jobs]:,.0f} a second, gain "
                f"{rates[jobs] / rates[1]:.2f}; {by_cpu:,.0f} a second of CPU, in all its processes"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replies", type=int, default=30_000)
    sample = rows(parser.parse_args().replies)
    in_python(sample[:5000])
    isolated(sample[:5000])
    by_command(sample)


if __name__ == "__main__":
    main()
