"""Random programs drawn from the grammar itself, as tokens, and random ways of spacing them."""

from collections import defaultdict
from functools import cache

from certlang.syntax.tables import reference_parser

WORDS = {
    "NAME": ["x", "f", "e5", "points", "α", "a_name_that_takes_up_much_room"],  # noqa: RUF001
    "INT": ["0", "7", "12", "0x1e", "1e3", "123456789012345"],
    "FRACTION": [".5", ".25e-2"],
    "STRING": ['"012"', "'a'", "'\"'", '"# no comment"', "r'\\d'", '"""two\n  lines """'],
    "_SKIP": [""],
}
BLANKS = [" ", " ", " ", "  ", "\t", "\n", "\r\n    ", " \\\n"]
COMMENTS = ["  # after {}\n", "\n# before {}\n", "\n\n  #{} \r\n\n# it's (\n", "\n\n\n"]


@cache
def grammar():
    """The expansions of each rule with the least depth at which they end, and fixed words."""
    lark = reference_parser()
    words = {t.name: [t.pattern.value] for t in lark.terminals} | WORDS
    heights = dict.fromkeys(words, 0)
    rules = defaultdict(dict)
    for _ in range(30):
        for rule in lark.rules:
            symbols = tuple(symbol.name for symbol in rule.expansion)
            height = 1 + max((heights.get(symbol, 99) for symbol in symbols), default=0)
            rules[rule.origin.name][symbols] = height
            heights[rule.origin.name] = min(heights.get(rule.origin.name, 99), height)
    return rules, words


def derive(random, symbol, room):
    rules, words = grammar()
    if symbol in words:
        return [random.choice(words[symbol])]
    if symbol == "number":
        return [random.choice([*words["INT"], "3.25", *words["FRACTION"]])]
    choices = list(rules[symbol])
    if room < 1:
        choices = [min(choices, key=rules[symbol].get)]
    elif random.random() < 0.75 and symbol != "atom":
        choices = [symbols for symbols in choices if len(symbols) == 1] or choices
    symbols = random.choice(choices)
    parts = sum(symbol not in words for symbol in symbols)
    room = (room - (len(symbols) > 1)) / max(parts * 0.8, 1)
    return [word for symbol in symbols for word in derive(random, symbol, room)]


def program(random, is_family):
    kinds = ["clause", "_binding"] if is_family else ["_statement", "_binding"]
    words = []
    for _ in range(random.randint(1, 3)):
        words += derive(random, random.choice(kinds), random.choice([3, 10, 30]))
        words += [";"] * (random.random() < 0.2)
    return words


def data(random, depth):
    """A display of constants, which the parser reads in one go if its text is long."""
    if depth == 0:
        return [random.choice(["0", "-1", "250", "0.5", "1e+3", "'012'", '"a"'])]
    opening, closing = random.choice(["[]", "()", "[]", "{}"])
    words = [opening]
    for _ in range(random.choice([2, 3, 5, 40 // depth])):
        words += [*data(random, depth - 1 if random.random() < 0.9 else 0), ","]
    return [*words[: len(words) - random.randint(0, 1)], closing]


def spaced(random, words, comments=0.0, blanks=BLANKS):
    def gap(place):
        if random.random() < comments:
            return random.choice(COMMENTS).format(place)
        return random.choice(blanks)

    return "".join(gap(place) + word for place, word in enumerate([*words, ""]))
