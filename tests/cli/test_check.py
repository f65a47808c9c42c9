import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import certlang
from certlang import __version__
from certlang.families.apfree import Capset

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMAND = [sys.executable, "-m", "certlang"]
TEXTS = {
    "valid": "problem capset(d=2)\nanswer {0, 1}^2\n",
    "invalid": "problem capset(d=1)\nanswer {0, 1, 2}\n",
    "malformed": "problem capset(d=1)\nanswer {0, 1\n",
    "undecided": "problem capset(d=1)\nanswer {9^9^9^9}\n",
}


@pytest.fixture
def files(tmp_path):
    for status, text in TEXTS.items():
        (tmp_path / f"{status}.cert").write_text(text)
    return tmp_path


@pytest.mark.parametrize(("code", "status"), list(enumerate(TEXTS)))
def test_each_verdict_has_its_exit_code(cli, files, code, status):
    assert cli("check", files / f"{status}.cert")[1].startswith(status)
    exit_code, out, _ = cli("check", files / f"{status}.cert", "--json")
    report = json.loads(out)
    assert (exit_code, report["status"]) == (code, status)
    assert report["objective"] == ("4" if status == "valid" else None)
    assert (report["witness"] is not None) == (status == "invalid")
    assert (report["proof"] is not None) == (status == "valid")


def test_a_folder_gives_a_verdict_a_file_and_a_tally(cli, files):
    status, out, _ = cli("check", files, files / "absent.cert")
    assert status == 3 and "absent.cert: malformed" in out
    assert out.endswith("1 valid, 1 invalid, 2 malformed, 1 undecided\n")


def test_a_bug_is_no_verdict_and_the_batch_goes_on(cli, files, monkeypatch):
    monkeypatch.setattr(Capset, "objective", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        certlang.check(TEXTS["valid"])
    status, out, err = cli("check", files / "valid.cert", files / "invalid.cert", "--json")
    assert [json.loads(line)["status"] for line in out.splitlines()] == ["error", "invalid"]
    assert status == 70 and "bug in certlang" in err


def test_a_file_saved_on_windows_is_the_same_certificate(cli, tmp_path):
    path = tmp_path / "cap.cert"
    path.write_bytes(TEXTS["valid"].replace("\n", "\r\n").encode("utf-8-sig"))
    assert cli("check", path)[1].startswith("valid  capset(d=2)  objective 4\n")


@pytest.mark.parametrize(
    ("problem", "status"),
    [("capset", 0), ("capset(d=2)", 0), ("capset(d=3)", 2), ("shannon", 2), ("a3-capset-0", 2)],
)
def test_the_callers_problem_wins(cli, files, problem, status):
    assert cli("check", files / "valid.cert", "--problem", problem)[0] == status


def test_explain_prints_the_tree_and_no_rules_expands(cli):
    out = cli("check", EXAMPLES / "classics/pentagon.cert", "--explain")[1].splitlines()
    assert out[1].startswith("  product: 40 copies of C") and out[2].startswith("    C: 5 words")
    assert cli("check", EXAMPLES / "classics/pentagon.cert", "--no-rules")[0] == 3


def test_source_text_cannot_drive_the_terminal(cli, tmp_path):
    (tmp_path / "x.cert").write_text("problem capset(d=1)\nanswer nothing # \x1b[2J\n")
    assert "\x1b" not in cli("check", tmp_path / "x.cert")[1]


@pytest.mark.parametrize("option", [["--budget", "0"], ["--budget", "nan"], ["--memory", "lots"]])
def test_a_bad_option_is_refused(cli, files, option):
    status, _, err = cli("check", files / "valid.cert", *option)
    assert status == 2 and option[0] in err


@pytest.mark.parametrize(
    ("source", "problem", "budget"),
    [
        (None, "capset(d=1)", 1),
        ([0], None, 1),
        ([0], 7, 1),
        ([0], "capset(", 1),
        ("", None, -1),
        ("a.cert", None, 1),
    ],
)
def test_a_bad_call_is_a_verdict(source, problem, budget):
    assert certlang.check(source, problem, budget).status == "malformed"


@pytest.mark.parametrize("name", ["cap.cert", "data/cap.txt"])
def test_a_file_name_given_as_text_is_told_apart(name):
    assert certlang.check(name, "capset(d=2)").code == "path-as-text"


def test_bare_data_given_as_text_lacks_its_answer_statement():
    assert "`answer ...`" in certlang.check('["00", "01"]', "capset(d=2)").hint


def test_rationals_of_other_libraries_are_exact():
    import numpy as np
    import sympy

    problem, base = "heilbronn(n=3, real=True)", [[0, 0], [sympy.Integer(1), 0]]
    assert 6 * certlang.check([*base, [0, sympy.Rational(1, 3)]], problem).objective == 1
    assert "is a Python Symbol" in certlang.check([*base, [0, sympy.Symbol("x")]], problem).message
    assert certlang.verify("capset", {"d": np.int64(2)}, ["00"]).valid


@pytest.mark.skipif(os.name != "posix", reason="closes a descriptor in the child")
@pytest.mark.parametrize(("closed", "name", "status"), [(0, "-", 2), (1, "invalid.cert", 1)])
def test_a_closed_standard_stream_keeps_the_exit_code(files, closed, name, status):
    command = ["sh", "-c", f'"$@" {closed}>&-', "sh", *COMMAND, "check", name]
    done = subprocess.run(command, cwd=files, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (status, "")


def test_eval_prints_values_and_the_start_of_forms(cli):
    assert cli("eval", "2^100 / 3")[1] == f"{2**100}/3\n"
    assert cli("eval", "{0, 1}^70")[1].splitlines()[:2] == [
        f"a product of size {2**70}",
        "  " + "0" * 70,
    ]
    status, _, err = cli("eval", "1 / 0")
    assert status == 2 and "^" in err


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (["A = {0, 1}; len(A^3)"], "8"),
        (["f(x) = (x\n + 1)\nf(3)  # four"], "4"),
        (["n = 2 + 3"], "5"),
        (["n = 2 answer n + 1"], "3"),
        (["1 +\n2"], "3"),
        (["max(1..3, key=lambda x: -x)"], "1"),
        (["problem capset(d=2)\nd + 1"], "3"),
        (["len(greedy((0..2)^d))", "--problem", "capset(d=2)"], "4"),
        (["(q, len(C^2))", "--in", EXAMPLES / "classics/pentagon.cert"], "(5, 25)"),
        (["numerals({0, 1}^2, 10)"], "a set of numerals of size 4\n  0\n  1\n  10\n  11"),
        (["{9, 10} * {0}^2"], "a product of size 2\n  (9, 0, 0)\n  (10, 0, 0)"),
        (["gram([[2, 1], [1, 2]])"], "a Gram matrix of size 2\n  ..."),
    ],
)
def test_eval_takes_bindings_and_certificates(cli, arguments, printed):
    assert cli("eval", *arguments) == (0, printed + "\n", "")


