import io
import re
from pathlib import Path
from random import Random

import pytest
from editor.programs import data, program, spaced
from hypothesis import given, settings
from hypothesis import strategies as st

import certlang
from certlang.editor import formatting
from certlang.editor.formatting import formatted
from certlang.runtime.errors import Malformed
from certlang.syntax.parse import parse_certificate, parse_family
from certlang.syntax.tokens import comments

ROOT = Path(__file__).parents[2]
LAYOUTS = re.findall(
    r"^=== (.*?)\n(.*?)^--- becomes\n(.*?)(?=^===|\Z)",
    Path(__file__).with_name("layouts.txt").read_text("utf-8"),
    re.M | re.S,
)
EXAMPLES = sorted(ROOT.glob("examples/**/*.cert"))
SEEDS = st.integers(0, 2**32).map(Random)
ONE_LINE = [" ", "  ", "\t"]
UNTIDY, TIDY = "problem capset(d=1);answer{0,1}", "problem capset(d=1)\nanswer {0, 1}\n"


def tree_of(text, name="a.cert"):
    parse = parse_family if name.endswith(".family") else parse_certificate
    return repr(parse(text, shortcuts=False))


def assert_faithful(text, name="a.cert"):
    result = formatted(text, name)
    assert tree_of(result, name) == tree_of(text, name)
    kept, written = ([t[a:b].rstrip() for _, a, b in comments(t)] for t in (result, text))
    assert kept == written
    assert formatted(result, name) == result
    return result


@pytest.mark.parametrize(("title", "before", "after"), LAYOUTS, ids=[case[0] for case in LAYOUTS])
def test_layouts(title, before, after):
    assert formatted(before) == after
    assert formatted("\ufeff" + before.replace("\n", "\r\n")) == after
    assert formatted(after) == after


@settings(max_examples=3 * settings().max_examples)
@given(SEEDS, st.sampled_from(["a.cert", "a.family"]), st.sampled_from([0, 0.02, 0.3]))
def test_any_program_keeps_its_tree_and_its_comments(random, name, share):
    assert_faithful(spaced(random, program(random, name == "a.family"), share), name)


@given(SEEDS)
def test_the_layout_does_not_depend_on_the_spacing(random):
    words = program(random, is_family=False)
    assert formatted(spaced(random, words, blanks=ONE_LINE)) == formatted("\n".join(words))


@given(SEEDS, st.integers(1, 3), st.sampled_from([0, 0.02, 0.3]))
def test_long_literals_are_laid_out_like_short_ones(random, depth, share):
    text = "x = " + spaced(random, data(random, depth), share, blanks=["", "", " ", "\n"])
    result = assert_faithful(text)
    assert all(len(line.partition("  #")[0]) <= 100 for line in result.splitlines())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            formatting, "parse_certificate", lambda t: parse_certificate(t, shortcuts=False)
        )
        assert formatted(text) == result


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_is_laid_out_and_keeps_its_verdict(path):
    """The verdict is that of the tree, and other tests check it for the text as it stands."""
    text = path.read_text("utf-8")
    assert formatted(text) == text
    assert_faithful(re.sub(r"(?m)^(answer|expect|problem) ", r";\1\n", text))


@pytest.mark.slow
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_untidy_example_has_the_same_verdict_when_laid_out(path):
    untidy = re.sub(r"(?m)^(answer|expect|problem) ", r";\1\n", path.read_text("utf-8"))
    before, after = certlang.check(untidy), certlang.check(formatted(untidy))
    assert before.valid
    assert (before.status, before.objective) == (after.status, after.objective)


def test_the_shipped_families_and_the_prelude_keep_their_trees():
    for path in [*ROOT.glob("families/*/*.family"), *ROOT.glob("grammar/prelude/*.cert")]:
        assert_faithful(path.read_text("utf-8"), path.name)


