"""Work that kills its worker. It is a module of its own, so that workers can import it."""

import os
import time

from certlang.models import batch

grade_chunk, grade_line = batch._grade_chunk, batch._grade_line


def misbehave(how):
    """Work that no budget is told of."""
    if "swell" in how:
        return len([bytes(range(256)) * 4096 for _ in range(2000)])
    if "spin" in how:
        return pow(3, 1 << 10**6, (1 << 10**6) - 3)
    if "poison" in how:
        os._exit(1)
    return os.getpid()


def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


def grade_line_or_misbehave(options, cause, line):
    if cause is None:
        misbehave(line.text.decode())
    return grade_line(options, cause, line)


def grade_chunk_or_die(options, lines):
    if any(b"poison" in line.text for line in lines):
        os._exit(1)
    return grade_chunk(options, lines)
