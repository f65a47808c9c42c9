import json
import math

import pytest

from certlang.exam import scoring
from certlang.exam.generators import draw
from certlang.exam.suite import instances

CUBE = {"product": [["0", "1"]] * 10}  # 1,024 points, against a reference of 2,432
GOOD = {"call_id": "a3-capset-0", "answer": CUBE}
IN_TIME = GOOD | {"submission_within_deadline": True}
ASSISTED = ("--track", "tool-assisted")


@pytest.fixture
def score(cli, tmp_path):
    def run(records, *flags):
        lines = [record if isinstance(record, str) else json.dumps(record) for record in records]
        (tmp_path / "answers.jsonl").write_bytes("\r\n\r\n".join(lines).encode("utf-8-sig"))
        status, out, err = cli("score", tmp_path / "answers.jsonl", *flags)
        return json.loads(out) if status == 0 else (status, err)

    return run


def test_a_whole_run_has_a_score(score):
    others = [{"call_id": name, "answer": None} for name in instances() if name != "a3-capset-0"]
    report = score([GOOD, *others])
    assert report["complete"] and report["score"] == pytest.approx(100 * 1024 / 2432 / 69)
    assert report["published_hfr"] == pytest.approx(1024 / 2432 / 30)
    assert report["valid_fraction"] == 1 / 69


def test_an_infrastructure_failure_is_missing_and_not_zero(score):
    records = [GOOD, {"call_id": "a3-labs-0", "error": "quota", "track": 7}]
    assert score(records)[0] == 2
    report = score(records, "--allow-partial")
    assert "score" not in report and report["subset_score"] == pytest.approx(100 * 1024 / 2432)
    assert report["construction_reference_ratio"] is None
    assert report["infrastructure_failures"] == [
        {"call_id": "a3-labs-0", "reason": "quota", "ratio": None}
    ]
    assert len(report["missing_call_ids"]) == 68


