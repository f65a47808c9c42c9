"""Endless odd input for each reader. A case is its text, and the check of it under a budget."""

import io
import json
import re
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from bounds import extremes
from fuzzing import STRAYS, Sentences, filled, language_sentences, mutated

import certlang
from certlang.exam.verify import exam_claim
from certlang.families import BUILT_IN, declared
from certlang.interpreter.latex.parse import _parser
from certlang.problems.verdict import Verdict
from certlang.prove import as_stop, judge
from certlang.runtime.budget import Budget
from certlang.runtime.errors import FamilyFault
from certlang.sources import load

FAMILIES = sorted(Path(__file__).parents[2].glob("families/*/*.family"))


def certificates(random):
    while True:
        text = extremes.certificate(random)
        yield text, partial(certlang.check, text)


TYPES = {
    "type": "int; natural; 1..n; real; positive[rational]; {-1, 1}; bool; str; word['01', $size]; "
    "list[$type]; list[$type, $size]; set[$type]; set[$type, $size]; tuple[$type, $type]; "
    "matrix[$type, $size, $size]; dict[$type, $type]; formula[x]; $type | $type; $size; $type[n]",
    "size": "n; 2; 0; -1; 10^30; 1/2; 'a'; S; 9^9^9; [n]",
    "answer": "1; [1, 2]; {1}; []; '01'; [[0, 1], [1, 0]]; {1: 2}; (1, sqrt(2)); lambda x: x; "
    "{0, 1}^99; 1..10^30; [$answer] * 10^5; [$answer, $answer]; None; GF(4)",
}


def family_files(random):
    names = ["n", "S", "list", "set"] * 8
    sentences = language_sentences(random, names)
    while True:
        answer = filled("answer $answer", TYPES, random)
        if random.random() < 0.5:
            text = random.choice(FAMILIES).read_text("utf-8")
            text = re.sub(r"(?m)^family \w+", "family fuzzed", text)
            text, answer = mutated(text, random, [*STRAYS, "{n}", "{", "10^30"]), None
        else:
            text = filled("family fuzzed(n) original(n=2) given S: $type\n", TYPES, random)
            text += "\n".join(sentences.derive("clause", 2) for _ in range(random.randrange(3)))
        yield f"{text}\n{answer}", partial(use_family, text, answer)


def use_family(text, answer, budget, memory):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fuzzed.family")
        path.write_text(text, "utf-8")
        try:
            (name,) = certlang.add_families(path)
        except FamilyFault as fault:
            return Verdict.from_stop(as_stop(fault))

    def solution():
        problem = declared.find(name, {})
        problem.statement()
        return load(problem.certificate() if answer is None else answer, problem)

    try:
        return judge(solution, Budget(budget, memory))
    finally:
        del declared._added[name]


LATEX = {
    "NUMBER": ["0", "1", "2", "3", "17", "0.5", r"1\,000", "1e9", "9" * 40, "1e-99999"],
    "REPEATING": [r"0.1\overline{6}"],
    "DIGIT": [*"0129"],
    "LETTER": [*"xxxxek"],
    "FUNCTION": [r"\sin", r"\cos", r"\tan", r"\exp", r"\ln", r"\log", "abs", "floor"],
    **{"_PI": [r"\pi"], "_ROOT": [r"\sqrt"], "_FRACTION": [r"\frac"], "_BINOMIAL": [r"\binom"]},
    **{"_MINUS": ["-"], "_POWER": ["^"], "_TIMES": [r"\cdot"], "_DIVIDE": ["/"]},
    **{"_OPEN_FLOOR": [r"\lfloor"], "_CLOSE_FLOOR": [r"\rfloor"]},
    **{"_OPEN_CEILING": [r"\lceil"], "_CLOSE_CEILING": [r"\rceil"]},
}


def latex(random):
    formulas = Sentences(random, _parser(), LATEX, 0.7)
    numbers = Sentences(random, _parser(), LATEX | {"LETTER": ["e"]}, 0.7)
    for sentences in (formulas, numbers):  # the grammar lets a function stand with no argument
        sentences.rules["_factor"] = [["power"]] * 2 + [["function", "group"], ["sigma", "group"]]
        sentences.heights["power"] = 0
        sentences.rules["postfix"] += [["atom"]] * 6
    strays = [*"{}()|=!^_$&,", r"\left", r"\right", r"\\", r"\text{", "{" * 2000, "-" * 2000]
    while True:
        is_formula = random.random() < 0.5
        text = (formulas if is_formula else numbers).derive("sum", random.randint(1, 4))
        text = mutated(text, random, strays) if random.random() < 0.3 else text
        if is_formula:  # it is the right answer, if the difference cancels
            other = random.choice([text, rf"\frac{{({text})^2}}{{{text}}}"])
            reply, problem = rf"\boxed{{x + ({text}) - ({other})}}", "swiss_2023_5"
        else:
            reply, problem = rf"\boxed{{({text}, 1), (1, 0)}}", "kissing(d=2)"
        yield reply, partial(certlang.grade, reply, problem)


