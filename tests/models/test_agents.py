"""`certlang mcp`, through the client of the official SDK."""

import asyncio
import os
import sys

import pytest

from certlang.models.agents.tools import NAMES, Tools
from certlang.models.terms import Terms
from certlang.runtime.errors import Malformed

mcp = pytest.importorskip("mcp")


def test_an_agent_solves_a_problem(tmp_path):
    secret = tmp_path / "secret.cert"
    secret.write_text("answer {1, 2}")
    arguments = ["-m", "certlang", "mcp", "--budget", "1", "--memory", "64M"]
    server = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))

    async def talk():
        async with mcp.Client(server) as client:

            async def ask(tool, **given):
                result = await client.call_tool(tool, given)
                text = result.content[0].text
                return f"error: {text}" if result.is_error else result.structured_content

            assert [tool.name for tool in (await client.list_tools()).tools] == list(NAMES)
            listed = await ask("list_problems", pattern="^sidon$")
            assert [(each["id"], each["params"]) for each in listed["families"]] == [
                ("sidon", ["n"])
            ]
            assert "F_3^4" in (await ask("statement", problem="capset(d=4)"))["statement"]
            assert "no family called" in await ask("statement", problem="nothing(n=1)")
            card = (await ask("card", problem="capset(d=4)"))["result"]
            assert "paraboloid" in card and "It has 1 second:" in card
            assert "orbit(" in (await ask("explain", name="orbit"))["result"]
            value = await ask("evaluate", expression="2^d", problem="capset(d=4)")
            assert value == {"result": "16"}
            assert "undecided[steps]" in await ask("evaluate", expression="9^9^9")

            def check(answer, problem="sidon(n=7)"):
                return ask("check", problem=problem, answer=answer)

            swells = "S = 1 << 10^7\nR = S..2*S\nanswer [R[i] for i in 1..10^4]"
            assert (await check(swells))["status"] == "undecided"
            assert (await check("answer {1, 2, 5, 7}"))["objective"] == "4"
            assert (await check("[1, 2, 3]"))["witness"]
            assert (await check("answer greedy(1..n)"))["code"] == "not-offered"
            for oracle in (
                {"expression": "greedy(1..n)", "problem": "sidon(n=30)"},
                {"expression": "problem sidon(n=30)\nanswer greedy(1..n)"},
            ):
                assert "not-offered" in await ask("evaluate", **oracle)
            assert (await check([1, 2, 5, 7]))["objective"] == "4"
            assert "`answer`" in (await check("{0,1}^2", "capset(d=2)"))["hint"]
            one = "circles_square(n=1)"
            assert (await check([[0.5, 0.5, 0.5]], one))["code"] == "rounded"
            assert (await check("[[0.5, 0.5, 0.50000000000000000001]]", one))["status"] == "invalid"
            circles = {"problem": "circles_square(n=1)", "answer": "[[0.5, 0.5, 0.5000000000001]]"}
            assert (await ask("check", **circles))["status"] == "invalid"
            mended = await ask("repair", **circles)
            assert (await check(mended["answer"], circles["problem"]))["status"] == "valid"
            assert (await check(str(secret)))["status"] == "malformed"

    asyncio.run(asyncio.wait_for(talk(), 200))


@pytest.mark.parametrize("problem", ["", "sidon(n=7)"])
def test_evaluate_keeps_to_the_terms(problem):
    assert Tools(Terms(), 1 << 30).evaluate("is_square(9)", problem) == "True"
    with pytest.raises(Malformed, match="not offered"):
        Tools(Terms(prelude=False), 1 << 30).evaluate("is_square(9)", problem)
