"""Which drawings suit a problem: one that shows its mathematics, or else one for its type."""

from __future__ import annotations

from collections.abc import Callable

from certlang.families.corners import Corners
from certlang.families.covering import Covering
from certlang.families.declared.family import DeclaredFamily
from certlang.families.degdiam import DegDiam
from certlang.families.heilbronn.family import TriangleProblem
from certlang.families.kissing.family import SphericalCode
from certlang.families.labs import Labs
from certlang.families.lineq import LinEq
from certlang.families.matmul import MatMul
from certlang.families.mols import Mols
from certlang.families.schur import Schur
from certlang.families.shannon import Shannon
from certlang.families.trifference import Trifference
from certlang.pictures import (
    declared,
    designs,
    general,
    geometry,
    graphs,
    integers,
    structure,
    words,
)
from certlang.pictures.canvas import Canvas
from certlang.problems.family import Family

_OWN_DRAWINGS: dict[type, Callable[[Canvas], str]] = {
    DeclaredFamily: declared.picture,
    Shannon: words.shannon,
    Trifference: words.trifference,
    Corners: integers.corners,
    LinEq: integers.lineq,
    Schur: integers.schur,
    Labs: integers.labs,
    TriangleProblem: geometry.heilbronn,
    SphericalCode: geometry.spherical_code,
    DegDiam: graphs.degdiam,
    Covering: designs.covering,
    Mols: designs.mols,
    MatMul: designs.matmul,
}


def drawings_for(family: Family) -> list[Callable[[Canvas], str]]:
    """The drawings to try, in order. The last shows the structure, which never needs a list."""
    own = next((draw for kind, draw in _OWN_DRAWINGS.items() if isinstance(family, kind)), None)
    return list(filter(None, [own, general.drawing_for(family.answer_type), structure.structure]))
