"""Every built-in, form and operator, with a huge operand in each position in turn.

The calls are the examples in the docstrings, so a new built-in is covered as soon as it has one.
Each is repeated until a tiny budget is spent, in a worker whose caps lie far above that budget.
`python tests/bounds/huge_operands.py [PATTERN]`, with tests/ on the path, prints what gets there.
"""

import re
import sys
import tracemalloc
from contextlib import closing
from itertools import combinations

import certlang
from certlang.interpreter import builtins
from certlang.interpreter.builtins.catalogue import describe
from certlang.runtime.caps import Caps, same_caps
from certlang.runtime.jit import compiler
from certlang.runtime.pool import Job, Lost, Pool

SECONDS, MEMORY, LITTLE_MEMORY = 0.008, 1 << 25, 1 << 21
CAPS = Caps(0.8, 200 << 20)
BINDINGS = {
    "BIG": "(1 << 2 * 10^6) // 7",
    "HALF": "(1 << 10^6) // 11",
    "TINY": "1 / BIG",
    "BIGS": "[BIG] * 10^4",
    "LONG": "[1, 0] * 10^5",
    "ROWS": "[[1, 0] * 10^4] * 10^4",
    "TEXT": '"01" * 10^5',
    "DEEP": "reduce(lambda t, i: (t, t), 1..60, 0)",
    "CUBE": "{0, 1}^(10^4)",
    "FAR": "BIG..2 * BIG",
}
NUMBERS = ["BIG", "TINY", "10^9"]
COLLECTIONS = ["BIGS", "LONG", "ROWS", "TEXT", "DEEP", "CUBE", "FAR", "0..10^18"]
BINARY = [*"+-*/%^@&|<", "//", "<<", ">>", "..", "==", "<=", "in"]
OTHER_OPERATORS = [
    *("-{}", "not {}", "{{{}}}", "{{{}: 1}}", "[*{}]", "{}[1]", "{}[1:]", "{}[::-1]", "{}[HALF]"),
    *("[1, 2][{}]", "[1, 2][:{}]", "{{1: 2}}[{}]", "GF(9)({})", "[a for a, b in [{}]]"),
    *("GF(9)(3)^{}", "sqrt(2)^{}", "sqrt(2) * {}", "vec(1, 2) * {}", "cycles((0, 1))^{}"),
]
_INTEGER = re.compile(r'"[^"]*"|(?<![\w.])\d+(?!\w|\.\d)|(?<=\.\.)\d+')
_MOST_LITERALS = 4


def replaced(text, *changes):
    for (start, stop), operand in sorted(changes, reverse=True):
        text = text[:start] + (operand if operand.isalpha() else f"({operand})") + text[stop:]
    return text


def arguments(text, name):
    """The spans of the arguments in the first call of `name`, and of a method's subject."""
    if not (call := re.search(rf"\b{name}\(", text)):
        return
    if subject := re.fullmatch(r"(.+)\.", text[: call.start()]):
        yield subject.span(1)
    start, depth = call.end(), 0
    for mark in re.compile(r'"[^"]*"|lambda[^:]*:|for .*? in|[][(){},]').finditer(text, start):
        if not depth and mark[0] in ",)":
            keyword = re.compile(r"\s*(\w+=)?").match(text, start)
            yield keyword.end(), mark.start()
            start = mark.end()
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth < 0:
            return


def calls_of(name):
    for example, _ in describe(name).examples[:2]:
        text = example.partition("answer ")[2] or example
        spans = list(arguments(text, name))
        literals = [found.span() for found in _INTEGER.finditer(text) if found[0][0] != '"']
        literals = literals[: _MOST_LITERALS // 2] + literals[_MOST_LITERALS // 2 :][-2:]
        yield from (replaced(text, (span, each)) for span in spans for each in COLLECTIONS)
        yield from (replaced(text, (span, each)) for span in spans + literals for each in NUMBERS)
        for one, other in combinations(literals, 2):
            yield replaced(text, (one, "BIG"), (other, "HALF"))
            yield replaced(text, (one, "HALF"), (other, "BIG"))


def operations():
    operands = [*NUMBERS, *COLLECTIONS]
    for operator in BINARY:
        for each in operands:
            pairs = [(each, "3"), ("3", each), (each, each), (each, "HALF"), ("HALF", each)]
            yield from (f"({left}) {operator} ({right})" for left, right in pairs)
    yield from (shape.format(f"({each})") for shape in OTHER_OPERATORS for each in operands)


def expressions():
    calls = (call for name in builtins.names() for call in calls_of(name))
    return list(dict.fromkeys([*calls, *operations()]))


def certificate(expression):
    *before, last = expression.split(";")
    names = set(re.findall("[A-Z]{3,}", expression))
    names |= {"BIG"} if names & {"TINY", "BIGS", "FAR"} else set()
    lines = [f"{name} = {value}" for name, value in BINDINGS.items() if name in names]
    lines += map(str.strip, before)
    return "\n".join([*lines, f"X = [({last}) for _ in 1..10^6]", "answer [1]"])


def run(expression):
    """None, or what went wrong other than the passing of a cap."""
    compiler.short_lived = True
    names = set(re.findall("[A-Z]{3,}", expression))
    try:
        with same_caps():
            if not names or names - {"BIG", "TINY", "FAR"}:
                check(expression, MEMORY)
            # What fills the memory once, perhaps by an import, is given the time to overfill it.
            elif (
                peak_of(expression, 1) > LITTLE_MEMORY
                and peak_of(expression, 10) > 4 * LITTLE_MEMORY
            ):
                return "its results escape the count of memory"
    except Exception as error:
        return repr(error)[:200]
    return None


def check(expression, memory, seconds=SECONDS):
    certlang.check(certificate(expression), "lineq(a=1, b=1, n=10)", seconds, memory=memory)


def peak_of(expression, budgets):
    tracemalloc.start()
    try:
        check(expression, LITTLE_MEMORY, budgets * SECONDS)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def faults(chosen):
    with closing(Pool(1)) as pool:
        for expression, result in zip(chosen, pool.map(Job(run, CAPS), chosen), strict=True):
            if result is not None:
                yield expression, str(result.cause) if isinstance(result, Lost) else result


if __name__ == "__main__":
    from bounds import huge_operands  # under a name that the workers can import

    chosen = [each for each in expressions() if re.search("".join(sys.argv[1:]), each)]
    print(len(chosen), "expressions")
    for expression, fault in huge_operands.faults(chosen):
        print(expression, "#", fault, flush=True)
