"""The language server, through pygls's client and a real process."""

import asyncio
import sys

import pytest
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

from certlang.interpreter.builtins.catalogue import describe

CAP = "problem capset(d=3)\nanswer {(x, y, x^2 + y^2) for x, y in GF(3)^2}\n"
FAMILY = 'family small(n)\ngiven x: int\nrequire x <= n, "x is small"\nmaximize x\n'
ERROR, WARNING, INFORMATION, _ = lsp.DiagnosticSeverity


class Editor:
    def __init__(self, *options):
        self.loop, self.client = asyncio.new_event_loop(), LanguageClient("test", "1")
        self.reports = asyncio.Queue()
        self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self.reports.put_nowait(params)
        )
        self.run(self.client.start_io, sys.executable, "-m", "certlang", "lsp", *options)
        self.run(self.client.initialize_async, lsp.InitializeParams(lsp.ClientCapabilities()))
        self.run(self.client.initialized, lsp.InitializedParams())
        self.count = self.version = 0

    def run(self, method, *arguments):
        async def call():
            result = method(*arguments)
            return result and await asyncio.wait_for(result, 60)

        return self.loop.run_until_complete(call())

    def open(self, text, suffix=".cert"):
        self.count += 1
        self.file = lsp.TextDocumentIdentifier(f"file:///unsaved/{self.count}{suffix}")
        item = lsp.TextDocumentItem(self.file.uri, "certlang", self.version, text)
        self.run(self.client.text_document_did_open, lsp.DidOpenTextDocumentParams(item))
        return self.diagnostics()

    def type(self, text):
        self.version += 1
        file = lsp.VersionedTextDocumentIdentifier(version=self.version, uri=self.file.uri)
        change = lsp.DidChangeTextDocumentParams(
            file, [lsp.TextDocumentContentChangeWholeDocument(text)]
        )
        self.run(self.client.text_document_did_change, change)

    def diagnostics(self):
        self.report = self.run(self.reports.get)
        assert self.report.uri == self.file.uri
        return list(self.report.diagnostics)

    def hover(self, line, column):
        asked = lsp.HoverParams(self.file, lsp.Position(line, column))
        found = self.run(self.client.text_document_hover_async, asked)
        return found and found.contents.value

    def complete(self, line, column):
        asked = lsp.CompletionParams(self.file, lsp.Position(line, column))
        return {
            item.label: item for item in self.run(self.client.text_document_completion_async, asked)
        }

    def format(self):
        asked = lsp.DocumentFormattingParams(self.file, lsp.FormattingOptions(4, True))
        return list(self.run(self.client.text_document_formatting_async, asked))

    def leave(self):
        self.run(self.client.shutdown_async, None)
        self.run(self.client.exit, None)
        status = self.run(self.client._server.wait)
        self.run(self.client.stop)
        self.loop.close()
        return status


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    family = tmp_path_factory.mktemp("families") / "small.family"
    family.write_text(FAMILY)
    editor = Editor("--stdio", "--families", str(family))
    yield editor
    assert editor.leave() == 0


def place(found):
    return found.range.start.line, found.range.start.character, found.range.end.character


def test_diagnostics_follow_the_typing(editor):
    (found,) = editor.open(CAP)
    assert (found.severity, found.message) == (INFORMATION, "valid, objective 9")
    editor.type(CAP.replace("y^2", "y"))
    (found,) = editor.diagnostics()
    assert (found.severity, found.code, place(found)) == (ERROR, "line", (1, 7, 44))
    editor.type(CAP.replace("GF", "Gf"))
    (found,) = editor.diagnostics()
    assert place(found) == (1, 38, 40) and "did you mean `GF`?" in found.message
    editor.run(editor.client.text_document_did_close, lsp.DidCloseTextDocumentParams(editor.file))
    assert editor.diagnostics() == []


def test_the_last_of_many_changes_is_the_one_that_stands(editor):
    assert editor.open("# nothing yet") == []
    for stop in range(1, len(CAP) + 1):
        editor.type(CAP[:stop])
    while (found := editor.diagnostics()) and editor.report.version != editor.version:
        pass
    assert found[0].message == "valid, objective 9"


def test_a_costly_text_is_a_warning(editor):
    (found,) = editor.open("problem capset(d=20)\nanswer {v for v in GF(3)^20 if v[0] != 2}")
    assert (found.severity, found.code, found.range.start.line) == (WARNING, "steps", 1)
    assert "the budget is 2 s" in found.message


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_columns_count_utf16_units(editor, newline):
    text = f'\ufeffproblem capset(d=1) # \x0c\u2028{newline}s = "\U0001d53d" answer nowhere + gcd'
    (found,) = editor.open(text)
    assert place(found) == (1, 16, 23)
    assert "gcd(" in editor.hover(1, 26)


def test_family_files(editor):
    assert editor.open(FAMILY, ".family") == []
    assert {"require", "x"} <= set(editor.complete(4, 0))
    (found,) = editor.open(FAMILY.replace("<= n", "<= m"), ".family")
    assert place(found) == (2, 13, 14)
    (found,) = editor.open("problem small(n=3)\nanswer 4")
    assert "x is small" in found.message


def test_hover(editor):
    editor.open('problem capset(d=3)\nrank = "```" # span\nanswer span(golay_code(), rank)\n')
    assert describe("span").meaning in editor.hover(2, 8)
    assert "Golay" in editor.hover(2, 15)
    assert editor.hover(2, 27) == '````certlang\nrank = "```"\n````'
    assert "capset(d)" in editor.hover(0, 10)
    assert editor.hover(1, 17) is editor.hover(3, 0) is editor.hover(99, 99) is None


def test_completion_in_a_text_that_does_not_parse(editor):
    editor.open("problem shannon(\nmine = 3 # a comment\nanswer {para")
    offers = editor.complete(2, 12)
    assert {"paraboloid", "hamming_code", "mine", "expect"} <= set(offers)
    assert not {"para", "comment", "require"} & set(offers)
    assert offers["paraboloid"].detail == describe("paraboloid").signature
    assert {"capset", "small", "usamo_2000_4"} <= set(editor.complete(0, 8))
    assert list(editor.complete(0, 16)) == ["q=", "d="]
    assert editor.complete(1, 14) == {}


def test_formatting(editor):
    editor.open("problem capset(d=3);\nanswer{(x,y,x^2+y^2)for x,y in GF(3)^2}")
    (edit,) = editor.format()
    assert (edit.new_text, edit.range) == (CAP, lsp.Range(lsp.Position(0, 0), lsp.Position(1, 39)))
    for text in (CAP, CAP.replace("\n", "\r\n"), "answer ("):
        editor.open(text)
        assert editor.format() == []


def test_a_missing_extra_is_named(monkeypatch, cli):
    monkeypatch.setitem(sys.modules, "pygls", None)
    status, _, errors = cli("lsp")
    assert status == 2 and "`lsp` extra" in errors