def test_a_long_table_is_filled():
    rows = [(i % 7, -i, i * i) for i in range(20_000)]
    result = formatted(f"answer {rows}".replace(", ", ",\n"))
    assert "".join(result.split()) == f"answer{rows}".replace(" ", "").replace(")]", "),]")
    assert all(75 < len(line) <= 100 for line in result.splitlines()[1:-2])


def test_a_long_sum_needs_no_depth():
    assert len(formatted("x = " + "+".join(["y"] * 5000)).splitlines()) > 100


@pytest.mark.parametrize(
    "wrong",
    [
        "x = (a + b) * c # note\n",
        "x = a + b * c\n",
        "x = a + b *\n# note",
        "x = [a] + b * c # note",
    ],
)
def test_a_layout_that_changes_the_meaning_is_refused(wrong, monkeypatch, tmp_path, cli):
    path = tmp_path / "a.cert"
    path.write_text("x=a+b*c # note")
    monkeypatch.setattr(formatting, "printed", lambda lines: wrong)
    assert cli("fmt", path)[0] == 70
    assert path.read_text() == "x=a+b*c # note"


@pytest.mark.parametrize("count", [3, 100, 3000])
def test_a_changed_literal_is_noticed(count):
    text = f"x = {[(i, 1) for i in range(count)]}"
    for other in (text.replace("(2,", "(3,"), text.replace("(", "[").replace(")", "]")):
        assert not formatting.same_trees(parse_certificate(text), parse_certificate(other))


def test_a_syntax_error_is_raised():
    with pytest.raises(Malformed):
        formatted("answer (")


def test_the_command(tmp_path, cli):
    (tmp_path / "deep").mkdir()
    untidy, tidy, other = tmp_path / "deep/a.cert", tmp_path / "b.cert", tmp_path / "notes.txt"
    for path, text in ((untidy, UNTIDY), (tidy, TIDY), (other, UNTIDY)):
        path.write_text(text)
    stamp = tidy.stat().st_mtime_ns
    assert cli("fmt", "--check", tmp_path) == (1, f"would reformat {untidy}\n", "")
    assert cli("fmt", "--stdout", untidy) == (0, TIDY, "")
    assert untidy.read_text() == UNTIDY
    assert cli("fmt", tmp_path) == (0, f"reformatted {untidy}\n", "")
    assert (untidy.read_text(), other.read_text(), tidy.stat().st_mtime_ns) == (TIDY, UNTIDY, stamp)
    assert cli("fmt", "--check", tmp_path) == (0, "", "")


def test_a_file_from_windows_keeps_its_line_ends(tmp_path, cli):
    path = tmp_path / "a.cert"
    path.write_bytes(b'\xef\xbb\xbf# note\r\nx="""a\r\nb"""\r\n')
    assert cli("fmt", path)[0] == cli("fmt", "--check", path)[0] == 0
    assert path.read_bytes() == b'# note\r\nx = """a\r\nb"""\r\n'


def test_standard_input(monkeypatch, cli):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"family  f  given x:int")))
    assert cli("fmt", "-") == (0, "family f\ngiven x: int\n", "")


@pytest.mark.parametrize(
    ("content", "status", "said"),
    [
        (b"answer {0012}", 2, "a.cert:1:9"),
        (b"answer '\xff'", 2, "not UTF-8"),
        (b"x = " + b"f(" * 900 + b")" * 900, 3, "nested too deeply"),
    ],
    ids=["syntax", "encoding", "depth"],
)
def test_a_bad_file_is_left_alone_and_the_next_is_done(content, status, said, tmp_path, cli):
    (tmp_path / "a.cert").write_bytes(content)
    (tmp_path / "b.cert").write_text(UNTIDY)
    found, _, errors = cli("fmt", tmp_path)
    assert found == status and said in errors
    assert (tmp_path / "a.cert").read_bytes() == content
    assert (tmp_path / "b.cert").read_text() == TIDY
