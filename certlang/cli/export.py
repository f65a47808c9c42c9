"""Write problems with their prompts, one JSON object a line: by default, the exam's 69."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any

from certlang.cli.options import load_families, positive_count
from certlang.cli.output import UsageError
from certlang.cli.prompt import add_prompt_options
from certlang.exam.prompts import TOOL_ASSISTED, case
from certlang.exam.scoring import TRACKS
from certlang.exam.suite import instances
from certlang.families import declared
from certlang.formats.atomic import replacing

_MODEL_INPUTS = ("problem", "style", "call_id", "instance_id", "system", "prompt")
_BEYOND_THE_EXAM = ("style", "with_solution", "suite", "problem", "pattern", "tag", "ladder")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, metavar="PATH", required=True)
    parser.add_argument("--model-inputs-only", action="store_true", help="leave out references")
    parser.add_argument("--track", choices=TRACKS, default=TRACKS[0])
    add_prompt_options(parser)
    many: dict[str, Any] = {"action": "append", "default": []}
    parser.add_argument("--suite", choices=("exam", *declared.SUITES, "user"), **many)
    parser.add_argument("--problem", help="a problem by name; may be repeated", **many)
    parser.add_argument("--pattern", help="a regular expression for the ids in a suite", **many)
    parser.add_argument("--tag", help="a tag that each problem of a suite must have", **many)
    parser.add_argument("--variations", type=positive_count, default=4, metavar="COUNT")
    parser.add_argument("--ladder", action="store_true", help="ladders of sizes, not variations")


def run(args: argparse.Namespace) -> int:
    if args.track == "tool-assisted" and not args.model_inputs_only:
        raise UsageError("the tool-assisted track needs --model-inputs-only")
    if any(getattr(args, option) for option in _BEYOND_THE_EXAM):
        cases = _chosen(args)
    else:
        cases = [case(instance) for instance in instances().values()]
    if args.model_inputs_only:
        cases = [_model_inputs(each, args.track) for each in cases]
    with replacing(args.output) as file:
        file.writelines(json.dumps(each, ensure_ascii=False).encode() + b"\n" for each in cases)
    print(f"Exported {len(cases)} cases to {args.output}")
    return 0


def _chosen(args: argparse.Namespace) -> list[dict[str, Any]]:
    from certlang.models.cases import choose
    from certlang.models.dataset import dataset_row

    load_families(args)
    suites = args.suite or ([] if args.problem else ["exam"])
    cases = choose(suites, args.problem, args.pattern, args.tag, args.variations, None, args.ladder)
    style = args.style or ("json" if all(c.text in instances() for c in cases) else "certificate")
    if args.track == "tool-assisted" and style != "json":
        raise UsageError("the tool-assisted track needs --style json")
    return [dataset_row(each, style, args.with_solution) for each in cases]


def _model_inputs(full: dict[str, Any], track: str) -> dict[str, Any]:
    inputs = {key: full[key] for key in _MODEL_INPUTS if key in full}
    if track == "tool-assisted":
        del inputs["system"]
        inputs["prompt"] += f"\n\n{TOOL_ASSISTED}"
    return inputs
