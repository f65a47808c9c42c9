"""`certlang grade` on stored replies."""

import json
import shutil
from pathlib import Path

import pytest
from dying_worker import grade_chunk, grade_chunk_or_die, grade_line_or_misbehave

from certlang.models.results import Options, is_result, result_of
from certlang.models.run.config import Settings
from certlang.models.run.folder import open_folder, stored_attempt
from certlang.models.stored import Line, read_lines, row_text

SIDON, CAP = "sidon(n=7)", "a3-capset-0"
RIGHT = r"\boxed{1, 2, 5, 7}"
ORIGIN = json.dumps({"answer": ["0" * 10]})
ROWS = [{"problem": SIDON, "reply": reply} for reply in (RIGHT, "1, 2, 3", "é?")]
FAILED_AFTER_FEEDBACK = [{"role": "assistant", "content": "?"}, {"role": "user", "content": "No."}]


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def result(row, **options):
    return result_of(Line("here", json.dumps(row).encode()), Options(**options))["result"]


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (r"\boxed{1, 2, 2, 1}", "correct"),
        (r"\boxed{1, 1, 2, 2}", "violated"),
        (r"\boxed{1, 2, 2, 9}", "wrong-format"),
        (r"\boxed{1, 2, 2}", "wrong-length"),
        (r"\boxed{1, 2, \dots}", "unreadable"),
        ("It is hard.", "no-answer"),
        (r"\boxed{\text{No such seating}}", "denied"),
        ("answer 9^9^9", "undecided"),
    ],
)
def test_each_outcome(reply, outcome):
    row = {"family": "bmo-shortlist-2019-c1", "params": {"N": 2}, "reply": reply}
    assert result(row)["outcome"] == outcome


@pytest.mark.parametrize(
    ("row", "outcome", "track"),
    [
        ({"call_id": CAP, "answer": ["0" * 10]}, "correct", "tool-free"),
        ({"call_id": CAP, "answer": None}, "no-answer", "tool-free"),
        ({"call_id": CAP, "finish_reason": "length"}, "no-answer", "tool-free"),
        ({"call_id": CAP, "finish_reason": "quota"}, "no-reply", "tool-free"),
        (
            {"call_id": CAP, "answer": ["0" * 10], "output_tokens": 128_001},
            "no-answer",
            "tool-free",
        ),
        (
            {"problem": CAP, "style": "json", "reply": ORIGIN, "tools": ["python"]},
            "correct",
            "tool-assisted",
        ),
        ({"problem": CAP, "style": "json", "reply": "answer {0}^10"}, "no-answer", "tool-free"),
        ({"problem": "capset(d=10)", "reply": ORIGIN, "style": "boxed"}, "correct", "uncapped"),
        ({"problem": CAP, "reply": "answer {0}^10"}, "correct", "certificate"),
        (
            {"problem": SIDON, "messages": [{"role": "user"}], "response": RIGHT},
            "correct",
            "certificate",
        ),
        ({"problem": SIDON, "completion": "", "answer": [1]}, "no-answer", "certificate"),
        (
            {"problem": SIDON, "messages": FAILED_AFTER_FEEDBACK, "error": "500"},
            "no-reply",
            "certificate",
        ),
    ],
)
def test_the_kinds_of_row(row, outcome, track):
    assert result(row).items() >= {"outcome": outcome, "track": track}.items()


def test_options_fill_in_what_a_row_leaves_out():
    row = {"reply": ORIGIN, "usage": {"prompt_tokens": 3, "completion_tokens": 4}}
    wanted = {"track": "tool-free", "ratio": 1 / 2432, "input_tokens": 3, "output_tokens": 4}
    assert result(row, problem=CAP, style="json").items() >= wanted.items()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ([], "not a JSON object"),
        ({"reply": RIGHT}, "no `problem`"),
        ({"problem": "nothing(n=1)", "reply": RIGHT}, "no family called"),
        ({"problem": SIDON}, "no reply"),
        ({"problem": SIDON, "response": {"choices": []}}, "list of chat messages"),
        ({"problem": SIDON, "reply": RIGHT, "style": "prose"}, "`style` must be"),
        ({"problem": SIDON, "reply": RIGHT, "certlang_format": 2}, "upgrade certlang"),
    ],
)
def test_a_faulty_row_is_an_error_that_names_the_cause(row, cause):
    assert result(row)["outcome"] == "error" and cause in result(row)["error"]


@pytest.mark.parametrize(
    ("count", "read"), [("5", 5), (5.0, 5), (float("nan"), None), ("n/a", None)]
)
def test_an_odd_count_of_tokens_leaves_the_verdict_alone(count, read):
    found = result({"problem": CAP, "style": "json", "reply": ORIGIN, "output_tokens": count})
    assert (found["outcome"], found["output_tokens"]) == ("correct", read)


def test_a_worker_uses_the_family_files_of_the_present_job():
    family = 'family sidon(n)\nstatement "{{n}}"\ngiven S: set[int]\nrequire len(S) == {}, "size"'
    jobs = [((family.format(size), "a.family"),) for size in (3, 4)] + [()]
    line = Line("here", json.dumps(ROWS[1]).encode())
    statuses = [grade_chunk(Options(families=texts), [line])[0].status for texts in jobs]
    assert statuses == ["valid", "invalid", "invalid"]


def test_a_bug_costs_its_row(monkeypatch):
    monkeypatch.setattr("certlang.models.results.judge_reply", lambda *_: 1 / 0)
    assert "internal error" in result(ROWS[0])["error"]


