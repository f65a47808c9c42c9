"""Prints the verdicts on some checks, as found in each of the ways named on the command line."""

import json
import multiprocessing
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import certlang
from certlang.runtime import budget

CUBE = "[digits(i, 2, d) for i in 0..1500]"
CHECKS = [
    f"problem capset(d=30) answer {CUBE}",
    f"problem capset(d=30) answer {CUBE} + [digits(i, 3, d) for i in 2000..2100 if i % 3 == 2]",
    "problem capset(d=30) answer paraboloid(lambda x, y: x^2 + y^2, over=GF(3^10))",
    "problem capset(d=4) answer greedy(GF(3)^d)",
    "problem shannon(q=5, d=80) answer {(i, 2 * i % 5) for i in 0..4}^40",
    "problem trifference(n=4) answer span(words('1011 0112'), over=GF(3))",
    "problem kissing(d=2) answer [(cos(k * pi / 7), sin(k * pi / 7)) for k in [0, 3, 6, 9]]",
    "problem kissing(d=12) answer signs(arrangements([1, 1] + [0] * 10)) | {(1, 1, *[0.1] * 10)}",
    "problem degdiam(d=4, k=2) answer cayley(cyclic(13), [1, 5])",
    "problem covering(v=7, k=3, t=2) answer orbit([{0, 1, 3}], cycles(0..6))",
    "problem labs(N=7) answer [int(x in [primitive(GF(8))^i for i in 0..2]) for x in GF(8) if x]",
    "problem sidon(n=20) answer {1, 2, 4, 8, 13}",
    "problem swiss_2023_5 answer lambda x: 2 / (1 + x) - 1",
    "problem schur(k=1) f(n) = n and 1 + f(n - 1) answer [0] * f(2000)",
    "problem schur(k=1) f(n) = n if n < 2 else f(n - 1) + f(n - 2) answer [f(99)]",
    "problem schur(k=1) answer [is_prime(10^30 + 57), factor((2^89 - 1) * (2^107 - 1))]",
    "problem capset(d=40) answer list({0, 1}^d)",
]


def verdict(text):
    budget.STALL_FACTOR = 10_000
    return certlang.check(text, budget=0.1).to_json()


def pooled(pool):
    with pool:
        return list(pool.map(verdict, CHECKS))


def after_the_main_thread():
    threading.main_thread().join()
    print(json.dumps(list(map(verdict, CHECKS))))


WAYS = {
    "threads": lambda: pooled(ThreadPoolExecutor(len(CHECKS))),
    "fork": lambda: pooled(ProcessPoolExecutor(2, multiprocessing.get_context("fork"))),
    "spawn": lambda: pooled(ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))),
}

if __name__ == "__main__":
    sys.setswitchinterval(1e-4)
    for way in sys.argv[1:]:
        print(json.dumps(WAYS[way]()), flush=True)
    threading.Thread(target=after_the_main_thread).start()