CERTIFIED = {"m": 1, "representation": "certified"}
DIGITS = {"base": 4, "allowed": [0, 1], "length": 3, "offset": 1, "sum_squares": 2}
TETRACODE = {"linear": ["1011", "0112"]}
OUTER = {"inner_n": 4, "inner_m": 1, "field": [1, 0, 1], "length": 4, "dimension": 2}
ROOTS = {"radicand": 3, "vectors": [[[2, 0], [0, 0]], [[1, 0], [0, 1]]]}
TRIANGLE = [[0, 0], [0, 9], [9, 0]]
EXAM = [
    ("capset", {"d": 2}, {"answer": ["00", "01"]}),
    ("capset", {"d": 2}, {"product": [["0", "1"], ["1", "2"]]}),
    ("apfree_q", {"q": 5, "n": 1}, ["0", "2"]),
    ("corners", {"n": 4}, [[0, 1], [1, 0]]),
    ("corners", {"n": 4}, {"diff_set": [0, 1]}),
    ("corners", {"n": 9}, {"diff_set": DIGITS}),
    ("lineq", {"a": 1, "b": 2, "n": 99}, {"digits": DIGITS}),
    ("lineq", {"a": 1, "b": 2, "n": 99}, [1, 2]),
    ("schur", {"k": 2}, [1, 0, 0, 1]),
    ("heilbronn", {"n": 3}, TRIANGLE),
    ("heilbronn_shape", {"n": 3, "T": TRIANGLE}, TRIANGLE),
    ("kissing", {"d": 3}, {"orbit": [[1, 1, 0]], "perms": True, "signs": True}),
    ("kissing", {"d": 2, "representation": "quadratic"}, {"quadratic_vectors": ROOTS}),
    ("kissing_theta", {"d": 2, "cos100": 30}, [[1, 0], [0, 1]]),
    ("degdiam", {"d": 2, "k": 1}, [[0, 1], [1, 2], [0, 2]]),
    ("degdiam", {"d": 4, "k": 2}, {"cayley": {"moduli": [13], "generators": [[1], [5]]}}),
    ("covering", {"v": 3, "k": 2, "t": 2}, [[0, 1], [1, 2], [0, 2]]),
    ("mols", {"n": 2}, [[[0, 1], [1, 0]]]),
    ("matmul", {"n": 1, "m": 1, "p": 2}, [[[1], [1, 0], [1, 0]], [[1], [0, 1], [0, 1]]]),
    ("labs", {"N": 3}, [1, 1, -1]),
    ("shannon", {"q": 5, "d": 4}, {"factors": [{"words": ["00", "12", "24"], "power": 2}]}),
    ("shannon", {"q": 7, "d": 2}, {"product": [["0", "2"], ["0", "3"]]}),
    ("trifference", {"n": 4, "m": 1}, TETRACODE),
    ("trifference", {"n": 4} | CERTIFIED, {"linear_code": TETRACODE["linear"]}),
    ("trifference", {"n": 16} | CERTIFIED, {"rs_concat": OUTER | {"inner": TETRACODE}}),
    ("apfree", {"n": 99}, {"digits": DIGITS}),
    ("boolnl", {"n": 2}, "0001"),
    ("code", {"n": 3, "d": 2}, ["000", "011"]),
    ("sortnet", {"n": 2}, [[0, 1]]),
]
NUMBERS = [0, -1, 2, 3, 40, 1000, 10**5, 10**9, 2**31, 2**63, -(2**63), 10**30, 10**400, 10**4000]
ODDITIES = [None, True, 0.5, 1e308, float("nan"), float("inf"), "", "7", "\u0663", "\ud800", [], {}]


def _altered(value, random):
    if isinstance(value, (list, dict)) and value and random.random() < 0.8:
        key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        copy = value.copy()
        copy[key] = _altered(value[key], random)
        if random.random() < 0.05:
            del copy[key]
        return copy
    grown = value * random.choice([2, 50, 3000]) if isinstance(value, (list, str)) else [value]
    grown = grown if len(str(value)) < 200 else value
    return random.choice([grown, random.choice(NUMBERS), random.choice(NUMBERS + ODDITIES)])