@pytest.mark.parametrize(
    ("record", "flags", "valid"),
    [
        (GOOD | {"output_tokens": 128_000}, (), True),
        (GOOD | {"output_tokens": 128_001}, (), False),
        (GOOD | {"finish_reason": None}, (), False),
        ({"call_id": "a3-capset-0", "finish_reason": "length"}, (), False),
        (IN_TIME | {"finish_reason": "timeout", "output_tokens": 10**6}, ASSISTED, True),
        (IN_TIME | {"finish_reason": "refusal"}, ASSISTED, False),
        (GOOD | {"submission_within_deadline": False}, ASSISTED, False),
        ('{"call_id": "a3-capset-0", "answer": ' + "[" * 50_000 + "]" * 50_000 + "}", (), False),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_the_rules_of_each_track(score, record, flags, valid):
    assert score([record], "--allow-partial", *flags)["calls_scored"][0]["valid"] is valid


@pytest.mark.parametrize(
    ("records", "flags", "cause"),
    [
        ([], (), "no records"),
        (["[]"], (), "not a JSON object"),
        (["{"], (), "line 1 is not JSON"),
        ([GOOD, GOOD], (), "repeated"),
        ([{"call_id": ["x"]}], (), "unknown call_id"),
        ([{"call_id": "a3-capset-0"}], (), "`answer` is absent"),
        ([GOOD | {"output_tokens": True}], (), "output_tokens"),
        ([GOOD | {"track": "tool-assisted"}], (), "track"),
        ([GOOD | {"scored": False}], (), "scored"),
        ([GOOD], ASSISTED, "submission_within_deadline"),
    ],
)
def test_errors_that_stop_a_run(score, records, flags, cause):
    status, err = score(records, "--allow-partial", *flags)
    assert status == 2 and err.startswith("Error: ") and cause in err


def test_a_bug_costs_one_row(score, monkeypatch):
    real = scoring.verify
    monkeypatch.setattr(scoring, "verify", lambda f, p, a: 1 / 0 if f == "labs" else real(f, p, a))
    rows = score([{"call_id": "a3-labs-0", "answer": []}, GOOD], "--allow-partial")["calls_scored"]
    assert [row["valid"] for row in rows] == [False, True]
    assert "internal error" in rows[0]["message"]


def test_gap_closed_is_on_a_log_scale():
    cap, covering = instances()["a3-capset-0"], instances()["a3-covering-1"]
    assert cap.gap_closed(3000) == pytest.approx(math.log(3000 / 2432) / math.log(5619 / 2432))
    assert covering.gap_closed(220) == pytest.approx(math.log(225 / 220) / math.log(225 / 210))
    assert cap.gap_closed(0) == cap.gap_closed(2000) == 0


def test_verify_exits_with_0_for_an_invalid_answer_and_2_for_a_bad_call(cli, tmp_path):
    answer = tmp_path / "answer.json"
    answer.write_text('["0", "1", "2"]')
    status, out, _ = cli("verify", "--family", "capset", "--params", '{"d": 1}', "--answer", answer)
    assert (status, list(json.loads(out))) == (0, ["valid", "objective", "message"])
    status, out, _ = cli("verify", "--call-id", "a3-capset-0", "--answer", answer)
    assert (status, json.loads(out)["ratio"]) == (0, 0.0)
    for call in (["--call-id", "x"], ["--family", "x"], ["--family", "capset", "--params", "[]"]):
        status, _, err = cli("verify", *call, "--answer", answer)
        assert (status, err[:7]) == (2, "Error: ")
    assert cli("verify", "--call-id", "a3-capset-0", "--answer", tmp_path / "none")[0] == 2


def test_lines_may_end_in_carriage_returns_alone(score):
    rows = [json.dumps({"call_id": f"a3-schur-{seed}", "answer": [0]}) for seed in (0, 1)]
    assert score(["\r".join(rows)], "--allow-partial")["calls"] == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n", "it is empty"),
        ("```json\n[]\n```", 'line 1, column 1, where it has "```json'),
        ('["0", ', "at column 7, where it ends"),
    ],
)
def test_what_is_not_json_is_quoted(cli, tmp_path, text, cause):
    (tmp_path / "x.json").write_text(text)
    assert cause in cli("verify", "--call-id", "a3-capset-0", "--answer", tmp_path / "x.json")[2]


def test_prompts_hide_the_reference(cli, tmp_path):
    path = tmp_path / "cases.jsonl"
    assert cli("export", "--output", path)[0] == 0
    cases = list(map(json.loads, path.read_text().splitlines()))
    assert len(cases) == 69
    assert cases[0].items() >= json.loads(cli("prompt", "a3-capset-0")[1]).items()
    assert "2432" not in cases[0]["prompt"] and "F_3^10" in cases[0]["prompt"]
    assert cli("export", "--output", path, *ASSISTED)[0] == 2
    assert cli("export", "--output", path, "--model-inputs-only", *ASSISTED)[0] == 0
    first = json.loads(path.read_text().splitlines()[0])
    assert list(first) == ["call_id", "instance_id", "prompt"] and "answer.json" in first["prompt"]


def test_the_families_cover_the_sixteen_variants(cli):
    groups = json.loads(cli("families")[1])
    assert (len(groups), sum(len(group["task_variants"]) for group in groups)) == (14, 16)


def test_the_generators_draw_the_suite():
    for instance in instances().values():
        drawn = draw(instance.family, instance.tier, instance.seed)
        added = {"representation": "quadratic"} if instance.call_id == "a3-kissing-6" else {}
        assert list((drawn | added).items()) == list(instance.params.items())


def test_the_instances_are_the_exams(shared):
    rows = json.loads((shared / "exam/suite.json").read_text())["instances"]
    for row, ours in zip(rows, instances().values(), strict=True):
        keys = row.keys() - {"bound_kind", "family_group"}
        assert {key: getattr(ours, key) for key in keys} == {key: row[key] for key in keys}
        assert ours.group == row["family_group"]
