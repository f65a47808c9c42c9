"""`run` against stand-ins for four protocols: what is sent, and what is made of the response."""

import json
import shutil
from pathlib import Path

import pytest
from model_server import Failure, tool_call
from running import KEY, RIGHT, UNREADABLE, configure, graded, outcomes

import certlang
from certlang.models.run.config import read_settings
from certlang.models.run.models import open_model

pytest.importorskip("anthropic")
pytest.importorskip("google.genai")

CLAUDE, GEMINI = "anthropic:claude-sonnet-4-5", "google:gemini-2.5-flash"
TOO_LONG = "prompt is too long for the maximum number of tokens"


def native(server, name, **more):
    """OpenAI's own provider, which is chosen by the host's name anywhere in the address."""
    return {"name": f"openai:{name}", "base_url": f"{server.root}/api.openai.com/v1", **more}


@pytest.fixture
def four(server):
    return ["openai:tiny", native(server, "o3-mini"), CLAUDE, GEMINI]


def by_protocol(server):
    protocols = [request["protocol"] for request in server.requests]
    return [protocols.count(name) for name in sorted(set(protocols))]


def test_a_conversation_with_a_tool_in_each_protocol(server, run, four):
    def script(request):
        turn = sum(each["protocol"] == request["protocol"] for each in server.requests)
        replies = tool_call("check", answer=RIGHT), {"content": UNREADABLE}, {"content": RIGHT}
        return replies[turn - 1] | {"cached": 60}

    server.script = script
    price = {"input": 1000, "output": 10_000, "cached": 100}
    prices = {"": price, "gemini": price | {"cached": None}}
    assert run(models=four, checks=1, feedback={"rounds": 1}, prices=prices) == (0, "")
    assert by_protocol(server) == [3] * 4 and {each["key"] for each in server.requests} == {KEY}
    for row in graded():
        result, is_priced = row["result"], row["model"] != GEMINI
        assert (result["outcome"], result["had_feedback"]) == ("correct", True)
        assert [result[f"{kind}_tokens"] for kind in ("input", "cached", "output")] == [
            300,
            180,
            30,
        ]
        assert result["cost"] == pytest.approx(0.12 + 0.3 + 0.018 * is_priced)
        assert result.get("unpriced_tokens") == (None if is_priced else 180)


def test_an_error_is_never_stored_as_the_reply(server, run, four):
    server.say(Failure(400, TOO_LONG, "context_length_exceeded"))
    status, errors = run(models=four, feedback={"rounds": 2})
    assert status == 1 and TOO_LONG in errors and by_protocol(server) == [1] * 4
    for row in graded():
        assert row["result"]["outcome"] == "no-reply" and TOO_LONG in row["error"]
        assert [message["role"] for message in row["messages"]] == ["user"]
    server.say(RIGHT)
    assert run(models=four, feedback={"rounds": 2})[0] == 0 and outcomes() == ["correct"] * 4


@pytest.mark.slow
def test_a_reply_that_the_provider_broke_off_is_asked_for_again(server, run, four):
    server.say({"content": r"\boxed{1, 2", "finish_reason": "other"})
    assert run(models=four, feedback={"rounds": 2})[0] == 1 and by_protocol(server) == [1] * 4
    assert outcomes() == ["no-reply"] * 4
    assert {row["finish_reason"].lower() for row in graded()} == {"other", "incomplete"}
    server.say({"content": r"\boxed{1, 2", "finish_reason": "length"})
    assert run(models=four, feedback={"rounds": 2, "on_unreadable": True})[0] == 0
    assert [row["finish_reason"] for row in graded()] == ["length"] * 4


def test_a_missing_stop_reason_is_not_taken_for_stop(server, run):
    server.say({"content": RIGHT, "finish_reason": None})
    assert run()[0] == 0 and graded()[0]["finish_reason"] == "unknown"


def test_a_failure_after_feedback_is_not_the_models(server, run):
    server.say(UNREADABLE, Failure(400))
    assert run(feedback={"rounds": 1})[0] == 1
    assert (outcomes(), outcomes(without_feedback=True)) == (["no-reply"], ["unreadable"])


@pytest.mark.slow
def test_retries_are_as_many_as_the_setting(server, run, four, quick_retries):
    server.say(Failure(500))
    assert run(models=four, retries=2)[0] == 1 and by_protocol(server) == [3] * 4


def test_a_spent_quota_ends_and_a_rate_limit_is_told(server, run, quick_retries):
    server.say(Failure(429, "You exceeded your current quota", "insufficient_quota"))
    status, errors = run()
    assert status == 1 and "exceeded your current quota" in errors and len(server.requests) == 1
    server.say(*[Failure(429, "slow down")] * 3, RIGHT)
    status, errors = run()
    assert status == 0 and errors.count("waiting for the rate limit of openai:tiny") == 1


