"""Where the class of each built-in family is, as "module:class"."""

BUILT_IN = {
    "capset": "apfree:Capset",
    "apfree_q": "apfree:ApFree",
    "corners": "corners:Corners",
    "lineq": "lineq:LinEq",
    "schur": "schur:Schur",
    "heilbronn": "heilbronn:Heilbronn",
    "heilbronn_shape": "heilbronn:HeilbronnShape",
    "kissing": "kissing:Kissing",
    "kissing_theta": "kissing:KissingTheta",
    "degdiam": "degdiam:DegDiam",
    "covering": "covering:Covering",
    "mols": "mols:Mols",
    "matmul": "matmul:MatMul",
    "labs": "labs:Labs",
    "shannon": "shannon:Shannon",
    "trifference": "trifference:Trifference",
}
