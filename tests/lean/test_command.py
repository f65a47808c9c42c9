"""`certlang lean` and `check --lean`, as far as they go without Lean."""

import json
import zipfile

import pytest

CAP = 'problem capset(d=2)\nanswer words("00 01 10 11")\n'


def write(path, text=CAP):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def reports(out):
    return list(map(json.loads, out.splitlines()))


def test_a_project_is_written_without_lean(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    file, project = write(tmp_path / "small-cap.cert"), tmp_path / "new" / "project"
    status, out, _ = cli("lean", file, "-o", project, "--json")
    assert status == 0
    assert reports(out) == [
        {
            "file": str(file),
            "module": "Answers.SmallCap",
            "theorem": "Answers.SmallCap.result",
            "statement": "Certlang.HasCap 2 4",
            "native_decide": False,
        }
    ]
    assert "Certlang.HasCap 2 4 :=" in (project / "Answers" / "SmallCap.lean").read_text()
    assert (project / "lakefile.toml").exists()
    assert (project / "Certlang" / "Statements.lean").exists()


def test_one_refusal_does_not_stop_the_others(cli, tmp_path):
    files = [
        write(tmp_path / "line.cert", 'problem capset(d=1)\nanswer words("0 1 2")'),
        write(tmp_path / "sidon.cert", "problem sidon(n=7)\nanswer {1, 2, 5, 7}"),
        tmp_path / "missing.cert",
        write(tmp_path / "cap.cert"),
    ]
    status, out, _ = cli("lean", *files, "-o", tmp_path / "project", "--json")
    line, sidon, missing, cap = reports(out)
    assert status == 3
    assert line["theorem"] is None and "invalid" in line["reason"]
    assert "family files" in sidon["reason"] and "No such file" in missing["reason"]
    assert cap["module"] == "Answers.Cap"
    assert [path.name for path in (tmp_path / "project" / "Answers").iterdir()] == ["Cap.lean"]


def test_any_file_names_give_different_modules(cli, tmp_path):
    names = ["a/cap.cert", "b/CAP.cert", "7 -/ é.cert", "9.cert", "certlang.cert", "中.cert"]
    files = [write(tmp_path / name) for name in names]
    _, out, _ = cli("lean", *files, "-o", tmp_path / "project", "--json")
    stems = [report["module"].removeprefix("Answers.") for report in reports(out)]
    assert stems == ["Cap", "CAP_2", "E", "Answer9", "AnswerCertlang", "Answer"]


def test_data_files_and_archives_are_read(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "caps.zip", "w") as archive:
        archive.writestr("one.txt", "0 0\r\n0 1\r\n")
        archive.writestr("two.txt", "0 0\n0 1\n1 0\n")
    options = "--problem", "capset(d=2)", "-o", tmp_path / "project", "--json"
    status, out, _ = cli("lean", tmp_path / "caps.zip", *options)
    found = [(report["member"], report["statement"]) for report in reports(out)]
    assert status == 0
    assert found == [("one.txt", "Certlang.HasCap 2 2"), ("two.txt", "Certlang.HasCap 2 3")]


@pytest.mark.parametrize("name", ["lakefile.toml", "lakefile.lean", "Answers/Cap.lean"])
def test_another_project_is_not_overwritten(cli, tmp_path, name):
    theirs = write(tmp_path / "theirs" / name, "mine")
    status, _, err = cli("lean", write(tmp_path / "cap.cert"), "-o", tmp_path / "theirs")
    assert status == 2 and "holds something else" in err
    assert theirs.read_text() == "mine"


def test_a_second_run_adds_modules_and_touches_nothing_else(cli, tmp_path):
    project = tmp_path / "project"
    cli("lean", write(tmp_path / "one.cert"), "-o", project)
    write(project / "lakefile.toml", "edited")
    before = {path: path.stat().st_mtime_ns for path in project.rglob("*.*")}
    assert cli("lean", write(tmp_path / "two.cert"), "-o", project)[0] == 0
    assert {path: path.stat().st_mtime_ns for path in before} == before
    assert (project / "Answers" / "Two.lean").exists()


def test_the_limit_on_time_can_be_moved(cli, tmp_path):
    file = write(tmp_path / "long.cert", "problem labs(N=30000)\nanswer [1] * N")
    status, out, _ = cli("lean", file, "-o", tmp_path / "project", "--lean-seconds", "1")
    assert status == 3 and "too large" in out and "--lean-seconds" in out
    assert not (tmp_path / "project").exists()
    status, out, _ = cli("lean", file, "-o", tmp_path / "project")
    assert status == 0 and "uses native_decide" in out


def test_without_lean_check_says_how_to_get_it(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    status, _, err = cli("check", "--lean", write(tmp_path / "cap.cert"))
    assert status == 2 and "elan" in err and "Lean 4.33" in err
