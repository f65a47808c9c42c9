"""What the tests of `run` share: its settings, and the results in its folder."""

from pathlib import Path

import yaml

from certlang.models.results import Options, result_of
from certlang.models.stored import read_lines

KEY = "sk-test-4f9c1d7e2b8a6035"
RIGHT, WRONG, UNREADABLE = r"\boxed{1, 2, 5, 7}", r"\boxed{1, 2, 3}", r"\boxed{1, 2, \ldots}"


def configure(**settings):
    defaults = {
        "models": "openai:tiny",
        "problems": "sidon(n=7)",
        "style": "boxed",
        "output": "out",
    }
    Path("run.yaml").write_text(yaml.safe_dump(defaults | settings))


def graded(path="out", **options):
    return [result_of(line, Options(**options)) for line in read_lines(Path(path))]


def outcomes(path="out", **options):
    return [row["result"]["outcome"] for row in graded(path, **options)]
