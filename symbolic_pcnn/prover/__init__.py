"""Everything that a proof script needs: claims, their formulas, and `verify` to run scripts."""

from symbolic_pcnn.prover.abbreviations import define, named
from symbolic_pcnn.prover.claim import Claim
from symbolic_pcnn.prover.facts import FACTS
from symbolic_pcnn.prover.formulas import (
    And,
    Eq,
    Equivalent,
    Exists,
    ForAll,
    Ge,
    Gt,
    Implies,
    Le,
    Lt,
    Ne,
    Not,
    Or,
    integers,
    mod,
    reals,
    relu,
    sequences,
)
from symbolic_pcnn.prover.scripts.loading import evidence_digits
from symbolic_pcnn.prover.scripts.run import verify
from symbolic_pcnn.prover.words import Verdict

__all__ = [
    "FACTS",
    "And",
    "Claim",
    "Eq",
    "Equivalent",
    "Exists",
    "ForAll",
    "Ge",
    "Gt",
    "Implies",
    "Le",
    "Lt",
    "Ne",
    "Not",
    "Or",
    "Verdict",
    "define",
    "evidence_digits",
    "integers",
    "mod",
    "named",
    "reals",
    "relu",
    "sequences",
    "verify",
]
