import json

import pytest

from certlang.models.results import Options, result_of
from certlang.models.stored import Line


@pytest.fixture
def results(tmp_path):
    """Writes rows to a file, graded in this process."""

    def write(rows, name="run"):
        path = tmp_path / f"{name}.jsonl"
        path.parent.mkdir(exist_ok=True)
        graded = (result_of(Line(name, json.dumps(row).encode()), Options()) for row in rows)
        path.write_text("".join(json.dumps(row) + "\n" for row in graded))
        return path

    return write


@pytest.fixture
def entries(cli):
    """The entries of the report on these files."""

    def report(*argv):
        status, out, err = cli("report", "--json", *argv)
        assert status == 0, err
        return json.loads(out)["entries"]

    return report