def test_a_folder_passes_over_what_is_hidden(cli, files):
    (files / "work/.git").mkdir(parents=True)
    (files / "work/old.cert").mkdir()
    (files / "valid.cert").rename(files / "work/cap.cert")
    (files / "invalid.cert").rename(files / "work/.git/cap.cert")
    (files / "malformed.cert").rename(files / "work/.#cap.cert")
    status, out, _ = cli("check", files / "work")
    assert status == 0 and out.count(".cert: ") == 1


def test_a_mistyped_command_gets_the_near_one(cli, files):
    assert "did you mean `check`?" in cli("chek")[2]
    assert "certlang check " in cli(files / "valid.cert")[2]
    assert "prove or refute" in cli()[1]


def test_ctrl_c_counts_even_where_python_would_drop_it():
    script = """
from certlang.cli import main
class Callback:
    def __del__(self): raise KeyboardInterrupt
main.main = lambda argv: Callback() and 0
main.start()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "\ninterrupted\n")


def test_watch_follows_a_family_file_through_a_fault(cli, tmp_path, monkeypatch):
    family, answer = tmp_path / "small.family", tmp_path / "x.cert"
    head = 'family small(n) statement "A small number." given x: int require x < '
    family.write_text(head + "n")
    answer.write_text("problem small(n=2) answer 1")
    edits = [head + "nothing", head + "n - 1"]

    def edit(_):
        if not edits:
            raise KeyboardInterrupt
        family.write_text(edits.pop(0))

    monkeypatch.setattr("time.sleep", edit)
    monkeypatch.setattr("certlang.families.declared._added", {})
    status, out, err = cli("check", "--watch", answer, "--families", family)
    assert status == 130 and ": valid" in out and ": invalid" in out and "small.family:1" in err


def test_a_verdict_shows_itself_in_jupyter():
    html = certlang.check('problem degdiam(d=1, k=1)\nanswer [("<b>", 1), (1, 2)]')._repr_html_()
    assert "<img" in html and "&lt;b&gt;" in html and "<b>" not in html


def test_a_small_check_from_standard_input_loads_nothing_heavy():
    text = "problem capset(d=6) F = GF(9) answer paraboloid(lambda x, y: x^2 - F(3) * y^2, over=F)"
    command = [sys.executable, "-X", "importtime", "-m", "certlang", "check", "-"]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert done.stdout.startswith("valid  capset(d=6)  objective 81")
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert not loaded & {"numba", "sympy", "galois", "lark", "matplotlib", "networkx"}


def test_version(cli):
    assert cli("--version")[:2] == (0, f"certlang {__version__}\n")


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_watch_checks_again_and_stops_cleanly(files):
    path = files / "valid.cert"
    watching = subprocess.Popen(
        [*COMMAND, "check", "--watch", path],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        assert ": valid" in watching.stdout.readline()
        (files / "invalid.cert").replace(path)
        assert ": invalid" in next(line for line in watching.stdout if ".cert: " in line)
        watching.send_signal(signal.SIGINT)
        _, err = watching.communicate(timeout=30)
    finally:
        watching.kill()
    assert watching.returncode == 130 and "Traceback" not in err
