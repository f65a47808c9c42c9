"""Offers the tools by the Model Context Protocol, each call in a worker under hard caps."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import partial
from threading import Event
from typing import Annotated, Any

from anyio import to_thread
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import SkipValidation, WithJsonSchema

from certlang import __version__
from certlang.isolation import isolated
from certlang.models.agents.tools import NAMES, Tools, reported
from certlang.models.grading import feedback
from certlang.problems.verdict import Verdict
from certlang.prove import STOPS, as_stop
from certlang.runtime.errors import Stop

_INSTRUCTIONS = (
    "certlang checks mathematical constructions exactly. Get a problem's `statement` and `card`, "
    "try ideas with `evaluate`, and `check` the answer."
)
# For any type but `str`, the SDK parses a string that holds JSON, which rounds its decimals.
_SHAPES = [{"type": "string"}, {"type": "array", "items": {}}, {"type": "object"}]
_Answer = Annotated[str, SkipValidation, WithJsonSchema({"anyOf": _SHAPES})]


def make_server(tools: Tools) -> MCPServer[Any]:
    server: MCPServer[Any] = MCPServer(
        "certlang", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    harmless = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)
    for name in NAMES:
        about = inspect.getdoc(getattr(tools, name))
        server.add_tool(_served(tools, name), name, description=about, annotations=harmless)
    return server


def _served(tools: Tools, name: str) -> Callable[..., Any]:
    method = getattr(tools, name)

    async def call(**arguments: Any) -> Any:
        abandoned = Event()
        limits = tools.terms.seconds, tools.memory, None, abandoned
        try:
            work = partial(method, **arguments)
            return await to_thread.run_sync(isolated, work, *limits, abandon_on_cancel=True)
        except STOPS as error:
            stop: Stop = as_stop(error)
            if method == tools.check:  # for which being stopped is a verdict like any other
                return reported(Verdict.from_stop(stop))
            raise ToolError(feedback(Verdict.from_stop(stop))) from None
        finally:
            abandoned.set()

    call.__name__ = name
    signature = inspect.signature(method, eval_str=True)
    parameters = [
        each.replace(annotation=_Answer) if each.name == "answer" else each
        for each in signature.parameters.values()
    ]
    call.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return call
