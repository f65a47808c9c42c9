import json
import sys

import pytest

import certlang
from certlang.exam.export import exam_answer
from certlang.exam.suite import instance_of, instances
from certlang.families import BUILT_IN
from certlang.records.store import FOLDER, records

RECORDS = [record for family in BUILT_IN for record in records(family)]
BEYOND_THE_EXAM = {
    record.problem for record in RECORDS if record.path.parent.name == "exam-formats"
}


def name_of(record):
    return f"{record.path.parent.name}/{record.path.stem}"


def test_every_example_is_stored_and_every_instance_has_one():
    only_a_shape = FOLDER / "classics" / "shannon-c7-d25.cert"  # `construct` does better
    assert {record.path for record in RECORDS} == set(FOLDER.rglob("*.cert")) - {only_a_shape}
    covered = {instance_of(r.problem).call_id for r in RECORDS if r.path.parent.name == "exam"}
    assert covered == instances().keys()


@pytest.mark.parametrize("record", RECORDS, ids=name_of)
def test_an_example_checks_and_exports(record):
    verdict = certlang.check(record.text)
    assert (verdict.status, verdict.objective) == ("valid", record.value)
    assert record.text.startswith("# ")
    assert verdict.standing is None or verdict.standing.against_best != "beats"
    instance = instance_of(record.problem)
    if instance is None or record.path.parent.name == "classics":
        return
    assert verdict.standing.ratio >= 1
    if record.path.parent.name == "exam" and record.problem in BEYOND_THE_EXAM:
        with pytest.raises(certlang.Stop, match="the exam has no format"):
            exam_answer(verdict.family, verdict.form)
        return
    answer = json.loads(json.dumps(exam_answer(verdict.family, verdict.form)))
    judged = certlang.verify(instance.family, instance.params, answer)
    assert judged.valid and judged.objective == type(judged.objective)(record.value)


@pytest.mark.slow
@pytest.mark.parametrize(
    "record",
    [r for r in RECORDS if r.path.parent.name.startswith("exam")],
    ids=lambda r: r.path.stem,
)
def test_an_independent_verifier_accepts_the_export(record, shared, monkeypatch):
    if record.path.parent.name == "exam" and record.problem in BEYOND_THE_EXAM:
        pytest.skip("the exam has no format for it")
    monkeypatch.setattr(sys, "path", [str(shared / "yardstick"), *sys.path])
    import baseline

    verdict, instance = certlang.check(record.text), instance_of(record.problem)
    answer = json.loads(json.dumps(exam_answer(verdict.family, verdict.form)))
    valid, objective = baseline.verify(instance.family, instance.params, answer)
    assert valid and objective == type(objective)(record.value)


@pytest.mark.parametrize(
    ("problem", "answer", "exported"),
    [
        ("kissing(d=2)", "[(1/2, 0), (sqrt(2), sqrt(8))]", [[1, 0], [1, 2]]),
        ("covering(v=3, k=2, t=1)", '[{"a", "b"}, {"c"}]', [[0, 1], [0, 2]]),
        ("degdiam(d=2, k=2)", "[(7, 5), (9, 7)]", [[0, 1], [1, 2]]),
        ("schur(k=2)", "[1, 2, 2, 1]", [0, 1, 1, 0]),
        ("labs(N=3)", "[1, 1, -1]", [1, 1, -1]),
    ],
)
def test_export_renames_and_rescales(problem, answer, exported):
    verdict = certlang.check(f"answer {answer}", problem)
    assert exam_answer(verdict.family, verdict.form) == exported


def test_standing_never_claims_a_record(cli, tmp_path):
    status, out, _ = cli("check", FOLDER / "exam/capset-d11.cert", "--json")
    report = json.loads(out)
    assert (status, report["reference"], report["ratio"]) == (0, 5504, 1.0)
    assert (report["best_known"], report["against_best"]) == ("5744", "trails")
    invalid = certlang.check("answer (0..2)^11", "a3-capset-2").to_json()
    assert (invalid["objective"], invalid["ratio"]) == (None, 0)
