"""Declared families through the commands, through data files, and under the exam's rules."""

import json

import pytest

import certlang


def test_problems_are_listed_by_pattern_and_tag(cli):
    def ids(*arguments):
        return [
            json.loads(line)["id"] for line in cli("problems", "--json", *arguments)[1].splitlines()
        ]

    assert len(ids()) == 16 + 121 + 21 + 24
    assert ids("imc-*-2") == ids(r"imc_\d+_2$") == ["imc-2012-2"]
    assert ids("usamts", "--tag", "geometry") == ["usamts-1998-1-4"]
    assert len(ids("--suite", "extras")) == 21
    assert cli("problems", "(")[0] == cli("problems", "--tag", "none")[0] == 2


def test_statements_variations_and_ladders(cli):
    rows = cli("statement", "dutch-2012-2", "--variations", 3, "--json", "--solution")[1]
    rows = [json.loads(line) for line in rows.splitlines()]
    assert len(rows) == 3 and rows[0]["params"] == {"n": 5}
    assert rows[0]["solution"][0] == [5, 4, 3, 2, 1]
    assert cli("statement", "dutch-2012-2", "--ladder")[1].count("Answer:") == 24
    for wrong in [["nothing"], ["sidon", "--ladder"], ["sidon(n=0)"]]:
        status, out, err = cli("statement", *wrong)
        assert (status, out) == (2, "") and "Traceback" not in err


def test_the_latex_export_holds_every_statement(cli):
    document = cli("problems", "--suite", "olympiad", "--latex")[1]
    assert document.count(r"\subsection*") == 121
    plain = document.replace(r"\{", "").replace(r"\}", "")
    assert plain.count("{") == plain.count("}")


def test_a_long_number_in_the_latex_export_may_break(cli):
    document = cli("statement", "usamts-1999-1-2", "--latex", "--solution")[1]
    assert "1" * 21 not in document
    assert "1" * 1999 in document.replace("\\allowbreak\n", "")


def test_a_dict_is_an_answer_through_every_interface(declare, tmp_path):
    path = declare('family own given f: dict[str, int] maximize f["a"]')
    (tmp_path / "a.json").write_text('{"a": 7}')
    sources = [{"a": 7}, {"answer": {"a": 7}}, tmp_path / "a.json", 'answer {"a": 7}']
    assert [certlang.check(source, "own").objective for source in sources] == [7] * 4
    assert certlang.verify("own", {}, {"a": 7}).objective == 7
    assert "--families own.family" in certlang.check(path).hint


def test_the_exams_list_of_families_is_unchanged(cli):
    assert len(json.loads(cli("families")[1])) == 14


@pytest.mark.parametrize(
    ("problem", "name", "text"),
    [
        ("swiss-2024-8-selection", "a.json", r'{"answer": "\\frac{1}{x}"}'),
        ("swiss-2024-8-selection", "a.txt", r"\frac{1}{x}"),
        ("putnam-2015-a2", "a.txt", "181\r\n"),
        ("putnam-2015-a2", "a.json", '{"answer": 181}'),
        ("mono3ap(n=4)", "a.txt", "0011\n"),
        ("code(n=3, d=2)", "a.txt", "000\n011\n\n101\n"),
        ("hadamard(n=2)", "a.csv", "+,+\n+,-\n"),
        ("dutch-2012-2(n=3)", "a.csv", "3,2,1\n1,3,2\n2,1,3\n"),
    ],
)
def test_data_files(tmp_path, problem, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8-sig")
    assert certlang.check(tmp_path / name, problem).valid


@pytest.mark.parametrize(
    ("family", "params", "answer", "objective"),
    [
        ("apfree", {"n": 14, "k": 3}, {"digits": {"base": 3, "allowed": [0, 1], "length": 3}}, 7),
        ("apfree_sub", {"n": 9, "k": 3, "A": [1, 2, 4]}, [1, 2], 2),
        ("apfree_sub", {"n": 9, "k": 3, "A": [1, 2, 4]}, [1, 5], None),
        ("sidon", {"n": 9, "unknown": 1}, [1, 2, 5], 3),
        ("sidon", {}, [1, 2, 5], None),
        ("sidon", {"n": 9}, [1.0, 2], None),
        ("sidon", {"n": 9}, [1, 1], None),
        ("sidon_mod", {"m": 7, "F": [2]}, [0, 1, 3], 3),
        ("sidon_mod", {"m": 7, "F": [3]}, [0, 1, 3], None),
        ("sidon_mod", {"m": 6, "F": []}, [0, 1, 3], None),
        ("code", {"n": 2, "d": 1}, [[0, 1]], None),
        ("code", {"n": 13, "d": 1}, [f"{x:013b}" for x in range(5001)], None),
        ("code_pool", {"n": 2, "d": 2, "pool": ["00", "11"]}, ["00", "11"], 2),
        ("code_pool", {"n": 2, "d": 2, "pool": ["00", "11"]}, ["01"], None),
        ("golomb", {"m": 3}, [2, 3, 5], 3),
        ("golomb", {"m": 3}, [2, 3, 4], None),
        ("golomb_forbid", {"m": 3, "F": [3]}, [0, 1, 3], None),
        ("vdw_fixed", {"k": 3, "N": 3, "fixed": {"1": "1"}}, "111", 1),
        ("vdw_fixed", {"k": 3, "N": 3, "fixed": {"1": "1"}}, "011", None),
        ("costas_fixed", {"n": 3, "fixed": {"0": 0}}, [0, 1, 2], 1),
        ("costas_fixed", {"n": 3, "fixed": {"0": 1}}, [0, 1, 2], None),
        ("boolnl", {"n": 2}, "00 01", 1),
        ("boolnl", {"n": 2}, [[0, 0, 1]], 1),
        ("code", {"n": 130, "d": 3}, ["0" * 130, "1" + "0" * 69 + "1" + "0" * 58 + "1"], 2),
        ("code", {"n": 130, "d": 3}, ["0" * 130, "1" + "0" * 128 + "1"], None),
        ("sortnet", {"n": 2}, [[0, 1]] * 17, None),
    ],
)
def test_the_exams_supplementary_families(family, params, answer, objective):
    verdict = certlang.verify(family, params, answer)
    assert (verdict.valid, verdict.objective) == (objective is not None, objective or 0)
    assert verdict.code != "family-fault"
