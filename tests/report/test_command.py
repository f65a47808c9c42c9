"""The outputs of `certlang report`, and what it does with bad input."""

import json
import sys

import pytest

from certlang.models.report import page

RIGHT = {"model": "m", "problem": "capset(d=2)", "style": "certificate", "reply": "answer {0, 1}^2"}


def test_the_table_and_the_latex_rows(results, cli):
    used = {"output_tokens": 1200, "cost": 0.01}
    path = results([RIGHT | used, RIGHT | {"model": "模型", "reply": "```cert\nanswer 1 +\n```"}])
    assert cli("report", path, "--table", "scores")[1] == (
        "Other problems [certificate track]\n"
        "Model  Score  95% CI  Valid %  Problems  Instances  Tokens     Cost\n"
        "m      100.0       -    100.0         1          1   1,200  $0.0100\n"
        "模型     0.0       -      0.0         1          1       -        -\n"
        "Certificates count, and they compute, so these scores are not comparable with the "
        "tool-free leaderboard.\n"
    )
    lines = cli("report", path, "--latex", "--table", "all")[1].splitlines()
    assert r"m & 100.0 & - & 100.0 & 1 & 1 & 1,200 & \$0.0100 \\" in lines
    assert r"capset & 100.0 & 0.0 \\" in lines


def test_a_name_stays_text(results, cli):
    path = results([RIGHT | {"model": "[a]\\input{x}_%&--\x1b[2J\n$b"}])
    assert "[a]\\input{x}_%&--?[2J $b" in cli("report", path)[1]
    lines = cli("report", path, "--latex", "--table", "all")[1].splitlines()
    name = r"{}[a]\textbackslash{}input\{x\}\_\%\&-{}-?[2J \$b & "
    assert all(line.startswith(("%", name, "capset")) for line in lines if line)


def test_each_file_holds_what_would_be_printed(results, cli, tmp_path):
    path = results([RIGHT])
    flags = {"r.txt": [], "r.json": ["--json"], "r.tex": ["--latex"]}
    assert cli("report", path, *(f"--output={tmp_path / name}" for name in flags))[0] == 0
    for name, flag in flags.items():
        assert (tmp_path / name).read_text() == cli("report", path, *flag)[1]


def test_replies_are_graded_and_faulty_rows_are_named(tmp_path, cli):
    path = tmp_path / "replies.jsonl"
    edited = {"certlang_format": 1, "result": {"outcome": "correct", "problem": 5, "cost": "x"}}
    unanswered = {"model": "m", "problem": "capset(d=2)", "style": "certificate"}
    rows = [RIGHT, RIGHT | edited, unanswered, {"reply": "1"}]
    path.write_text("\r\n".join([*map(json.dumps, rows), "{cut off"]), "utf-8-sig")
    status, out, err = cli("report", path, "--json", "-j", 1)
    report = json.loads(out)
    outcomes = [attempt["outcome"] for attempt in report["entries"][0]["attempts"]]
    assert (status, outcomes) == (0, ["correct", "correct", "error"])
    assert len(report["errors"]) == 3 and "line 5: it is not JSON" in err


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["-o", "r.pdf"], "ends in .html, .json, .tex or .txt"),
        (["-o", "nowhere/r.html"], "there is no folder nowhere"),
        (["--models", "nobody"], "no reply matches"),
        (["--problems", "("], "cannot read the pattern"),
        (["--price", "m=1"], "is not a price"),
        (["--table", "lengths"], "no problem here has a reference solution"),
        (["--table", "samples"], "no entry has several samples"),
        (["--compare", "m", "n"], "the entries are m"),
        (["absent.jsonl"], "absent.jsonl: No such file"),
    ],
)
def test_a_mistake_is_named(results, cli, argv, cause):
    status, out, err = cli("report", results([RIGHT]), *argv)
    assert (status, out) == (2, "") and cause in err


def test_what_is_read_is_not_written_over(results, cli, tmp_path):
    path = results([RIGHT])
    (tmp_path / "link.txt").symlink_to(path)
    (tmp_path / "settings.json").write_text("{}")
    for source, name in ((path, "link.txt"), (tmp_path, "settings.json")):
        status, _, err = cli("report", source, "-o", tmp_path / name)
        assert status == 2 and "is being read" in err
    assert "is being read" in cli("report", tmp_path, "--html", path)[2]
    for _ in range(2):
        assert cli("report", tmp_path, "-o", tmp_path / "report.json")[0] == 0


def test_a_failure_leaves_the_old_page(results, cli, tmp_path, monkeypatch):
    def chunks(self):
        yield b"<!doctype html>"
        raise KeyboardInterrupt

    monkeypatch.setattr(page.Page, "chunks", chunks)
    path, target = results([RIGHT]), tmp_path / "r.html"
    target.write_text("old")
    assert cli("report", path, "-o", target, "--pictures", 0)[0] == 130
    assert target.read_text() == "old" and set(tmp_path.iterdir()) == {path, target}


def test_only_the_page_needs_extras(results, cli, tmp_path, monkeypatch):
    path, target = results([RIGHT]), tmp_path / "r.html"
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, _, err = cli("report", path, "-o", target)
    assert status == 0 and "1 picture left out; they need the `plot` extra" in err
    monkeypatch.setitem(sys.modules, "jinja2", None)
    status, _, err = cli("report", path, "-o", target)
    assert status == 2 and "`report` extra" in err
    assert cli("report", path, "--table", "all")[0] == 0
