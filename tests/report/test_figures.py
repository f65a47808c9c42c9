"""Each figure against a small case that is worked out by hand."""

import json
import math

import pytest
from pytest import approx

from certlang.exam.scoring import score
from certlang.exam.suite import instances
from certlang.models.cases import named_case
from certlang.models.prompts import reference_answer

CAPS = "a3-capset-11"  # d = 9; the reference is 1,082, published, and the bound 2,070
WRONG = r"\boxed{1, 2}"


def sequence(m, **more):
    """A right reply, unless `reply` is given. The reference solution has about 3m characters."""
    problem = f"putnam_2009_b6(m={m}, n=1)"
    reply = rf"\boxed{{0{', 1' * m}}}"
    return {"model": "m", "problem": problem, "style": "boxed", "reply": reply, **more}


def other(**more):
    problem = named_case("putnam-2015-a2")
    reply = reference_answer(problem.problem, "boxed")
    return {"model": "m", "problem": problem.text, "style": "boxed", "reply": reply, **more}


def cube(problem=CAPS, **more):
    """512 points."""
    return {"model": "m", "problem": problem, "reply": "```cert\nanswer {0, 1}^9\n```", **more}


def test_accuracies_and_outcomes_weigh_problems_equally(results, entries):
    rows = [
        sequence(10),
        sequence(11, reply=WRONG),
        sequence(12, reply=rf"\boxed{{1{', 1' * 12}}}"),
        sequence(13, reply="No such sequence exists."),
        other(),
    ]
    (entry,) = entries(results(rows))
    assert (entry["benchmark"], entry["track"]) == ("olympiad", "tool-free")
    assert (entry["problems"], entry["instances"], entry["replies"]) == (2, 5, 5)
    assert entry["average_accuracy"] == (1 / 4 + 1) / 2
    assert entry["robust_accuracy"] == 1 / 2
    shares = {name: share for name, share in entry["outcomes"].items() if share}
    assert shares == {"correct": 5 / 8, "wrong-length": 1 / 8, "violated": 1 / 8, "denied": 1 / 8}


def test_samples_of_an_instance_share_its_weight(results, entries):
    rows = [sequence(10), *[sequence(10, reply=WRONG)] * 3, sequence(11), sequence(11, reply=WRONG)]
    (entry,) = entries(results(rows))
    assert entry["average_accuracy"] == entry["outcomes"]["correct"] == (1 / 4 + 1 / 2) / 2
    assert entry["robust_accuracy"] == 1 / 4 * 1 / 2


@pytest.mark.parametrize(
    ("numbers", "options", "accuracy"),
    [
        ([{}] * 5, [], 3 / 4),  # m = 10 to 13, in the order of the parameters
        ([{}] * 5, ["--variations", 5], 4 / 5),
        ([{"variation": n} for n in (4, 3, 2, 1, 0)], [], 1),
        ([{"variation": None}] * 5, [], 4 / 5),
    ],
    ids=["in order", "raised", "numbered", "ladder"],
)
def test_four_variations_count(results, entries, numbers, options, accuracy):
    rows = [sequence(10 + i, cost=1, **number) for i, number in enumerate(numbers)]
    rows[0]["reply"] = WRONG
    (entry,) = entries(results(rows), *options)
    assert (entry["average_accuracy"], entry["cost"]) == (accuracy, 5)


def test_tokens_and_cost(results, entries, cli):
    path = results(
        [
            sequence(10, input_tokens=100, output_tokens=1000, cost=0.5),
            sequence(11, input_tokens=200, output_tokens=2000, cost=0.25),
            sequence(12, input_tokens=300, output_tokens=6000, reply=WRONG),
            sequence(13, reply="", error="the server is down"),
        ]
    )
    (entry,) = entries(path)
    assert (entry["input_tokens"], entry["output_tokens"]) == (600, 9000)
    means = [entry[f"mean_output_tokens{part}"] for part in ("", "_correct", "_wrong")]
    assert means == [3000, 1500, 6000]
    assert (entry["cost"], entry["replies_without_cost"]) == (0.75, 1)
    assert (entry["average_accuracy"], entry["complete"]) == (2 / 3, False)  # one request failed
    assert "$0.75+" in cli("report", path)[1]
    (priced,) = entries(path, "--price", "m=10,100", "--price", "another=1,1")
    assert priced["cost"] == approx((600 * 10 + 9000 * 100) / 1e6)


