"""Write problems with their prompts, one JSON object a line: by default, the exam's 69."""

from __future__ import annotations

import argparse
import json
from typing import Any

from certlang.cli import options
from certlang.cli.output import UsageError
from certlang.cli.prompt import add_prompt_options, terms_of
from certlang.exam.prompts import TOOL_ASSISTED, case
from certlang.exam.scoring import TRACKS
from certlang.exam.suite import instances
from certlang.families import declared
from certlang.formats.writers import write_chunks
from certlang.models.cases import TEST_VARIATIONS, choose
from certlang.models.dataset import FORMATS, Row, dataset_row, in_format, loadable
from certlang.models.terms import COLUMNS

_MODEL_INPUTS = ("problem", "style", "call_id", "instance_id", *COLUMNS, "system", "prompt")
_BEYOND_THE_EXAM = ("style", "with_solution", "suite", "problem", "pattern", "tag")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_output_option(parser)
    parser.add_argument("--format", choices=FORMATS, default="text", help="the layout of a row")
    parser.add_argument("--model-inputs-only", action="store_true", help="leave out references")
    parser.add_argument("--track", choices=TRACKS, default=TRACKS[0])
    add_prompt_options(parser)
    many: dict[str, Any] = {"action": "append", "default": []}
    parser.add_argument("--suite", choices=("exam", *declared.SUITES, "user", "train"), **many)
    parser.add_argument("--problem", help="a problem by name; may be repeated", **many)
    parser.add_argument("--pattern", help="a regular expression for the ids in a suite", **many)
    parser.add_argument("--tag", help="a tag that each problem of a suite must have", **many)
    sizes = parser.add_mutually_exclusive_group()
    sizes.add_argument("--variations", type=options.positive_count, metavar="COUNT")
    sizes.add_argument("--ladder", action="store_true", help="ladders of sizes, not variations")
    train = parser.add_argument_group("for --suite train")
    train.add_argument("--count", type=options.positive_count, help="how many problems")
    train.add_argument("--seed", type=int, help="default: 0")
    train.add_argument("--difficulty", choices=("easy", "medium", "hard"), help="default: all")


def run(args: argparse.Namespace) -> int:
    _refuse_idle_options(args)
    options.load_families(args)
    if "train" in args.suite:
        rows = _for_training(args)
    elif any(getattr(args, option) for option in _BEYOND_THE_EXAM):
        rows = _chosen(args)
    else:
        terms_of(args, "json")
        rows = [case(instance) for instance in instances().values()]
    if args.model_inputs_only:
        rows = [_model_inputs(each, args.track) for each in rows]
    rows = [in_format(row, args.format) for row in loadable(rows)]
    write_chunks(
        (json.dumps(row, ensure_ascii=False).encode() + b"\n" for row in rows), args.output
    )
    if args.output is not None:
        print(f"Exported {len(rows)} cases to {args.output}")
    return 0


def _refuse_idle_options(args: argparse.Namespace) -> None:
    suites = set(args.suite or ([] if args.problem else ["exam"]))
    is_training, is_assisted = "train" in suites, args.track == "tool-assisted"
    has_variations = bool(suites - {"exam", "train"})
    needs = [
        (("count", "seed", "difficulty"), is_training, "--suite train"),
        (("variations", "ladder"), has_variations, "a --suite of family files, such as olympiad"),
        (("pattern", "tag"), bool(suites), "a --suite"),
        (("tag",), suites != {"exam"}, "a --suite of family files, since the exam has no tags"),
        (("families",), bool(args.problem or suites & {"user", "train"}), "--suite user or train"),
    ]
    for names, applies, what in needs:
        for name in names:
            value = getattr(args, name)
            if not applies and value is not None and value is not False and value != []:
                raise UsageError(f"--{name.replace('_', '-')} applies only with {what}")
    if is_training and (len(suites) > 1 or args.problem or is_assisted):
        raise UsageError("--suite train takes no other suite, no --problem and no --track")
    if is_training and args.count is None:
        raise UsageError("--suite train has no end, so it needs --count")
    if is_assisted and not args.model_inputs_only:
        raise UsageError("the tool-assisted track needs --model-inputs-only")


def _for_training(args: argparse.Namespace) -> list[Row]:
    from tqdm import tqdm

    from certlang.models.training import exactly, training_rows

    style = args.style or "certificate"
    choice = args.seed or 0, args.difficulty, style, terms_of(args, style), args.pattern, args.tag
    rows = training_rows(*choice, args.count, args.with_solution)
    with tqdm(rows, "drawing", args.count, leave=False, unit=" problems", disable=None) as shown:
        return exactly(args.count, iter(shown))


def _chosen(args: argparse.Namespace) -> list[Row]:
    suites = args.suite or ([] if args.problem else ["exam"])
    variations = args.variations or TEST_VARIATIONS
    cases = choose(suites, args.problem, args.pattern, args.tag, variations, None, args.ladder)
    style = args.style or ("json" if all(c.text in instances() for c in cases) else "certificate")
    if args.track == "tool-assisted" and style != "json":
        raise UsageError("the tool-assisted track needs --style json")
    return [dataset_row(each, style, args.with_solution, terms_of(args, style)) for each in cases]


def _model_inputs(full: Row, track: str) -> Row:
    inputs = {key: full[key] for key in _MODEL_INPUTS if key in full}
    if track == "tool-assisted":
        del inputs["system"]
        inputs["prompt"] += f"\n\n{TOOL_ASSISTED}"
    return inputs
