"""The settings of a run."""

from pathlib import Path

import pytest

from certlang.models.cases import answer_length, choose
from certlang.models.run.config import read_settings
from certlang.runtime.errors import Malformed

START = "models: openai:a\nsuite: exam\n"
EXAMPLE = Path(__file__).parents[2] / "examples/run.yaml"


def test_the_example_is_tried_without_asking_or_saving(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, output, _ = cli("run", EXAMPLE, "--dry-run", "--model", "o3")
    assert status == 0 and output.endswith("attempts for each of openai:o3-mini--high\n")
    assert "```cert" in output and not any(tmp_path.iterdir())


def test_a_file_and_a_section_take_defaults_from_other_files(tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base/all.yaml").write_text(f"{START}reworded: a.jsonl\nsampling: {{top_p: 1}}")
    (tmp_path / "base/code.yaml").write_text("runs: 4\ntimeout: 120")
    text = (
        "extends: base/all.yaml\r\nsampling: {seed: 2}\r\ncode: {extends: base/code.yaml, runs: 2}"
    )
    (tmp_path / "run.yaml").write_text(text, "utf-8-sig")
    settings = read_settings(tmp_path / "run.yaml")
    assert settings.sampling == {"top_p": 1, "seed": 2}
    assert (settings.code.runs, settings.code.timeout) == (2, 120)
    assert (settings.reworded, settings.output) == (tmp_path / "base/a.jsonl", Path("runs/run"))


ALIASES = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must hold settings"),
        ("model: openai:a", "try `models`"),
        ("models: gpt-4o", "provider:name"),
        ("models: [openai:a, openai:a]", "same name"),
        ("models: openai:a", "needs a `suite`"),
        (START + "temperature: 1", "try `sampling.temperature`"),
        (START + "suite: olympiad", "line 3: `suite` is set twice"),
        (START + "variations: 0", "`variations`"),
        (START + "feedback: {template: no}", "`feedback.template`"),
        (START + "extends: run.yaml", "in a circle"),
        (START + "tags: &a [*a]", "nested too deeply"),
        ("a0: &a0 1\n" + ALIASES, "100,000 values"),
        (START + "system: 2020-13-45", "not YAML"),
        (START + "api_key: sk-secret", "holds a secret"),
        (START + "api_key: [sk-secret", "line 3"),
        ("models: [{name: 'a:b', base_url: 'http://me:sk-secret@localhost'}]", "holds a secret"),
    ],
    ids=lambda text: text[-25:],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "run.yaml").write_text(text)
    with pytest.raises(Malformed) as refusal:
        read_settings(tmp_path / "run.yaml")
    assert cause in refusal.value.message and "sk-secret" not in refusal.value.message


def test_a_pool_spreads_the_lengths_of_the_answers():
    wanted = {"suites": ["olympiad"], "patterns": ["bmo-shortlist-2019-c1"]}
    original, *others = (answer_length(case.problem) for case in choose(**wanted, variations=20))
    first, *picked = (answer_length(case.problem) for case in choose(**wanted, pool=20))
    assert (first, len(picked)) == (original, 3)
    assert (min(picked), max(picked)) == (min(others), max(others))
