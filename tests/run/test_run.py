"""`run`, `grade` and `report` from end to end, against a server on this machine."""

import gzip
import itertools
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from inspect_ai.log import read_eval_log
from model_server import Failure, tool_call
from running import KEY, RIGHT, UNREADABLE, WRONG, configure, graded, outcomes


def prompt_of(request):
    return request["messages"][0]["content"]


def all_that_is_stored():
    for path in filter(Path.is_file, Path().rglob("*")):
        if path.suffix == ".eval":
            yield read_eval_log(path).model_dump_json()
        elif path.suffix == ".gz":
            yield gzip.decompress(path.read_bytes()).decode()
        else:
            yield path.read_text(errors="replace")


def test_a_killed_run_resumes_and_loses_no_reply(server, cli, quick_retries):
    """The server fails now and then. The kill comes in the middle of a conversation."""
    sizes, ticks, answered = range(7, 13), itertools.count(), []

    def script(request):
        if next(ticks) % 3 == 1:
            return Failure(500 if len(answered) % 2 else 429)
        size, turn = (
            int(re.search(r"\b(7|8|9|1\d)\b", prompt_of(request))[0]),
            len(request["messages"]),
        )
        if len(answered) == 5 and not server.closing.is_set():
            return server.hang()
        answered.append((size, turn))
        return UNREADABLE if turn == 1 else WRONG if size == 12 else RIGHT

    def replies_stored():
        return sum(path.read_text().count('"assistant"') for path in Path().glob("out/*/*/[!.]*"))

    server.script = script
    problems, prices = [f"sidon(n={n})" for n in sizes], {"tiny": {"input": 1000, "output": 10000}}
    configure(problems=problems, feedback={"rounds": 2}, concurrency=1, prices=prices)
    with subprocess.Popen([sys.executable, "-m", "certlang", "run", "run.yaml"]) as process:
        while process.poll() is None and not server.is_hanging:
            time.sleep(0.05)
        process.kill()
    assert len(answered) == replies_stored() == 5
    server.closing.set()

    status, table, _ = cli("run", "run.yaml")
    assert status == 0 and "openai:tiny" in table
    assert sorted(answered) == [(size, turn) for size in sizes for turn in (1, 3)]

    asked = len(server.requests)
    assert cli("run", "run.yaml")[0] == 0 and len(server.requests) == asked
    status, rows, summary = cli("grade", "out")
    assert summary == "6 replies: 5 valid, 1 invalid\n"
    for row in map(json.loads, rows.splitlines()):
        used = [row["result"][key] for key in ("input_tokens", "output_tokens", "cost")]
        assert used == [200, 20, pytest.approx(0.4)]
    assert outcomes(without_feedback=True) == ["unreadable"] * 6

    Path("results.jsonl").write_text(rows)
    (entry,) = json.loads(cli("report", "results.jsonl", "--json", "-o", "page.html")[1])["entries"]
    figures = [entry[key] for key in ("average_accuracy", "output_tokens", "cost")]
    assert figures == pytest.approx([5 / 6, 120, 2.4])
    assert ">83.3</td>" in Path("page.html").read_text("utf-8")


def test_a_failed_or_empty_reply_is_asked_for_again(server, run, quick_retries):
    server.say(Failure(500))
    status, errors = run(retries=1, feedback={"rounds": 2})
    assert status == 1 and "1 attempt did not finish" in errors and "try again" in errors
    assert outcomes() == ["no-reply"]
    server.requests.clear()
    server.say("")
    assert run(feedback={"rounds": 2})[0] == 1 and outcomes() == ["no-reply"]
    assert len(server.requests) == 1  # it earns no feedback
    server.say(*[Failure(429)] * 12, RIGHT)  # rate limits use up no retry
    assert run(retries=0, feedback={"rounds": 2})[0] == 0 and outcomes() == ["correct"]
    assert "error" not in graded()[0]


def test_a_hanging_request_ends_at_its_timeout(server, run):
    server.script = server.hang
    assert run(request_timeout=1, retries=0)[0] == 1 and outcomes() == ["no-reply"]


