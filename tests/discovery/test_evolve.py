"""The evaluator, by the conventions of OpenEvolve and of ShinkaEvolve."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import certlang

EXAMPLE = Path(__file__).parents[2] / "examples/evolve"
BETTER = """def run_packing():
    centers = [((i % 5 + 0.5) / 5, (i // 5 + 0.5) / 5) for i in range(25)] + [(0.2, 0.2)]
    return centers, [0.1] * 25 + [0.04]
"""


def metrics(tmp_path, code, problem="circles_square(n=1)", **options):
    (tmp_path / "program.py").write_text(code)
    return certlang.evaluator(problem, **options)(tmp_path / "program.py")


@pytest.mark.parametrize(
    "result",
    [
        "[[0.5, 0.5, 0.5]]",
        "[(0.5, 0.5)], [0.5], 99.0",
        "[[0.5, 0.5, 0.5]], 99.0",
        "{'centers': [(0.5, 0.5)], 'radii': [0.5]}",
        "[[__import__('fractions').Fraction(1, 2)] * 3]",
        "__import__('numpy').full((1, 3), 0.5)",
        "'answer [(1/2, 1/2, 1/2)]'",
    ],
)
def test_the_usual_results_are_read_and_their_claims_ignored(tmp_path, result):
    found = metrics(tmp_path, f"def run(): return {result}")
    assert (found["combined_score"], found["objective"], found["validity"]) == (1, 0.5, 1)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def run(): return [[0.5, 0.5, 0.500001]]", "a miss by"),
        ("def run(): return [[0.5, 0.5, float('nan')]]", "NaN"),
        ("def run(): return 1 / 0", "ZeroDivisionError"),
        ("def run(): return print", "no number"),
        ("def run(): raise SystemExit", "no answer"),
        ("def other(): pass", "'run'"),
        ("def run(", "SyntaxError"),
    ],
)
def test_a_failure_scores_nothing_and_says_why(tmp_path, code, words):
    found = metrics(tmp_path, code)
    assert found["combined_score"] == found["validity"] == 0 and words in found["feedback"]


def test_a_program_is_stopped_at_its_timeout(tmp_path):
    found = metrics(tmp_path, "import time; time.sleep(99)", timeout=0.2)
    assert found["combined_score"] == 0 and "timeout" in found["feedback"]


def test_a_tolerance_earns_nothing(tmp_path):
    code = "def run(): return [[0.5, 0.5, 0.5 + 1e-10]]"
    assert 0.4999999 < metrics(tmp_path, code)["objective"] <= 0.5
    assert metrics(tmp_path, code, within=0)["violations"] == 1


def test_a_smaller_objective_scores_more_where_it_is_minimised(tmp_path):
    flat, sloped = (metrics(tmp_path, f"def run(): return {f}", "autocorr1") for f in ([1], [3, 2]))
    assert flat["objective"] > sloped["objective"]
    assert 0 < flat["combined_score"] < sloped["combined_score"] < 1


def test_the_files_of_shinka_evolve(tmp_path):
    options = ["--program_path", EXAMPLE / "initial.py", "--results_dir", tmp_path / "results"]
    subprocess.run([sys.executable, EXAMPLE / "evaluate.py", *options], check=True)
    assert json.loads((tmp_path / "results/correct.json").read_text()) == {
        "correct": True,
        "error": None,
    }
    found = json.loads((tmp_path / "results/metrics.json").read_text())
    assert found["public"]["objective"] == pytest.approx(26 / 12)
    assert 0.8 < found["combined_score"] < 0.9 and "valid" in found["text_feedback"]


class StandIn(BaseHTTPRequestHandler):
    """A model that always offers the same better packing."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        message = {"role": "assistant", "content": f"```python\n{BETTER}```"}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        body = json.dumps({"id": "1", "model": "stand-in", "choices": [choice]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.mark.slow
def test_openevolve_improves_the_example(tmp_path):
    pytest.importorskip("openevolve")
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [sys.executable, "-c", "from openevolve.cli import main; main()"]
        command += [EXAMPLE / "initial.py", EXAMPLE / "evaluate.py"]
        command += ["--config", EXAMPLE / "openevolve.yaml", "--output", tmp_path]
        command += ["--iterations", "2", "--primary-model", "stand-in"]
        command += ["--api-base", f"http://127.0.0.1:{server.server_port}/v1"]
        settings = {"OPENAI_API_KEY": "unused", "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        try:
            subprocess.run(command, env=os.environ | settings, check=True, timeout=300)
        finally:
            server.shutdown()
    best = json.loads((tmp_path / "best/best_program_info.json").read_text())["metrics"]
    assert best["validity"] == 1 and best["objective"] == pytest.approx(2.54)


@pytest.mark.parametrize("code", ["def run():\n    return 1 / 0\n", "def run(:\n"])
def test_a_failure_shows_only_the_program(tmp_path, code):
    feedback = metrics(tmp_path, code)["feedback"]
    assert "Error" in feedback and ", line " in feedback
    assert "runner.py" not in feedback and str(tmp_path) not in feedback
