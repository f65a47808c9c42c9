"""Files that were once misread."""

import io
import json
import zipfile

import numpy as np
import pytest

import certlang

CAP = "0,1,2\n0,0,1\n0,1,0\n1,0,0\n"


def test_the_shared_files(shared, cli):
    wrong = []
    for line in (shared / "faults" / "files.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        _, out, _ = cli("check", shared / "faults" / case["file"], *case["args"], "--json")
        verdict = json.loads(out)
        is_right = verdict["status"] in case["status"]
        if verdict["status"] == "valid":
            is_right &= verdict["objective"] == case["objective"]
            is_right &= verdict["problem"] == case.get("problem", verdict["problem"])
        if not is_right:
            wrong.append((case["file"], verdict["message"]))
    assert not wrong


@pytest.mark.parametrize(("flag", "objective"), [("--header", "3"), ("--no-header", "4")])
def test_a_flag_says_whether_numbers_are_a_header(saved, cli, flag, objective):
    _, out, _ = cli("check", saved(CAP, "cap.csv"), "--problem", "capset", flag, "--json")
    assert json.loads(out)["objective"] == objective


def test_one_column_of_pandas_is_in_doubt_only_in_a_csv_file(check):
    assert check("0\n1\n3\n", "sidon_mod(m=7)", "set.csv").code == "ambiguous-layout"
    assert check("0\n1\n3\n", "sidon_mod(m=7)", "set.txt").objective == 3


@pytest.mark.parametrize(
    "names", [["model/data.pkl", "model/version"], ["format.npy", "shape.npy", "data.npy"]]
)
def test_bookkeeping_members_get_no_verdict(check, names):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name in names:
            archive.writestr(name, "3\n")
    assert check(stream.getvalue(), "kissing", member=names[1]).code == "unknown-format"


def test_a_scalar_in_an_archive_is_no_list(check):
    assert check(np.array(3), "lineq(a=1, b=1)").code == "wrong-shape"


def test_an_array_fixes_the_size_of_a_family_file():
    assert certlang.check(np.array([[1, 1], [1, -1]]), "hadamard").problem == "hadamard(n=2)"


def test_a_puzzle_keeps_its_original_size(check):
    assert not check("3,2,1\n1,3,2\n2,1,3\n", "dutch-2012-2").valid


@pytest.mark.parametrize("to", ["json", "txt", "csv", "npy"])
@pytest.mark.parametrize(
    "problem",
    ["hadamard(n=4)", "ramsey(s=3, t=3, n=5)", "costas(n=6)", "code(n=5, d=3)", "sortnet(n=4)"],
)
def test_a_family_file_has_the_writers_of_its_type(saved, cli, tmp_path, problem, to):
    certificate, output = saved(certlang.construct(problem), "a.cert"), tmp_path / f"out.{to}"
    assert cli("expand", certificate, "-o", output)[0] == 0
    assert certlang.expand(output, problem).tolist() == certlang.expand(certificate).tolist()


def test_the_exams_format_pads_only_a_valid_covering(saved, cli):
    def export(blocks):
        text = f"problem covering(v=3, k=2, t=2)\nanswer {blocks}"
        return cli("expand", saved(text, "a.cert"), "--to", "exam")

    status, out, error = export([[0, 2], [1, 2], [1]])
    assert status == 2 and not out and "no block holds {0, 1}" in error
    assert export([[0, 2], [1, 2], [0, 1], [1]])[0] == 0


@pytest.mark.parametrize("to", ["txt", "csv", "npy"])
@pytest.mark.parametrize(
    "problem", ["konhauser_2019_1", "emc_2016_1", "usamo_2000_4", "imo_shortlist_2022_a5"]
)
def test_sets_long_integers_letters_and_roots_read_back(saved, cli, tmp_path, problem, to):
    certificate, output = saved(certlang.construct(problem), "a.cert"), tmp_path / f"out.{to}"
    status, _, error = cli("expand", certificate, "-o", output)
    assert certlang.check(output, problem).valid if status == 0 else "no-format" in error