def test_odd_replies_are_verdicts(server, run):
    replies = {
        "cut": {"content": r"\boxed{1, 2, ", "finish_reason": "length"},
        "spent": {"content": None, "reasoning_content": "Hmm, so", "finish_reason": "length"},
        "huge": "and so " * 200_000 + RIGHT,
        "endless": r"\boxed{9^{9^{9}}}",
        "broken": "\ud83d \0" + RIGHT,
    }
    server.script = lambda request: replies[request["model"]]
    assert run(models=[f"openai:{name}" for name in replies])[0] == 0
    rows = {row["model"].removeprefix("openai:"): row for row in graded()}
    assert {name: row["result"]["outcome"] for name, row in rows.items()} == {
        "cut": "unreadable",
        "spent": "no-answer",
        "huge": "correct",
        "endless": "undecided",
        "broken": "correct",
    }
    assert "Hmm, so" in json.dumps(rows["spent"]["messages"])


def test_the_request_is_as_the_settings_say(server, run):
    server.say(RIGHT)
    sampling = {"temperature": 0.3, "top_p": 0.9, "max_tokens": 50}
    models = ["openai:tiny", "openai:other", "deepseek:tiny"]
    settings = {"system": "Be brief.", "lead_in": "Format:", "with_solution": True, "samples": 2}
    options = "--provider", "openai", "--model", "tiny"
    assert run(*options, models=models, sampling=sampling, **settings)[0] == 0
    for request in server.requests:
        system, user = (message["content"] for message in request["messages"])
        assert request.items() >= {**sampling, "model": "tiny", "key": KEY}.items()
        assert system == "Be brief." and re.search(
            r"(?s)\n\nFormat:\n\n.*right answer.*\\boxed\{\(\d", user
        )
    assert [row["sample"] for row in graded()] == [0, 1]
    status, errors = run(sampling={"temperature": 1}, **settings)
    assert status == 2 and "another `sampling`" in errors


def test_each_provider_has_its_key_and_its_effort(server, run, monkeypatch):
    providers = ["together", "deepseek", "openrouter", "hyperbolic", "sambanova"]
    monkeypatch.setattr(os, "environ", os.environ.copy())
    for provider in providers:
        os.environ[f"{provider.removesuffix('nova').upper()}_API_KEY"] = f"key-of-{provider}"
    server.say(RIGHT)
    models = [{"name": f"{each}:{each}--high", "base_url": server.url} for each in providers]
    assert run(models=models) == (0, "") and outcomes() == ["correct"] * 5
    sent = {request["model"]: request for request in server.requests}
    assert [sent[each]["key"] for each in providers] == [f"key-of-{each}" for each in providers]
    assert sent["hyperbolic"]["reasoning_effort"] == "high"


def test_feedback_on_a_wrong_answer_has_a_switch_of_its_own(server, run):
    server.say(WRONG, WRONG, RIGHT)
    assert run(feedback={"rounds": 2}, output="first")[0] == 0 and outcomes("first") == ["violated"]
    run(feedback={"rounds": 2, "on_wrong": True, "template": "No! {reason}"})
    assert outcomes() == ["correct"] and len(server.requests) == 3
    assert re.match(r"(?s)No! invalid.*\\boxed\{\}", server.requests[-1]["messages"][-1]["content"])


def test_the_checker_is_a_tool_that_runs_out(server, run):
    tries = [tool_call("check", answer=f"answer {{0, 1, {n}}}^10") for n in (2, 1, 1)]
    server.say(*tries, "```cert\nanswer {0, 1}^10\n```")
    assert run(problems="a3-capset-0", style="certificate", checks=2)[0] == 0
    told = [each["content"] for each in server.requests[-1]["messages"] if each["role"] == "tool"]
    assert "invalid" in told[0] and "1024\nThat was your last" in told[1] and "used up" in told[2]
    assert "2432" not in json.dumps(server.requests)
    assert graded()[0]["result"].items() >= {"track": "certificate", "ratio": 1024 / 2432}.items()


def test_a_model_that_calls_tools_for_ever_is_stopped(server, run):
    server.say(tool_call("nothing"))
    assert run(checks=1)[0] == 0 and outcomes() == ["no-answer"] and len(server.requests) == 4


@pytest.mark.parametrize("sandbox", ["docker", None])
def test_without_a_sandbox_no_code_runs(server, run, monkeypatch, tmp_path, sandbox):
    monkeypatch.setenv("PATH", str(tmp_path))  # no Docker
    server.say(tool_call("python", code="open('ran', 'w')"))
    status, errors = run(code={"runs": 1} | ({} if sandbox else {"sandbox": None}))
    assert status == 2 and re.search("Docker|sandbox", errors) and not server.requests