def exam_answers(random):
    while True:
        family, *parts = random.choice(EXAM)
        for index in random.choices([0, 1, 1], k=random.randint(1, 3)):
            parts[index] = _altered(parts[index], random)
        yield f"{family} {json.dumps(parts)}", partial(_use_exam, family, *parts, random.random())


def _use_exam(family, params, answer, chance, budget, memory):
    if chance < 0.5 or not isinstance(params, dict):
        return judge(partial(exam_claim, family, params, answer), Budget(budget, memory))
    problem = f"{family}({', '.join(f'{name}={value!r}' for name, value in params.items())})"
    source = answer if chance < 0.75 else json.dumps(answer).encode()
    return certlang.check(source, problem, budget, memory=memory)


FILES = {
    "cell": "0; 1; 2; 1; -1; 3; 0.5; 1/3; 1e$count; -1e-$count; $count; a; inf; nan; sqrt($count); "
    "F($count); \"$cell\"; 2^$count; $count/$count; 012; ; 0x$count; ($row); 1*^$count",
    "count": "1; 2; 3; 9; 300; 99999; 999999999; 9223372036854775808; 1" + "0" * 5000,
    "row": "$cell $cell; $cell,$cell; $cell; $cell $row; $cell,$row; $cell\t$cell;$cell; "
    "$cell: $row; $cell -> $cell; [$row]; {$row}; $many",
    "many": "<$cell >; <$cell,>; <$cell>; <(>; <[>; < >; <\">; <a1*>; <-$cell>; <(*>; <{\"a\":>",
    "rows": "$row; $row\n$row; $row\n$row\n$row; $rows\n\n$rows; # $row\n$rows; x,y\n$rows; "
    "<$row\n>",
    "nest": "[$cell, $cell]; [$cell]; []; [$nest, $nest]; {$nest, $nest}; ($nest, $nest, $nest); "
    "[<$nest, >$nest]; {\"$key\": $nest, \"$key\": $nest}; {\"$key\": $count, \"$key\": $nest}",
    "key": "answer; points; edges; n; u; v; w; gram; size; nodes; blocks; 0; adjacency; squares",
    "factor": "a11; b$count$count; c1_$count; ($cell*$factor + $factor); (<$factor+>$factor)",
    "file": "$rows; $rows; $nest; S := $nest; $count $count\n$rows; "
    "p edge $count $count\ne $count $count\ne 1 2; ~~$cell; :~$cell; :~~~~~~~~; "
    ">>graph6<<~?@?$cell; "
    "$factor*$factor*$factor; (a$count1)*(b11)*($factor)/$cell; L E s\n$count $count $cell; "
    "Triad([Matrix($count, $count, $nest), Matrix(1, 1, [[1]]), Matrix(1, 1, $nest)])",
    "problem": "; ".join(BUILT_IN) + "; capset(d=$count); shannon(q=$count); apfree_q(q=$count); "
    "degdiam(k=$count); covering(t=$count); covering(v=$count, t=1); lineq(a=1, b=$count); "
    "mols(n=$count); kissing(d=$count); matmul(n=$count, m=1, p=1); labs(N=$count); sidon(n=9); "
    "heilbronn(real=True); kissing_theta(cos100=9); corners(n=$count); schur(k=$count)",
}  # fmt: skip


def _array_file(random):
    shape = random.choices([0, 1, 2, 3, 4, 9], k=random.randrange(5))
    entries = np.array(random.choices([0, 1, 2, -1, 0.5, 1e30, np.nan], k=2))
    stream = io.BytesIO()
    with np.errstate(all="ignore"):
        dtype = random.choice(["?", "i1", ">i4", "i8", "u8", "f2", "f8", "g", "c8", "U3", "S3"])
        np.save(stream, np.resize(entries, shape).astype(dtype))
    return stream.getvalue()


def data_files(random):
    while True:
        text, problem = (filled(pattern, FILES, random) for pattern in ("$file", "$problem"))
        times = random.choice([2, 40, max(2, 200_000 // (len(text) + 1))])
        data = re.sub(r"<([^<>]*)>", lambda match, times=times: match[1] * times, text).encode()
        if random.random() < 0.1:
            text = data = _array_file(random)
        yield f"{problem} {times} {text!r}", partial(certlang.check, data, problem)


READERS = [certificates, family_files, latex, exam_answers, data_files]
