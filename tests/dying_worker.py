"""Work that kills its worker. It is a module of its own, so that workers can import it."""

import os

from certlang.models import batch

grade_chunk = batch._grade_chunk


def grade_or_die(options, lines):
    if any(b"poison" in line.text for line in lines):
        os._exit(1)
    return grade_chunk(options, lines)
