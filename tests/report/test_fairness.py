"""Scores that were once wrong."""

import json
from pathlib import Path

from pytest import approx

from certlang.exam.suite import instances
from certlang.records.construct import construct

FORMAT_1 = Path(__file__).parents[1] / "models/format-1"


def sequence(model, n, is_right=True, **more):
    reply = rf"\boxed{{0, 1{f', {n}' * 6}}}" if is_right else r"\boxed{0, 9}"
    return {"model": model, "problem": f"putnam_2009_b6(m=7, n={n})", "reply": reply, **more}


def certificate(model, problem, answer):
    return {"model": model, "problem": problem, "reply": f"answer {answer}"}


def test_the_objective_counts_outside_the_benchmarks(results, entries):
    answers = {"empty": "[]", "cube": "{0, 1}^d"}
    rows = [certificate(name, "capset(d=4)", answer) for name, answer in answers.items()]
    rows.append(rows[0] | {"model": "best", "reply": construct("capset(d=4)")})
    found = {entry["model"]: entry["score"] for entry in entries(results(rows))}
    assert list(found) == ["best", "cube", "empty"] and list(found.values()) == approx([100, 20, 0])


def test_an_empty_answer_earns_nothing_in_the_table_by_problem(results, cli):
    path = results([certificate("m", name, "[]") for name in ("a3-degdiam-0", "a3-schur-0")])
    lines = cli("report", path, "--table", "problems")[1].splitlines()
    assert [line.split() for line in lines[2:]] == [["degdiam", "0.0"], ["schur", "0.0"]]


def test_one_instance_cannot_swamp_the_bounded_score(results, entries):
    path = results([{"model": "m", "problem": name, "reply": ""} for name in instances()][:-1])
    name = list(instances())[-1]
    row = json.loads(results([certificate("m", name, "{(0,) * n}")], "one").read_text())
    row["verdict"]["objective"] = str(243 * instances()[name].reference)
    del row["result"]["score"]  # as release 0.1.0 stored it
    old = [json.loads(line) for line in path.read_text().splitlines()]
    for each in old:
        del each["result"]["score"]
    path.write_text("\n".join(map(json.dumps, [*old, row])))
    (entry,) = entries(path)
    assert entry["score"] == approx(24300 / 69) and 100 / 69 < entry["bounded_score"] < 200 / 69


def test_names_of_models_are_not_keys_and_keys_do_not_merge_them(results, entries):
    names = ["xai-grok-4-fast-reasoning", "hf_Llama-3.1-8B-Instruct", "sk-small-model-version-2"]
    keys = ["xai-" + "a1" * 40, "hf_" + "Ab" * 17]
    found = entries(results([sequence(name, 5) for name in names + keys]))
    assert {entry["name"] for entry in found} >= set(names)
    assert len({entry["name"] for entry in found}) == 5
    assert sum(entry["model"] == "[hidden]" for entry in found) == 2


def test_the_order_of_the_rows_does_not_choose_the_instances(results, entries):
    sizes = [5, 9, 17, 33, 65, 129]
    rows = [sequence("forward", n, n < 20) for n in sizes]
    rows += [sequence("backward", n, n < 20) for n in reversed(sizes)]
    found = entries(results(rows)) + entries(results(rows[::-1]))
    counted = {frozenset(a["problem"] for a in e["attempts"] if a["counted"]) for e in found}
    assert len(counted) == 1 and {entry["average_accuracy"] for entry in found} == {0.75}


def test_a_run_that_stopped_is_marked_and_does_not_lead(results, entries, cli):
    rows = [sequence("stopped", 5), *(sequence("whole", n, n > 5) for n in (5, 9, 17))]
    path = results(rows)
    assert [(e["model"], e["complete"]) for e in entries(path)] == [
        ("whole", True),
        ("stopped", False),
    ]
    assert "100.0*" in cli("report", path)[1] and "1/3" in cli("report", path)[1]
    common = [
        (e["model"], e["instances"], e["average_accuracy"]) for e in entries(path, "--common")
    ]
    assert common == [("stopped", 1, 1), ("whole", 1, 0)]
    alone = cli("report", results([sequence("stopped", 5, planned=40)]))[1]
    assert "100.0*" in alone and "39 instances still to ask" in alone


def test_runs_that_were_graded_together_stay_apart(tmp_path, cli, entries):
    paths = [tmp_path / name for name in ("first.jsonl", "second.jsonl", "both.jsonl")]
    for path, is_right in zip(paths, (True, False), strict=False):
        path.write_text(json.dumps(sequence("m", 5, is_right)))
    assert cli("grade", *paths[:2], "-o", paths[2], "-j", 1)[0] == 0
    for options in ([], ["--regrade", "-j", 1]):
        found = [(e["name"], e["average_accuracy"]) for e in entries(paths[2], *options)]
        assert found == [("m (first)", 1), ("m (second)", 0)]


def test_the_track_is_what_was_asked(results, entries):
    for style, track in ((None, "certificate"), ("boxed", "tool-free")):
        boxed = sequence("boxed", 5, style=style)
        written = boxed | {"model": "cert", "reply": "answer [0, 1] + [5] * 6"}
        assert [entry["track"] for entry in entries(results([boxed, written]))] == [track] * 2


def test_cached_tokens_have_their_own_price(results, entries, cli):
    usage = {"prompt_tokens": 1000, "completion_tokens": 10}
    usage["prompt_tokens_details"] = {"cached_tokens": 900}
    path = results([sequence("m", 5, usage=usage)])
    assert entries(path, "--price", "m=1000,2000,100")[0]["cost"] == approx(0.1 + 0.02 + 0.09)
    assert "$0.12+" in cli("report", path, "--price", "m=1000,2000")[1]


def test_what_release_0_1_0_stored_gets_a_score(entries):
    stored, regraded = entries(FORMAT_1 / "results.jsonl") + entries(FORMAT_1 / "run", "-j", 1)
    assert stored["score"] == regraded["score"] >= 100 and stored["output_tokens"] == 20
