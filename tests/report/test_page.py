"""The text of the page, with its parts unpacked."""

import gzip
import json
import re
from base64 import b64decode

import pytest

from certlang.exam.suite import instances
from certlang.models.cases import choose
from certlang.models.report.details import statement_of
from certlang.models.report.typeset import typeset, typeset_plain

ROW = {"model": "m", "problem": "capset(d=2)", "reply": "```cert\nanswer {0, 1}^2\n```"}


@pytest.fixture
def unpacked(cli, tmp_path):
    def text(*argv):
        status, _, err = cli("report", "--pictures", 0, *argv, "-o", tmp_path / "r.html")
        assert status == 0, err
        return re.sub(
            r'(?<=")>(H4sI[^<]*)</script>',
            lambda part: ">" + gzip.decompress(b64decode(part[1])).decode(),
            (tmp_path / "r.html").read_text("utf-8"),
        )

    return text


def test_no_key_reaches_any_output(results, cli, unpacked, monkeypatch):
    own, foreign = "c0ffee" * 5, "sk-proj-" + "Zq7" * 12
    monkeypatch.setenv("LOCAL_API_KEY", own)
    both = f"{own} {foreign}"
    thought = {"type": "reasoning", "reasoning": both}
    path = results(
        [
            ROW | {"model": both, "reply": f'```cert\nanswer ["{both}"]\n```', "reworded": both},
            ROW | {"reply": "", "error": f"Incorrect API key provided: {both}", "api_key": own},
            ROW | {"reply": [{"role": "assistant", "content": [thought]}]},
            ROW | {"reply": "x" * 80 + own + "x" * 1000},  # where the message is cut
            ROW | {"reply": f'```cert\nanswer ["{own[:20]}..."]\n```'},
            ROW | {"problem": both},
        ]
    )
    outputs = [unpacked(path, "--longest", 300)]
    outputs += ["".join(cli("report", path, *flag)[1:]) for flag in ([], ["--json"], ["--latex"])]
    for text in outputs:
        assert "[hidden]" in text and "c0ffee" not in text and "Zq7" not in text


def test_a_conversation_is_shown_in_its_parts(results, unpacked):
    call = {"function": "python", "arguments": {"code": "print(6 * 7)"}}
    messages = [
        {"role": "user", "content": "Find a cap."},
        {"role": "assistant", "content": [{"reasoning": "Hmm."}], "tool_calls": [call]},
        {"role": "tool", "content": "42", "metadata": {"purpose": "python"}},
        {"role": "assistant", "content": "first" + "." * 1000 + "last"},
    ]
    text = unpacked(results([ROW | {"reply": messages}]), "--longest", 30)
    turns = re.findall(r'data-role="(.*?)".*?<pre>\n(.*?)</pre>', text, re.S)
    assert turns == [
        ("reasoning", "Hmm."),
        ("call of python", "print(6 * 7)"),
        ("python output", "42"),
        ("assistant", f"first.....<em>979 characters left out</em>{'.' * 16}last"),
        ("user", "Find a cap."),  # a prompt is stored apart, once
    ]


@pytest.mark.parametrize("odd", [None, 7, "\ud800\0", [], [[1], None], {"a": {}}], ids=repr)
def test_odd_values_in_a_row(results, unpacked, odd):
    keys = [
        "model",
        "run",
        "variation",
        "sample",
        "tools",
        "reworded",
        "finish_reason",
        "error",
        "reply",
    ]
    parts = ["role", "content", "metadata", "tool_calls", "reasoning"]
    rows = [ROW | {key: odd} for key in keys] + [ROW | {"reply": [{part: odd}]} for part in parts]
    assert unpacked(results(rows)).count("<h2>Transcript</h2>") == len(rows)


def test_deep_nesting_costs_no_more_than_its_row(tmp_path, unpacked):
    path = tmp_path / "deep.jsonl"
    nested = ("[" * depth + "]" * depth for depth in (600, *range(900, 1000, 4)))
    path.write_text("".join(f'{json.dumps(ROW)[:-1]}, "sample": {text}}}\n' for text in nested))
    text = unpacked(path, "--pictures", 1, "--jobs", 1, "-o", tmp_path / "r.json")
    assert "<h2>Picture</h2>" in text and "it is nested too deeply" in text


def test_a_picture_shows_the_verdict_that_was_stored(results, unpacked):
    name, instance = next(pair for pair in instances().items() if pair[1].family == "labs")
    path = results([{"call_id": name, "answer": [1] * instance.params["N"]}, ROW])
    path.write_text(path.read_text().replace('"objective": "4"', '"objective": "3"'))
    (image,) = re.findall(r'svg\+xml;base64,(.*?)"', unpacked(path, "--pictures", 2, "--jobs", 1))
    assert b"valid, objective about" in b64decode(image)


def test_results_open_without_their_family_file(results, unpacked):
    path = results([ROW])
    path.write_text(path.read_text().replace("capset", "mine"))
    assert "its family file was not given" in unpacked(path)


def test_the_same_results_give_the_same_page(results, unpacked):
    path = results([ROW, ROW | {"model": "n"}])
    assert unpacked(path) == unpacked(path)


def test_every_statement_is_typeset():
    for case in choose(["exam", "olympiad", "extras"], variations=1):
        text = statement_of(case.text).text
        assert text and not re.search(r"[$\\]", text), case.text


def test_mathematics():
    assert "<mfrac><mrow><mn>1</mn></mrow><mrow><mi>n</mi></mrow>" in typeset(r"$\frac{1}{n}$")
    assert "<msubsup><mi>F</mi>" in typeset_plain("a subset of F_3^10")
    assert typeset(r"a < b, \$5 or $x^$") == r"a &lt; b, \$5 or $x^$"


def test_an_entry_whose_requests_all_failed_has_no_score(results, unpacked, entries):
    names = "a3-capset-0", "capset(d=2)", "putnam-2015-a2"
    failed = [ROW | {"problem": name, "reply": "", "error": "down"} for name in names]
    path = results([*failed, ROW | {"model": "n"}])
    assert [entry["instances"] for entry in entries(path)] == [0, 0, 1, 0]
    for options in ([], ["--common", "--table", "all"]):
        assert unpacked(path, *options).count("<b>request failed</b>") == 3
