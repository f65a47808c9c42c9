"""Training sets, and exports as trainers load them."""

import json

import pytest

import certlang
from certlang.exam.suite import instances
from certlang.models.cases import choose
from certlang.models.dataset import loadable
from certlang.request import find_problem

FEW = ["^capset$", "^sidon$", "^golomb$", "^usamo.2006.2$", "^matmul$"]


def exported(cli, *argv):
    status, output, errors = cli("export", *argv)
    assert status == 0, errors
    return list(map(json.loads, output.splitlines()))


def assert_fit_for_training(rows):
    assert len({row["problem"] for row in rows}) == len(rows)
    columns = {key: [row[key] for row in rows] for key in rows[0]}
    rewards = certlang.reward(columns["reference_certificate"], **columns)
    for row, reward in zip(rows, rewards, strict=True):
        assert reward == 1 if row["reference_source"] == "construct" else reward > 0, row["problem"]
        assert f"```cert\nproblem {row['problem']}\n" not in row["prompt"]


def test_a_seed_fixes_one_sequence(cli):
    rows = certlang.training_set(20, seed=3, patterns=FEW)
    assert_fit_for_training(rows)
    assert len({row["family"] for row in rows[:5]}) == 5
    patterns = [part for pattern in FEW for part in ("--pattern", pattern)]
    assert exported(cli, "--suite", "train", "--seed", 3, "--count", 7, *patterns) == rows[:7]
    assert certlang.training_set(7, seed=4, patterns=FEW) != rows[:7]


def test_a_family_that_is_used_up_has_given_no_instance_of_a_benchmark():
    with pytest.raises(certlang.Stop, match="only 17 instances"):
        certlang.training_set(30, patterns=["^usamo.2006.2$"])
    rows = certlang.training_set(17, patterns=["^usamo.2006.2$"])
    held_out = {case.text for case in choose(["olympiad"], patterns=["^usamo.2006.2$"])}
    assert len(held_out) == 4 and held_out.isdisjoint(row["problem"] for row in rows)
    easy = certlang.training_set(4, patterns=["^capset$"], difficulty="easy")
    assert sorted(json.loads(row["params"])["d"] for row in easy) == [
        2,
        3,
        4,
        5,
    ]  # 6 is its example
    medium = certlang.training_set(9, patterns=["^capset$"], difficulty="medium")
    assert sorted(json.loads(row["params"])["d"] for row in medium) == [7, 8, *range(12, 19)]


def test_harder_instances_are_larger():
    def sizes(difficulty):
        rows = certlang.training_set(3, patterns=["^sidon$"], difficulty=difficulty)
        return [find_problem(row["problem"]).params["n"] for row in rows]

    easy, medium, hard = map(sizes, ("easy", "medium", "hard"))
    assert max(easy) < min(medium) and max(medium) < min(hard)


def test_a_row_states_the_terms_that_its_prompt_does(cli):
    terms = "--budget", 5, "--no-greedy"
    (row,) = exported(cli, "--problem", "lineq(a=1, b=1, n=10)", *terms)
    assert "It has 5 seconds" in row["prompt"] and "greedy" not in row["prompt"]
    assert (row["budget_seconds"], row["allow_greedy"], row["allow_prelude"]) == (5, False, True)


@pytest.mark.parametrize(
    "argv",
    [
        "--seed 0",
        "--suite olympiad --count 3",
        "--difficulty easy",
        "--variations 2",
        "--suite exam --ladder",
        "--suite olympiad --ladder --variations 2",
        "--problem sidon --pattern s",
        "--tag geometry",
        "--budget 5",
        "--suite olympiad --style boxed --no-greedy",
        "--families here",
        "--suite train",
        "--suite train --count 1 --variations 2",
        "--suite train --count 1 --suite exam",
        "--suite train --count 1 --problem sidon",
    ],
)
def test_a_flag_that_does_not_apply_is_refused(cli, argv):
    status, output, errors = cli("export", *argv.split())
    assert (status, output) == (2, "") and "--" in errors


def test_the_exams_export_keeps_its_numbers(cli):
    for row, instance in zip(exported(cli), instances().values(), strict=True):
        assert json.loads(row["reference_exact"]) == instance.reference
        assert (row["reference"], row["params"]) == (float(instance.reference), instance.params)


def test_a_column_gets_its_type_near_the_start():
    rows = loadable([{"a": 1}] * 500 + [{"a": 2, "b": "x"}])
    assert rows[:2] == [{"a": 2, "b": "x"}, {"a": 1, "b": None}] and len(rows) == 501


@pytest.mark.parametrize(
    "argv",
    [
        "",
        "--suite olympiad --suite exam --pattern bmo --pattern shannon --variations 1",
        *(
            pytest.param(argv, marks=pytest.mark.slow)
            for argv in (
                "--suite extras --suite discovery --suite olympiad --suite exam --variations 1",
                "--suite train --count 20 --format verl",
                "--style boxed --format chat",
                "--model-inputs-only --format verifiers",
            )
        ),
    ],
)
def test_an_export_loads_in_datasets(cli, tmp_path, argv):
    datasets = pytest.importorskip("datasets")
    path = tmp_path / "rows.jsonl"
    assert cli("export", "--output", path, *argv.split())[0] == 0
    loaded = datasets.Dataset.from_json(str(path), cache_dir=str(tmp_path / "cache"))
    for row, line in zip(loaded, path.read_text("utf-8").splitlines(), strict=True):
        for key, value in json.loads(line).items():
            if isinstance(value, dict):  # which may be loaded with the keys of the other rows
                assert row[key].keys() >= value.keys()
            else:
                assert row[key] == (pytest.approx(value) if isinstance(value, float) else value)


@pytest.mark.slow
def test_every_family_gives_instances_whose_certificates_score_one():
    rows = certlang.training_set(250, seed=1)
    assert len({row["family"] for row in rows}) > 100
    assert_fit_for_training(rows)
