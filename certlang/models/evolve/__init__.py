"""An evaluator for evolutionary search, by the conventions of OpenEvolve and of ShinkaEvolve."""

from __future__ import annotations

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from certlang.api import check
from certlang.families.declared.family import DeclaredFamily
from certlang.families.declared.fields import field_names
from certlang.formats.atomic import replacing
from certlang.models.scoring import score
from certlang.problems.digits import rough_text
from certlang.problems.family import Family
from certlang.problems.verdict import Verdict
from certlang.render import verdict_text
from certlang.repairs.search import WITHIN, repair
from certlang.request import find_problem
from certlang.runtime.budget import DEFAULT_MEMORY, DEFAULT_SECONDS, Budget
from certlang.runtime.errors import Malformed, Stop
from certlang.violations import violations_of

_RUNNER = Path(__file__).with_name("runner.py")
_MOST_BYTES = 200_000_000
_ERROR_BYTES = 1500


@dataclass(frozen=True)
class Evaluator:
    """Call it with the path of a program, as OpenEvolve does, or let `main` serve ShinkaEvolve."""

    problem: Family
    function: str
    within: float | Fraction
    timeout: float
    budget: float

    def __call__(self, program_path: str | os.PathLike[str]) -> dict[str, Any]:
        """The metrics of a program. Whatever is wrong with it gives the score 0."""
        try:
            verdict, moved = self._judged(_result_of(program_path, self.function, self.timeout))
        except Stop as stop:
            verdict, moved = Verdict.from_stop(stop), 0
        metrics: dict[str, Any] = {
            "combined_score": score(verdict),
            "validity": float(verdict.valid),
        }
        if (bounds := verdict.bounds(17)) is not None:
            metrics["objective"] = float(bounds[0])
        if verdict.violations is not None:
            metrics["violations"] = float(verdict.violations)
        note = f"\nrepair: no number moved by more than {rough_text(moved)}" if moved else ""
        return metrics | {"feedback": verdict_text(verdict) + note}

    def _judged(self, result: Any) -> tuple[Verdict, int | Fraction]:
        faults = []
        for answer in _readings(result, self.problem):
            verdict = check(answer, self.problem, self.budget)
            if verdict.status != "malformed":
                break
            faults.append(verdict)
        else:
            return faults[min(1, len(faults) - 1)], 0
        if verdict.status == "invalid" and self.within:
            with suppress(Stop):
                found = repair(answer, self.problem, self.within, self.budget)
                if found.moved:
                    verdict = found.verdict
                    verdict.violated = ()
                    return verdict, found.moved
        verdict.violated = violations_of(verdict, Budget(self.budget, DEFAULT_MEMORY))
        return verdict, 0

    def main(self, arguments: Sequence[str] | None = None) -> None:
        """Write `metrics.json` and `correct.json` for `--program_path` into `--results_dir`."""
        parser = argparse.ArgumentParser(description=f"Evaluate a program for {self.problem}.")
        parser.add_argument("--program_path", required=True)
        parser.add_argument("--results_dir", required=True, type=Path)
        options, _ = parser.parse_known_args(arguments)
        public = self(options.program_path)
        points, feedback = public.pop("combined_score"), public.pop("feedback")
        is_valid = bool(public["validity"])
        metrics = {"combined_score": points, "public": public, "private": {}}
        options.results_dir.mkdir(parents=True, exist_ok=True)
        for (
            name,
            content,
        ) in (  # ShinkaEvolve takes the second file for the sign that both are whole
            ("metrics.json", metrics | {"text_feedback": feedback}),
            ("correct.json", {"correct": is_valid, "error": None if is_valid else feedback}),
        ):
            with replacing(options.results_dir / name) as stream:
                stream.write(json.dumps(content, indent=2).encode())
        print(feedback)


def evaluator(
    problem: str | Family,
    function: str = "run",
    *,
    within: float | Fraction = WITHIN,
    timeout: float = 600,
    budget: float = DEFAULT_SECONDS,
) -> Evaluator:
    """Scores programs whose `function` returns an answer to the problem.

    A near miss is repaired if no number must move by more than `within`. A program has `timeout`
    seconds, and its check has `budget`. One that fails, or has no valid answer, scores 0.
    """
    return Evaluator(find_problem(problem), function, within, timeout, budget)


def _readings(result: Any, problem: Family) -> Iterator[Any]:
    """Programs often return the answer in parts, and then what they claim its objective to be."""
    yield result
    if isinstance(result, tuple) and result:
        names = field_names(problem.definition) if isinstance(problem, DeclaredFamily) else []
        if names and len(names) <= len(result):
            yield dict(zip(names, result, strict=False))
        yield result[0]


def _result_of(program: str | os.PathLike[str], function: str, timeout: float) -> Any:
    """The program has its own process and hands over plain data, so it cannot patch the check."""
    with tempfile.TemporaryDirectory() as folder, open(Path(folder, "log"), "w+b") as log:
        output = Path(folder, "result.json")
        command = [sys.executable, "-P", str(_RUNNER), os.fspath(program), function, str(output)]
        with subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=log,
            start_new_session=True,
        ) as process:
            try:
                status = process.wait(timeout)
            except subprocess.TimeoutExpired:
                raise Malformed("timeout", f"the program ran for over {timeout:g} s") from None
            finally:
                _end(process)
        if status or not output.is_file():
            log.seek(max(os.fstat(log.fileno()).st_size - _ERROR_BYTES, 0))
            cause = log.read().decode(errors="replace").strip() or f"it ended with status {status}"
            raise Malformed("program-failed", f"the program gave no answer: {cause}")
        if output.stat().st_size > _MOST_BYTES:
            raise Malformed("too-long", f"the program's answer has over {_MOST_BYTES:,} bytes")
        try:
            return json.loads(output.read_bytes(), object_hook=_decoded)
        except (ValueError, TypeError, ZeroDivisionError, RecursionError) as error:
            raise Malformed("program-failed", f"the answer cannot be read: {error}") from None


def _end(process: subprocess.Popen[bytes]) -> None:
    """The program, and the workers that it has started."""
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    else:
        process.kill()


def _decoded(data: dict[str, Any]) -> Any:
    if data.keys() == {"a ratio"}:
        return Fraction(*map(int, data["a ratio"]))
    return tuple(data["a tuple"]) if data.keys() == {"a tuple"} else data
