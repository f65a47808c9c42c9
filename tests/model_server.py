"""A local server that says what a test tells it to, in the protocol that the path names.

It speaks OpenAI's chat and Responses protocols, Anthropic's (streamed or not) and Gemini's.
"""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

_MOST_REQUESTS = 200  # so that endless retries fail a test, and do not hang it


class Failure(NamedTuple):
    status: int
    message: str = "try again"
    code: str | None = None


def tool_call(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"id": "call", "type": "function", "function": function}
    return {"content": None, "tool_calls": [call], "finish_reason": "tool_calls"}


class ModelServer(ThreadingHTTPServer):
    """`script` takes a request, and gives text, a `Failure`, or the fields of a chat message.

    Those may include `finish_reason`, and `cached`, a number of the 100 input tokens.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.root}/v1"
        self.script = None
        self.requests = []
        self.is_hanging = False
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def say(self, *replies):
        """These replies in turn, and the last of them ever after."""
        first = len(self.requests)
        self.script = lambda _: replies[min(len(self.requests) - first, len(replies)) - 1]

    def hang(self, _request=None):
        self.is_hanging = True
        self.closing.wait()
        return Failure(400)

    def server_close(self):
        self.closing.set()
        self.shutdown()
        super().server_close()


def _calls(message):
    functions = (call["function"] for call in message.get("tool_calls", ()))
    return [(each["name"], json.loads(each["arguments"])) for each in functions]


def _chat(request, message, ending, cached):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": ending}
    usage["prompt_tokens_details"] = {"cached_tokens": cached}
    about = {"id": "reply", "object": "chat.completion", "created": 0, "model": request["model"]}
    return about | {"choices": [choice], "usage": usage}


def _responses(request, message, ending, cached):
    text = {"type": "output_text", "text": message["content"], "annotations": []}
    said = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
    output = [said | {"content": [text]}] * bool(message["content"]) + [
        {"type": "function_call", "call_id": "c", "name": name, "arguments": json.dumps(given)}
        for name, given in _calls(message)
    ]
    is_whole = ending in ("stop", "tool_calls")
    reason = {"length": "max_output_tokens"}.get(ending, ending)
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    usage["input_tokens_details"] = {"cached_tokens": cached}
    usage["output_tokens_details"] = {"reasoning_tokens": 0}
    return {
        **{"id": "reply", "object": "response", "created_at": 0, "model": request["model"]},
        **{"output": output, "usage": usage, "tools": [], "tool_choice": "auto"},
        "status": "completed" if is_whole else "incomplete",
        "incomplete_details": None if is_whole else {"reason": reason},
    }


def _anthropic(request, message, ending, cached):
    content = [{"type": "text", "text": message["content"]}] * bool(message["content"]) + [
        {"type": "tool_use", "id": "c", "name": name, "input": given}
        for name, given in _calls(message)
    ]
    names = {"stop": "end_turn", "length": "max_tokens", "tool_calls": "tool_use"}
    usage = {"input_tokens": 100 - cached, "cache_read_input_tokens": cached, "output_tokens": 10}
    about = {"id": "reply", "type": "message", "role": "assistant", "model": request["model"]}
    return about | {"content": content, "stop_reason": names.get(ending, ending), "usage": usage}


def _anthropic_events(body):
    yield {"type": "message_start", "message": body | {"content": [], "stop_reason": None}}
    for index, block in enumerate(body["content"]):
        if block["type"] == "text":
            start, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            start = {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": block | start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": body["stop_reason"]}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 10}}
    yield {"type": "message_stop"}


def _gemini(request, message, ending, cached):
    parts = [{"text": message["content"]}] * bool(message["content"])
    parts += [{"functionCall": {"name": name, "args": given}} for name, given in _calls(message)]
    reason = {"length": "max_tokens", "tool_calls": "stop"}.get(ending, ending).upper()
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 4, "thoughtsTokenCount": 6}
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": reason}],
        "usageMetadata": usage | {"totalTokenCount": 110, "cachedContentTokenCount": cached},
    }


_PROTOCOLS = {
    "chat/completions": _chat,
    "responses": _responses,
    "messages": _anthropic,
    "generateContent": _gemini,
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        keys = map(self.headers.get, ("Authorization", "x-api-key", "x-goog-api-key"))
        request["key"] = next(filter(None, keys)).removeprefix("Bearer ")
        request["protocol"] = next(name for name in _PROTOCOLS if name in self.path)
        self.server.requests.append(request)
        is_runaway = len(self.server.requests) > _MOST_REQUESTS
        reply = Failure(400, "too many") if is_runaway else self.server.script(request)
        if isinstance(reply, Failure):
            error = {"message": reply.message, "type": reply.code, "code": reply.code}
            return self._send(reply.status, json.dumps({"type": "error", "error": error}))
        message = dict(reply) if isinstance(reply, dict) else {"content": reply}
        ending, cached = message.pop("finish_reason", "stop"), message.pop("cached", 0)
        body = _PROTOCOLS[request["protocol"]](request, message, ending, cached)
        if not request.get("stream"):
            return self._send(200, json.dumps(body))
        events = (f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in _anthropic_events(body))
        self._send(200, "".join(events), "text/event-stream")

    def _send(self, status, text, kind="application/json"):
        data = text.encode()
        with suppress(ConnectionError):  # the client was killed, or gave up
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(data)))
            self.send_header("retry-after-ms", "1")
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass
