import json
import re

import pytest

import certlang
from certlang.exam.suite import instances
from certlang.families import BUILT_IN, family_class
from certlang.models.card import card, example_for
from certlang.models.cases import answer_length, choose
from certlang.models.prompts import prompt_for, reference_answer
from certlang.problems.family import Family
from certlang.request import find_problem

STYLES = ["certificate", "json", "boxed"]


@pytest.mark.parametrize("name", [*BUILT_IN, "any"])
def test_the_example_on_each_card_is_valid_and_no_instance_of_the_exam(name):
    verdict = certlang.check(example_for(Family if name == "any" else family_class(name)))
    assert verdict.valid, verdict
    assert verdict.standing is None or verdict.standing.reference is None


def test_cards_are_short_and_prompts_hold_no_record():
    for instance in instances().values():
        # Tokenizers give these cards about one token for each word or run of symbols.
        assert len(re.findall(r"\w+|[^\w\s]{1,2}", card(instance.problem))) < 1400
        for style in STYLES:
            words = re.findall(r"\d+", prompt_for(instance.problem, style).text())
            assert instance.reference < 50 or str(instance.reference) not in words


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        ("kissing_theta(d=3, cos=1/3)", "at most 1/3."),
        ("heilbronn(n=5, real=True)", "<= 1, at exact"),
        ("matmul(n=2, m=2, p=2, over=GF(2))", "elements of GF(2)"),
        ("sidon(n=50)", "`problem sidon(n=50)`"),
    ],
)
def test_a_prompt_states_the_options(cli, problem, words):
    status, out, _ = cli("prompt", problem, "--text")
    assert status == 0 and words in out and "```cert" in out


def test_an_exam_id_keeps_the_exams_prompt_unless_a_style_is_asked(cli):
    plain = json.loads(cli("prompt", "a3-capset-0")[1])
    as_json = json.loads(cli("prompt", "a3-capset-0", "--style", "json")[1])
    assert as_json == plain | {"problem": "a3-capset-0", "style": "json"}
    assert "\\boxed" in cli("prompt", "a3-capset-0", "--style", "boxed", "--text")[1]
    status, _, err = cli("prompt", "a3-capset-99")
    assert status == 2 and err.startswith("Error: ")


def test_export_chooses_by_suite_pattern_and_tag(cli, tmp_path):
    path = tmp_path / "cases.jsonl"
    options = ["--suite", "olympiad", "--pattern", "^bmo", "--tag", "Number Theory"]
    assert cli("export", "--output", path, *options, "--variations", 2, "--style", "boxed")[0] == 0
    rows = list(map(json.loads, path.read_text().splitlines()))
    assert [row["variation"] for row in rows[:2]] == [0, 1]
    assert all(row["family"].startswith("bmo") and find_problem(row["problem"]) for row in rows)
    assert cli("export", "--output", path, "--pattern", "nothing")[0] == 2
    assert cli("export", "--output", path, "--style", "certificate", "--model-inputs-only")[0] == 0
    assert len(path.read_text().splitlines()) == 69 and '"reference"' not in path.read_text()


def test_a_pool_spreads_the_lengths_of_the_answers():
    def lengths(**options):
        cases = choose(["olympiad"], patterns=["bmo-shortlist-2008-n1"], **options)
        return [answer_length(case.problem) for case in cases]

    everything, spread = lengths(variations=8), lengths(variations=3, pool=8)
    assert spread == [everything[0], min(everything[1:]), max(everything[1:])]


SMALL = ["capset(d=3)", "mols(n=3)", "matmul(n=2, m=2, p=2)", "kissing(d=3)", "a3-capset-0"]


@pytest.mark.parametrize("style", STYLES)
def test_reference_answers_are_read_back(style):
    cases = choose(["olympiad"], SMALL, variations=1)
    for case in cases[: len(SMALL)] + cases[len(SMALL) + STYLES.index(style) :: 6]:
        verdict = certlang.grade(reference_answer(case.problem, style), case.text, style=style)
        assert verdict.valid, (case.text, verdict)


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_every_reference_answer_is_read_back(style):
    verdicts = (
        certlang.grade(reference_answer(case.problem, style), case.text, style=style)
        for case in choose(["olympiad"])
    )
    assert [verdict for verdict in verdicts if not verdict.valid] == []
