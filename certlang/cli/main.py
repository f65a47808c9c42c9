"""The `certlang` command: finds the subcommand, and turns each way of failing into an exit code."""

from __future__ import annotations

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from certlang import __version__
from certlang.cli.supervision import INTERRUPTED, supervise
from certlang.runtime.budget import DEFAULT_MEMORY, DEFAULT_SECONDS, hard_caps
from certlang.runtime.caps import impose

COMMANDS = {
    "check": "prove or refute certificates and data files",
    "eval": "print the value of an expression",
    "expand": "write out the explicit answer",
    "compress": "turn an explicit answer into a certificate",
    "repair": "move a near miss to a nearby answer that is exactly valid",
    "construct": "print the best certificate known or buildable for a problem",
    "show": "draw an answer",
    "lean": "write a Lean project in which each answer is a theorem",
    "fmt": "lay out certificates in the canonical way",
    "lsp": "serve an editor",
    "mcp": "serve an agent, by the Model Context Protocol",
    "problems": "list the families of problems",
    "statement": "print a problem's statement, variations or solution",
    "verify": "judge a JSON answer as The Endless Exam does",
    "score": "score a file of answers to the exam",
    "prompt": "print the prompt for a problem",
    "export": "write the prompts of a benchmark, or fresh ones for training",
    "families": "list the exam's families",
    "draw": "draw an instance with the exam's generators",
    "grammar": "print the grammar, for constrained decoding",
    "run": "ask models for answers",
    "grade": "judge stored replies",
    "report": "turn graded replies into scores and a web page",
}
# These last as long as they are needed, and hand untrusted text to workers of their own.
_WITH_WORKERS = ("run", "grade", "report", "lsp", "mcp")
_BROKEN_PIPE = 141


def start() -> None:
    """The entry point of a fresh process, which may take short cuts that a library may not."""
    _prepare_process()
    argv = sys.argv[1:]
    if argv and argv[0] in COMMANDS and argv[0] not in _WITH_WORKERS:
        status = supervise(partial(_whole_process, argv), _report)
        sys.stderr.flush()
        os._exit(status)  # this process has nothing to tidy up, and Python would take 10 ms over it
    sys.exit(_whole_process(argv))


def _prepare_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # kernels bring their own threads
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by the caller, as with `>&-`
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    sys.unraisablehook = _keep_interrupt
    gc.set_threshold(100_000)  # imports make many objects and no garbage


def _whole_process(argv: Sequence[str]) -> int:
    _prepare_process()
    status = main(argv)
    gc.freeze()  # nor need those objects be visited at exit
    return status


def _report(error: Exception) -> int:
    from certlang.cli.output import report_failure

    return report_failure(error)


def _keep_interrupt(unraisable: sys.UnraisableHookArgs) -> None:
    """Python drops a Ctrl-C that arrives in a callback from C, as while Numba loads a kernel."""
    if unraisable.exc_type is KeyboardInterrupt:
        sys.stdout.flush()
        print("\ninterrupted", file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)
    sys.__unraisablehook__(unraisable)


def main(argv: Sequence[str]) -> int:
    try:
        status = _dispatch(argv)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        print("\ninterrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except Exception as error:
        return _report(error)


def _dispatch(argv: Sequence[str]) -> int:
    if not argv or argv[0] not in COMMANDS:
        _answer_without_a_command(argv)
    command = import_module(f"certlang.cli.{argv[0]}")
    parser = argparse.ArgumentParser(prog=f"certlang {argv[0]}", description=command.__doc__)
    command.add_arguments(parser)
    args = parser.parse_intermixed_args(argv[1:])
    from certlang.runtime.jit import compiler  # NumPy loads only after `start` has set its threads

    compiler.announce, compiler.short_lived = _announce_compiling, True
    allowance = getattr(args, "budget", None), getattr(args, "memory", None)
    impose(hard_caps(allowance[0] or DEFAULT_SECONDS, allowance[1] or DEFAULT_MEMORY))
    return int(command.run(args))


def _announce_compiling() -> None:
    print("certlang: compiling kernels; later runs will load them from a cache", file=sys.stderr)


def _answer_without_a_command(argv: Sequence[str]) -> None:
    """Print the help, the version or the mistake, and exit."""
    from difflib import get_close_matches

    description = "State a mathematical construction compactly, and have it checked exactly."
    parser = argparse.ArgumentParser(prog="certlang", description=description)
    parser.add_argument("--version", action="version", version=f"certlang {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if argv and os.path.exists(argv[0]):
        parser.error(f"a command comes first, as in `certlang check {argv[0]}`")
    if argv and (near := get_close_matches(argv[0], COMMANDS, 1, 0.7)):
        parser.error(f"there is no command `{argv[0]}`: did you mean `{near[0]}`?")
    parser.parse_args(argv or ["--help"])
