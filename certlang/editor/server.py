"""The language server: places and messages in the protocol's terms, and nothing more."""

from __future__ import annotations

import asyncio
import os
import re
import sys
from bisect import bisect_right
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import accumulate
from threading import Event

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.workspace import PositionCodec

from certlang import __version__
from certlang.editor import names
from certlang.editor.findings import findings
from certlang.editor.formatting import formatted
from certlang.isolation import isolated
from certlang.runtime.errors import Stop
from certlang.runtime.pool import Abandoned

_PAUSE_SECONDS = 0.15  # a check starts once the typing has paused for this long
_GRACE_SECONDS = 0.5
_KINDS = {
    "keyword": lsp.CompletionItemKind.Keyword,
    "function": lsp.CompletionItemKind.Function,
    "name": lsp.CompletionItemKind.Variable,
    "family": lsp.CompletionItemKind.Class,
    "parameter": lsp.CompletionItemKind.Field,
}


class _Text:
    """Turns offsets into the client's lines and columns, and back."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self.text, self._codec = text, codec
        # Unlike str.splitlines, the protocol breaks lines at these three only.
        self._lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)
        self._starts = [0, *accumulate(map(len, self._lines[:-1]))]

    def offset(self, position: lsp.Position) -> int:
        found = self._codec.position_from_client_units(self._lines, position)
        return min(self._starts[found.line] + found.character, len(self.text))

    def position(self, offset: int) -> lsp.Position:
        line = bisect_right(self._starts, offset) - 1
        return lsp.Position(
            line, self._codec.client_num_units(self.text[self._starts[line] : offset])
        )

    def range(self, start: int, stop: int) -> lsp.Range:
        return lsp.Range(self.position(start), self.position(stop))


class Server(LanguageServer):
    def __init__(self, seconds: float, memory: int) -> None:
        super().__init__("certlang", __version__, lsp.TextDocumentSyncKind.Full)
        self.allowance = seconds, memory
        self.checker = ThreadPoolExecutor(1)  # so that a check never holds up a request
        self.checks: dict[str, Event] = {}  # the latest for each text; setting one stops it
        self.under_way: set[Event] = set()

    def text(self, uri: str) -> _Text:
        return _Text(self.workspace.get_text_document(uri).source, self.workspace.position_codec)

    def drop_check(self, uri: str) -> None:
        """A check that is about to end is left to do so, since that keeps its worker warm."""
        if uri in self.checks:
            asyncio.get_running_loop().call_later(_GRACE_SECONDS, self.checks.pop(uri).set)


def serve(seconds: float, memory: int) -> None:
    """Speaks the protocol on standard input and output, until the client leaves."""
    server = Server(seconds, memory)
    server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(lsp.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(lsp.TEXT_DOCUMENT_COMPLETION)(_complete)
    server.feature(lsp.TEXT_DOCUMENT_FORMATTING)(_format)
    try:
        # pygls closes the stream when the client leaves, so it gets one of its own.
        server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    finally:
        for abandoned in list(server.under_way):
            abandoned.set()
        server.checker.shutdown(cancel_futures=True)


async def _opened(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    await _publish(ls, params.text_document.uri, 0)


async def _changed(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    await _publish(ls, params.text_document.uri, _PAUSE_SECONDS)


def _closed(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.drop_check(params.text_document.uri)
    ls.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(params.text_document.uri, []))


async def _publish(server: Server, uri: str, pause: float) -> None:
    server.drop_check(uri)
    abandoned = server.checks[uri] = Event()

    def heed() -> None:
        if server.checks.get(uri) is not abandoned or uri not in server.workspace.text_documents:
            raise Abandoned

    await asyncio.sleep(pause)
    with suppress(Abandoned):
        heed()
        text, version = server.text(uri), server.workspace.get_text_document(uri).version
        server.under_way.add(abandoned)
        work = server.checker.submit(findings, text.text, uri, *server.allowance, abandoned)
        work.add_done_callback(lambda _: server.under_way.discard(abandoned))
        found = await asyncio.wrap_future(work)
        heed()
        diagnostics = [
            lsp.Diagnostic(
                range=text.range(finding.span.start, finding.span.stop),
                message=finding.message,
                severity=lsp.DiagnosticSeverity[finding.severity.capitalize()],
                code=finding.code,
                source="certlang",
            )
            for finding in found
        ]
        report = lsp.PublishDiagnosticsParams(uri=uri, diagnostics=diagnostics, version=version)
        server.text_document_publish_diagnostics(report)


def _markdown(text: str) -> lsp.MarkupContent:
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, text)


def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    text = ls.text(params.text_document.uri)
    about = names.hover(text.text, text.offset(params.position), params.text_document.uri)
    return lsp.Hover(_markdown(about)) if about else None


def _complete(ls: Server, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    text = ls.text(params.text_document.uri)
    offers = names.completions(text.text, text.offset(params.position), params.text_document.uri)
    return [
        lsp.CompletionItem(
            offer.name,
            kind=_KINDS[offer.kind],
            detail=offer.signature or None,
            documentation=_markdown(offer.about) if offer.about else None,
        )
        for offer in offers
    ]


async def _format(ls: Server, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
    text = ls.text(params.text_document.uri)
    try:
        work = partial(formatted, text.text, params.text_document.uri, ls.allowance[1])
        result = await asyncio.to_thread(lambda: isolated(work, *ls.allowance))
    except Stop:  # the diagnostics say what is wrong
        return []
    if result == text.text.replace("\r\n", "\n"):  # line ends are the editor's business
        return []
    return [lsp.TextEdit(text.range(0, len(text.text)), result)]
