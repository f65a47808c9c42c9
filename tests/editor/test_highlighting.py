import json
import re
from pathlib import Path

from certlang.syntax.tokens import FAMILY_KEYWORDS, KEYWORDS

FOLDER = Path(__file__).parents[2] / "docs/editors"


def test_vim_knows_exactly_the_keywords():
    lines = re.findall(r"syntax keyword \w+ (.*)", (FOLDER / "vim/syntax/certlang.vim").read_text())
    assert set(" ".join(lines).split()) == KEYWORDS | FAMILY_KEYWORDS


def test_the_textmate_grammar_knows_exactly_the_keywords():
    patterns = json.loads((FOLDER / "vscode/certlang.tmLanguage.json").read_text())["patterns"]
    lists = [re.search(r"\(([\w|]+)\)\\b", pattern.get("match", "")) for pattern in patterns]
    assert {
        word for found in lists if found for word in found[1].split("|")
    } == KEYWORDS | FAMILY_KEYWORDS
