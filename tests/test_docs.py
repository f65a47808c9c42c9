"""Every code block of the README and the docs runs, in order, in a scratch folder for each page.

    ```cert          a certificate with a `#=>` mark, or a value after `#=>` on each line
    ```LANG NAME     also saved as the file NAME, for later blocks; a certificate needs no mark
    ```python        run; a block with `>>>` is a doctest
    ```console       `$ certlang ...` or `$ cat ...`, then the output; `...` is a wildcard
    ```sh            installs, or calls a model: only the options of `certlang` are checked

Data must parse, and a block of `text` or of an editor's settings may hold no example.
"""

import argparse
import doctest
import json
import re
import runpy
import shlex
import shutil
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
import yaml
from marks import MARK, assert_marked_verdict

from certlang.cli.main import main
from certlang.exam.verify import VARIANTS
from certlang.families import declared
from certlang.families.declared.reading import Definition
from certlang.interpreter.program import evaluate_text
from certlang.syntax.parse import parse_certificate

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^(`{3,})(\w*) *(\S*)\n(.*?)^\1$", re.M | re.S)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
READERS = {
    "cert": parse_certificate,
    "family": lambda code: Definition(code, "docs.family").check_names(),
    "json": json.loads,
    "jsonl": lambda code: list(map(json.loads, code.splitlines())),
    "toml": tomllib.loads,
    "yaml": yaml.safe_load,
}
PROSE = {"text", "csv", "latex", "lua", "vim"}


def name_of(page):
    return str(page.relative_to(ROOT))


def prose_of(page):
    return BLOCK.sub("", page.read_text("utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_code_blocks_run(page, tmp_path, monkeypatch, capsys):
    assert not re.search(r"^\s*(```|~~~)", prose_of(page), re.M), "a block is not recognised"
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(declared, "_added", {})
    names = {}
    for _, language, filename, code in BLOCK.findall(page.read_text("utf-8")):
        if filename:
            Path(filename).parent.mkdir(parents=True, exist_ok=True)
            Path(filename).write_text(code, "utf-8")
        if language == "python":
            run_python(code, names)
        elif language == "console":
            run_console(code, capsys)
        elif language == "sh":
            read_shell(code)
        elif "#=>" in code or (language == "cert" and not filename):
            run_certificate(code)
        elif language in READERS:
            READERS[language](code)
        else:
            is_example = re.search(r"^(\$ |>>> |problem \w+\()", code, re.M) and not filename
            assert language in PROSE and not is_example, f"this block is not run:\n{code}"


def read_shell(code):
    for line in code.replace("\\\n", " ").splitlines():
        for command in line.split("&&"):
            words = shlex.split(command, comments=True)
            if words and Path(words[0]).name == "certlang":
                parser = argparse.ArgumentParser()
                import_module(f"certlang.cli.{words[1]}").add_arguments(parser)
                parser.parse_intermixed_args(words[2 : words.index(">") if ">" in words else None])


def run_certificate(code):
    if MARK.search(code):
        return assert_marked_verdict(code)
    examples = [line.split("#=>") for line in code.splitlines() if "#=>" in line]
    assert examples, f"this block does not say what it gives:\n{code}"
    setup = "".join(line + "\n" for line in code.splitlines() if "#=>" not in line)
    for expression, value in examples:
        assert evaluate_text(f"{setup}answer ({expression}) == ({value})") is True, expression


def run_python(code, names):
    if ">>>" not in code:
        return exec(code, names)
    test = doctest.DocTestParser().get_doctest(code, names, "docs", None, 0)
    report = []
    runner = doctest.DocTestRunner(optionflags=FLAGS)
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    names.update(test.globs)


def run_console(code, capsys):
    for command, wanted in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.M):
        program, *argv = shlex.split(command, comments=True)
        capsys.readouterr()
        if program == "cat":
            printed = Path(*argv).read_text("utf-8")
        else:
            assert program == "certlang"
            argv, target = (argv[:-2], argv[-1]) if ">" in argv else (argv, None)
            status = main(argv)
            out, err = capsys.readouterr()
            if target:
                Path(target).write_text(out, "utf-8")
            printed = ("" if target else out) + re.sub("certlang: compiling.*\n", "", err)
            assert status == 0 or (wanted.strip() and status < 70), printed
        if wanted.strip():
            assert doctest.OutputChecker().check_output(wanted, printed, FLAGS), (
                f"{command}\n{printed}"
            )


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", prose_of(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose_of(target), re.M)
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs, f"{path}#{anchor}"


def test_each_variant_has_an_example_with_its_picture():
    examples = runpy.run_path(ROOT / "scripts/pictures.py")["EXAMPLES"]
    assert examples.keys() == {image.stem for image in ROOT.glob("docs/images/*.svg")}
    for variant in VARIANTS:
        assert f"problem {variant}(" in examples[variant]