@pytest.mark.parametrize("via", ["tool", "fences"])
def test_code_keeps_its_definitions_and_may_print_the_answer(server, run, via):
    programs = [
        "import os\ndef f(): return '1, 2, 5, 7'\nprint('x' * 5000 + os.environ['OPENAI_API_KEY'])",
        "import time; time.sleep(60)",
        r"print('\\boxed{' + f() + '}')",
    ]
    ask = {
        "tool": lambda code: tool_call("python", code=code),
        "fences": "```python\n{}\n```".format,
    }
    server.say(*map(ask[via], programs), "See the output.")
    assert run(code={"runs": 3, "timeout": 1, "via": via, "sandbox": "local"})[0] == 0
    first, second, third = (each["content"] for each in server.requests[-1]["messages"][2::2])
    assert len(first) == 4000 and first.endswith("x[hidden]\n")
    assert "stopped after 1 s" in second and "your last use" in third
    assert (outcomes(), outcomes(until_timeout=True)) == (["correct"], ["no-answer"])
    assert graded()[0]["result"]["track"] == "tool-assisted"


def test_the_first_timeout_may_end_the_attempt(server, run):
    server.say(tool_call("python", code="import time; time.sleep(60)"), RIGHT)
    run(code={"runs": 3, "timeout": 1, "stop_at_timeout": True, "sandbox": "local"})
    assert outcomes() == ["no-answer"] and len(server.requests) == 1


def test_statements_are_reworded_with_their_numbers(server, run):
    assert "--reword writes them" in run(reworded="words.jsonl")[1]
    server.say("Pick from 1 to 8.", "Pick from 1 to 7.", RIGHT)
    assert run("--reword", reworded="words.jsonl")[0] == run(reworded="words.jsonl")[0] == 0
    assert prompt_of(server.requests[2]).startswith("Pick from 1 to 7.\n\nThe answer is")
    assert "other statements" in run()[1]


def test_a_run_keeps_its_own_family(server, run, cli, monkeypatch):
    monkeypatch.setattr("certlang.families.declared._added", {})
    Path("odd.family").write_text(
        'family odd(n)\nstatement "Give an odd number above {n}."\ngiven x: int\n'
        'require x % 2 == 1 and x > n, "it is odd and large"\n'
    )
    server.say(r"\boxed{5}")
    assert run(problems="odd(n=4)", families="odd.family")[0] == 0
    Path("odd.family").unlink()
    assert cli("grade", "out")[2] == "1 reply: 1 valid\n"


def test_keys_reach_no_log_and_no_report(server, cli, quick_retries):
    statuses = {"refused": 401, "bad": 400, "down": 500}

    def script(request):
        text, status = f"Your key is {request['key']}. {RIGHT}", statuses.get(request["model"])
        return Failure(status, text) if status else text

    server.script = script
    configure(models=[f"openai:{name}" for name in (*statuses, "echo")], retries=1)
    printed = [*cli("run", "run.yaml")[1:], *cli("grade", "out")[1:], *cli("grade", "out/logs")[1:]]
    assert cli("report", "out", "--html", "page.html")[0] == 0
    texts = [*printed, *all_that_is_stored()]
    assert sum("Your key is [hidden]" in text for text in texts) >= 10
    assert not any(KEY in text for text in texts)


def test_inspect_finds_the_tasks_and_its_log_is_graded(server):
    server.say(Failure(400, f"bad key {KEY}"), "answer {0, 1}^10", "answer set()")
    command = "eval certlang/exam -T pattern=a3-capset-0 --model openai-api/openai/tiny --epochs 3"
    options = "--max-samples 1 --display plain --log-dir logs"
    argv = [sys.executable, "-m", "inspect_ai._cli.main", *f"{command} {options}".split()]
    done = subprocess.run(argv, capture_output=True, text=True, check=True)
    log = read_eval_log(next(Path("logs").glob("*.eval")))
    values = [sample.scores["verdict"].value for sample in log.samples if sample.scores]
    assert sorted(value["ratio"] for value in values) == [0, 1024 / 2432]
    assert sorted(value["score"] for value in values) == [0, pytest.approx(0.2)]
    assert all(score.metrics["mean"].value > 0 for score in log.results.scores)
    assert sorted(outcomes("logs")) == ["correct", "correct", "no-reply"]
    assert not any(KEY in text for text in (done.stdout, done.stderr, *all_that_is_stored()))
