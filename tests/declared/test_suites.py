"""Every shipped family: its solutions hold, spoiled ones fail, and no answer trips it up."""

import json
from fractions import Fraction
from random import Random

import pytest

import certlang
from certlang.families import declared
from certlang.families.answers import structures as types
from certlang.families.answers.objects import Object
from certlang.families.declared.export import as_json
from certlang.families.declared.family import Written
from certlang.runtime.errors import Malformed

OLYMPIAD = declared.names("olympiad")
ALL = OLYMPIAD + declared.names("extras") + declared.names("discovery")


def test_the_suites_are_whole():
    assert (len(OLYMPIAD), len(ALL)) == (121, 166)


def spoiled(value, random):
    """The value with one entry changed, and its shape kept."""
    if isinstance(value, str):
        place = random.randrange(len(value))
        return value[:place] + random.choice(value) + value[place + 1 :]
    if isinstance(value, (list, tuple, frozenset)):
        items = list(value)
        place = random.randrange(len(items))
        other = spoiled(items[place], random) if random.random() < 0.8 else random.choice(items)
        return [*items[:place], other, *items[place + 1 :]]
    is_huge = isinstance(value, int) and value > 10**40  # its neighbours are too hard to factor
    return 7 * value if is_huge else value + random.choice([-1, 1])


def verify(problem, answer):
    return certlang.check(Written(answer), problem, budget=2)


@pytest.mark.parametrize("name", ALL)
def test_the_reference_solution_holds_on_the_original_and_on_variations(name):
    declared.definition(name).check_names()
    assert declared.definition(name).name == name
    problems = declared.variations(name, 3)
    assert problems[:2] == declared.variations(name, 2)
    assert len(set(problems)) == len(problems) > 0
    if declared.suite_of(name) == "discovery":  # the original has the size of a record
        problems = sorted(problems, key=lambda problem: sum(problem.params.values()))[:1]
    for problem in problems:
        assert certlang.check(problem.certificate()).valid
        assert problem.statement().count("$") % 2 == 0
    assert certlang.check(f"answer {problems[0].solution_text()}", problems[0]).valid


@pytest.mark.parametrize(
    "problem",
    [
        "bulgarian_pms_2021_10_3(N=12)",
        "croatian_2014_2(M=5)",
        "jbmo_shortlist_2018_p3(n=4)",
        "putnam_2009_b6(m=2, n=5)",
        "putnam_2009_b6(m=7, n=255)",
    ],
)
def test_the_reference_solution_holds_beyond_the_variations(problem):
    assert certlang.check(certlang.construct(problem)).valid


@pytest.mark.slow
@pytest.mark.parametrize("name", ALL)
def test_the_reference_solution_holds_on_many_variations_and_the_ladder(name):
    count = 4 if declared.suite_of(name) == "discovery" else 60
    for problem in declared.variations(name, count) + declared.ladder(name):
        assert certlang.check(f"answer {problem.solution_text()}", problem).valid


@pytest.mark.parametrize("name", OLYMPIAD)
def test_a_spoiled_solution_fails_a_requirement(name):
    problem = declared.variations(name, 2)[-1]
    solution, random = problem.solution(), Random(name)
    if callable(solution):
        attempts = [f"answer lambda t: ({problem.solution_text()})(t) + 1"]
        verdicts = (certlang.check(text, problem) for text in attempts)
    else:
        verdicts = (verify(problem, spoiled(solution, random)) for _ in range(60))
    refuted = next(verdict for verdict in verdicts if verdict.status == "invalid")
    assert refuted.witness["kind"] in ("requirement", "repeat")


def arbitrary(kind, random):
    """A small value of the type."""
    match kind:
        case Object():
            return arbitrary(kind.structure, random)
        case types.Sign():
            return random.choice([-1, 1])
        case types.Number(high=int()):
            return random.randint(kind.low, max(kind.low, kind.high))
        case types.Number():
            top = random.randint(1 if kind.positive else -2 if kind.low is None else 0, 5)
            return top if kind.kind == "integer" else Fraction(top, random.randint(1, 2))
        case types.OneOf():
            return random.choice(list(kind.values))
        case types.Word():
            length = random.randrange(4) if kind.length is None else kind.length
            return "".join(random.choices(kind.alphabet or "1,", k=length))
        case types.Items():
            length = random.randrange(4) if kind.length is None else kind.length
            return [arbitrary(kind.item, random) for _ in range(length)]
        case types.Record():
            return [arbitrary(part, random) for part in kind.parts]
        case types.Either():
            return arbitrary(random.choice([kind.first, kind.second]), random)
    return random.choice(["0", "1/0", r"\sqrt{-1}", "e^{2}"])


def small_problems(name, random, count):
    parameters = declared.definition(name).parameters
    for _ in range(count):
        params = {k: random.randint(1, 4) for k, p in parameters.items() if not p.default}
        try:
            yield declared.find(name, params)
        except Malformed as stop:
            assert stop.code == "bad-parameter"


@pytest.mark.parametrize("name", ALL)
def test_any_answer_of_the_right_type_gets_a_verdict_on_any_parameters(name, tries=8):
    random = Random(name)
    for problem in [*small_problems(name, random, tries), *declared.variations(name, 1)]:
        verdict = verify(problem, arbitrary(problem.answer_type, random))
        assert verdict.status != "undecided" and verdict.code != "family-fault", verdict
        assert "worked out" not in verdict.message
        json.dumps(verdict.to_json())


def test_ladders_grow():
    ladders = {name: declared.ladder(name) for name in OLYMPIAD}
    assert sum(len(rungs) == 24 for rungs in ladders.values()) >= 10
    rungs = ladders["imo_shortlist_2009_c2"]
    assert [rung.params for rung in rungs[:2]] == [{"n": 10, "N": 7}, {"n": 20, "N": 14}]


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_the_judged_cases_and_witnesses_of_mathconstruct(shared):
    cases = records(shared / "olympiad/cases.jsonl")
    for problem in records(shared / "olympiad/problems.jsonl"):
        cases += [{**case, "problem": problem["id"]} for case in problem.get("witnesses", [])]
        definition = declared.definition(problem["id"])
        assert set(definition.parameters) == set(problem["params"])
        assert definition.tags == problem["tags"]
    for case in cases:
        verdict = certlang.verify(case["problem"], case["params"], case["answer"])
        assert verdict.valid == case["stated"], (case["problem"], verdict)
        assert verdict.status != "undecided" and verdict.code != "family-fault"


@pytest.mark.parametrize("name", OLYMPIAD)
def test_a_solution_survives_json(name):
    row = json.loads(json.dumps(as_json(declared.variations(name, 2)[-1], solution=True)))
    assert certlang.verify(row["id"], row["params"], row["solution"]).valid