LINES = [json.dumps(row, ensure_ascii=False) for row in ROWS]


@pytest.mark.parametrize(
    "data",
    [
        "\r\n\r\n".join(LINES).encode("utf-8-sig"),
        "\r".join(LINES).encode(),
        "\r\n".join(LINES).encode("utf-16"),
        json.dumps(ROWS, indent=2).encode(),
    ],
)
def test_a_file_as_people_save_it(tmp_path, data):
    (tmp_path / "a.jsonl").write_bytes(data)
    assert [json.loads(line.text) for line in read_lines(tmp_path / "a.jsonl")] == ROWS


def test_rows_keep_their_order_and_may_be_graded_again(cli, tmp_path):
    rows = [{**row, "n": n} for n, row in enumerate(ROWS * 50)]
    source, results = write(tmp_path / "a.jsonl", rows), tmp_path / "b.jsonl"
    source.write_text(source.read_text() + '{"problem": "sid')
    status, _, summary = cli("grade", source, "-j", 2, "-o", results)
    assert status == 0 and "line 151: it is not JSON" in summary
    assert summary.endswith("151 replies: 50 valid, 50 invalid, 50 malformed, 1 error\n")
    graded = [json.loads(line) for line in results.read_text().splitlines()[:-1]]
    assert [row["n"] for row in graded] == list(range(150))
    assert [result_of(line, Options()) for line in read_lines(results)[:3]] == graded[:3]
    assert "is being read" in cli("grade", source, "-o", source)[2]


def test_what_format_1_stored_still_opens(tmp_path):
    """These files are never made again: each release must read them as they are."""
    stored = Path(__file__).with_name("format-1")
    for source in (stored / "run", stored / "results.jsonl"):
        rows = [result_of(line, Options()) for line in read_lines(source)]
        used = [(row["result"]["outcome"], row["result"]["output_tokens"]) for row in rows]
        assert used == [("correct", 20)]
    assert is_result(json.loads((stored / "results.jsonl").read_text()))

    folder = shutil.copytree(stored / "run", tmp_path / "run")
    settings = Settings(models="openai:tiny", style="boxed", feedback={"rounds": 1}, output=folder)
    open_folder(folder, settings)
    about = {"model": "openai:tiny", "problem": SIDON, "sample": 0, "reworded": None}
    assert stored_attempt(folder, about)["finished"]
    assert stored_attempt(folder, about | {"sampling": {}})["finished"]


@pytest.fixture
def poisoned(tmp_path, monkeypatch):
    """One row of 130 kills each worker that takes it."""
    monkeypatch.setattr("certlang.models.batch._grade_line", grade_line_or_misbehave)
    rows = [{**ROWS[0], "n": n, "note": "poison" * (n == 41)} for n in range(130)]
    return write(tmp_path / "a.jsonl", rows)


def assert_one_row_is_lost(status, output, errors):
    statuses = [(row["n"], row["status"]) for row in map(json.loads, output.splitlines())]
    assert statuses == [(n, "error" if n == 41 else "valid") for n in range(130)]
    assert status == 0 and "line 42: the worker died" in errors


def test_a_dying_process_costs_one_row(cli, poisoned):
    assert_one_row_is_lost(*cli("grade", poisoned, "-j", 2))


def test_a_row_that_passes_the_caps_is_undecided(cli, poisoned):
    rows = [{**ROWS[0], "note": note} for note in ("", "swell", "")]
    status, output, _ = cli("grade", write(poisoned, rows), "-j", 1, "--memory", "1M")
    graded = list(map(json.loads, output.splitlines()))
    assert (status, [row["status"] for row in graded]) == (0, ["valid", "undecided", "valid"])
    assert graded[1]["verdict"]["code"] == "memory" and graded[1]["result"]["problem"] == SIDON


def test_decimals_in_a_row_are_never_rounded():
    text = '{"problem": "emc-2016-3(n=2)", "answer": [%s, 1.4], "cost": 0.10000000000000000001}'
    for decimal, status in (("0.2", "valid"), ("0.20000000000000000001", "invalid")):
        row = result_of(Line("here", (text % decimal).encode()), Options())
        assert row["status"] == status and f"[{decimal}, 1.4]" in row_text(row)


def test_verify_reads_decimals_exactly(cli, tmp_path):
    for decimal, is_valid in (("0.2", True), ("0.20000000000000000001", False)):
        (tmp_path / "a.json").write_text(f"[{decimal}, 1.4]")
        problem = "--family", "emc-2016-3", "--params", '{"n": 2}'
        _, output, _ = cli("verify", *problem, "--answer", tmp_path / "a.json")
        assert json.loads(output)["valid"] == is_valid


@pytest.mark.slow
def test_a_dying_dask_worker_costs_one_row(cli, poisoned, monkeypatch):
    import dask
    from distributed import LocalCluster

    monkeypatch.setattr("certlang.models.batch._grade_chunk", grade_chunk_or_die)
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
    ):
        assert_one_row_is_lost(*cli("grade", poisoned, "--scheduler", cluster.scheduler_address))


def test_a_failed_request_has_no_score():
    row = {"problem": SIDON, "reply": "", "error": "rate_limit"}
    result = result_of(Line("here", json.dumps(row).encode()), Options())["result"]
    assert (result["outcome"], result["score"]) == ("no-reply", None)


def test_the_error_of_an_unreadable_line_survives_grading_again():
    first = result_of(Line("line 9", b"{oops"), Options())
    again = result_of(Line("line 9", json.dumps(first).encode()), Options())
    assert again == first and "it is not JSON" in again["result"]["error"]