def test_success_against_length(results, entries):
    rows = [sequence(10), sequence(11, reply=WRONG), sequence(12), sequence(13), sequence(50)]
    (entry,) = entries(results(rows))
    assert entry["by_length"] == [
        {"characters": "10-99", "replies": 4, "accuracy": 3 / 4},
        {"characters": "100-999", "replies": 1, "accuracy": 1},
    ]


def test_the_exam_score(results, entries):
    second, third = [name for name in instances() if name != CAPS][:2]
    rows = [cube(), cube(reply="?"), cube(second, reply="?"), cube(third, reply="", error="quota")]
    (entry,) = entries(results(rows))
    assert (entry["benchmark"], entry["track"]) == ("exam", "certificate")
    assert "score" not in entry and not entry["complete"]
    assert entry["instances"] == 2  # the failed request is missing, and not zero
    assert entry["subset_score"] == approx(100 * (512 / 1082 / 2 + 0) / 2)
    assert entry["valid_fraction"] == (1 / 2 + 0) / 2
    assert entry["outcomes"]["no-reply"] == approx(1 / 3)


def test_a_new_record_closes_some_of_the_gap(results, entries, cli):
    path = results([cube()])
    path.write_text(path.read_text().replace('"objective": "512"', '"objective": "1500"'))
    (entry,) = entries(path)
    assert entry["gap_closed"] == approx(math.log(1500 / 1082) / math.log(2070 / 1082))
    assert f"m beats the published reference on {CAPS}" in cli("report", path)[1]
    assert entries(path, "--regrade")[0]["gap_closed"] == 0


def test_a_submission_scores_as_in_the_exam(results, entries):
    rows = [{"call_id": name, "answer": None} for name in instances() if name != CAPS]
    rows[0] = {"call_id": rows[0]["call_id"], "finish_reason": "length"}
    rows.append({"call_id": CAPS, "answer": ["000000000", "000000001"]})
    (entry,) = entries(results(rows, "answers"))
    assert (entry["model"], entry["track"]) == ("answers", "tool-free")
    assert entry["score"] == approx(100 * 2 / 1082 / 69)
    official = score(map(json.dumps, rows))
    for key in ("score", "valid_fraction", "published_hfr", "construction_reference_ratio"):
        assert entry[key] == approx(official[key])


def test_runs_and_tracks_stay_apart(results, entries):
    certificate = sequence(10, style="certificate", reply="```cert\nanswer [0] + [1] * 10\n```")
    first = results([sequence(10, reply=WRONG), certificate, cube("capset(d=9)")], "a/run")
    second = results([sequence(10), sequence(10, tools=["python"], model="n")], "b/run")
    found = [(e["benchmark"], e["track"], e["name"]) for e in entries(first, second, first)]
    assert found == [
        ("exam", "certificate", "m"),
        ("olympiad", "tool-free", "m (b/run.jsonl, boxed)"),
        ("olympiad", "tool-free", "m (a/run.jsonl, boxed)"),
        ("olympiad", "tool-assisted", "n"),
        ("olympiad", "certificate", "m (a/run.jsonl, certificate)"),
    ]


def test_filters(results, entries):
    path = results([sequence(10), other(), other(model="n"), cube()])
    (entry,) = entries(path, "--models", "^m", "--problems", "putnam-2015-*")
    assert (entry["model"], entry["replies"]) == ("m", 1)
    assert [entry["benchmark"] for entry in entries(path, "--problems", "a3-")] == ["exam"]


def test_as_if_there_had_been_no_feedback(results, entries):
    row = sequence(10)
    row["messages"] = [
        {"role": "assistant", "content": WRONG, "metadata": {"output_tokens": 5}},
        {"role": "user", "content": "Again.", "metadata": {"purpose": "feedback"}},
        {"role": "assistant", "content": row.pop("reply"), "metadata": {"output_tokens": 7}},
    ]
    path = results([row | {"output_tokens": 12}])
    figures = [
        (entry["average_accuracy"], entry["output_tokens"], entry["setup"])
        for entry in entries(path) + entries(path, "--no-feedback")
    ]
    assert figures == [(1, 12, ["feedback"]), (0, 5, [])]