@pytest.mark.slow
def test_what_was_sent_is_stored(server, run):
    server.say(RIGHT)
    models = [
        "together:deepseek-ai/DeepSeek-R1",
        {"name": f"{CLAUDE}--high", "sampling": {"temperature": None}},
        f"{GEMINI}--low",
    ]
    assert run(models=models, sampling={"temperature": 0.5}) == (0, "")
    on_wire = {request["protocol"]: request for request in server.requests}
    claude, gemini, together = (row["messages"][-1]["metadata"]["sent"] for row in graded())
    assert together == {"model": "deepseek-ai/DeepSeek-R1", "temperature": 0.5}
    assert "max_tokens" not in on_wire["chat/completions"]
    assert claude.items() <= on_wire["messages"].items() and "temperature" not in claude
    assert claude["max_tokens"] > claude["thinking"]["budget_tokens"]
    assert gemini["generation_config"]["temperature"] == 0.5
    assert on_wire["generateContent"]["generationConfig"]["temperature"] == 0.5
    models[1]["sampling"]["max_tokens"] = 50_000
    assert (
        "another `sampling` for anthropic" in run(models=models, sampling={"temperature": 0.5})[1]
    )


@pytest.mark.parametrize(
    ("model", "sampling", "cause"),
    [
        ("o3-mini", {"temperature": 0.5}, "`temperature: 0.5` would not be sent"),
        ("o3-mini", {"seed": 1}, "`seed: 1` would not be sent"),
        (CLAUDE, {"temperature": 0}, "`temperature: 0.0` would not be sent"),
        (f"{CLAUDE}--high", {"max_tokens": 16_000}, "leave room for an answer"),
        ("google:gemini-2.0-flash--high", {}, "`reasoning_effort: high` would not be sent"),
        ("together:a--minimal", {}, "would be sent as `low`"),
        ("together:a", {"top_k": 5}, "`top_k: 5` would not be sent"),
        ("grok:a", {"attempt_timeout": 5000}, "`request_timeout` cannot be more"),
        ("openai:tiny", {"num_choices": 2}, "set `samples`"),
    ],
)
def test_a_setting_that_would_be_lost_is_refused_at_once(server, run, model, sampling, cause):
    entry = {"name": model} if ":" in model else native(server, model)
    status, errors = run(models=["openai:first", entry | {"sampling": sampling}])
    assert status == 2 and cause in errors
    assert not server.requests and not Path("out").exists()


def test_the_example_suits_its_own_models_and_claude(server):
    settings = read_settings(Path(__file__).parents[2] / "examples/run.yaml")
    for entry in settings.models:
        entry.base_url = native(server, "")["base_url"]
    claude = settings.models[1].model_copy(update={"name": f"{CLAUDE}--high", "base_url": None})
    limits = [open_model(entry, settings).config.max_tokens for entry in (*settings.models, claude)]
    assert limits == [16_000, 64_000, 64_000] and not server.requests


def test_no_library_ends_a_request_before_its_timeout(server, four):
    configure(models=[*four[:3], "together:a"], request_timeout=5000)
    settings = read_settings(Path("run.yaml"))
    assert all(open_model(each, settings).api.client.timeout > 5000 for each in settings.models)


@pytest.mark.slow
def test_googles_library_is_given_the_timeout(server, run, monkeypatch):
    headers = []
    monkeypatch.setattr(
        server.RequestHandlerClass, "log_message", lambda self, *_: headers.append(self.headers)
    )
    server.say(RIGHT)
    assert run(models=GEMINI, request_timeout=5000)[0] == 0
    assert int(headers[0]["X-Server-Timeout"]) > 5000


@pytest.mark.parametrize("after", ["", " I give up."])
def test_run_and_grade_agree_on_an_answer_in_the_reasoning(server, run, after):
    reply = f"<think>{RIGHT}</think>{after}"
    server.say(reply)
    assert run()[0] == 0 and len(server.requests) == 1
    assert graded()[0]["status"] == certlang.grade(reply, "sidon(n=7)", style="boxed").status


def test_a_run_of_format_1_resumes_with_nothing_to_ask(server, run):
    shutil.copytree(Path(__file__).parents[1] / "models/format-1/run", "out")
    before = graded()
    assert run(feedback={"rounds": 1}) == (0, "") and not server.requests
    assert graded() == before and outcomes() == ["correct"]


def test_a_log_of_another_task_keeps_its_usage_and_its_ending(server, cli):
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample

    answer = json.dumps({"answer": ["000000000", "000000001"]})
    replies = {
        "whole": answer,
        "cut": {"content": answer, "finish_reason": "length"},
        "refused": Failure(400, TOO_LONG, "context_length_exceeded"),
    }
    server.script = lambda request: replies[request["messages"][0]["content"]]
    samples = [Sample(name, metadata={"problem": "a3-capset-11"}) for name in replies]
    eval(Task(samples), "openai-api/openai/tiny", log_dir="logs", display="none", ctl_server=False)
    whole, cut, refused = (row["result"] for row in graded("logs", style="json"))
    assert (whole["outcome"], whole["output_tokens"], whole["track"]) == (
        "correct",
        10,
        "tool-free",
    )
    assert cut["outcome"] != "correct" and refused["outcome"] == "no-reply"
