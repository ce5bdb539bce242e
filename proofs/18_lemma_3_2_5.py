"""Lemma 3.2.5: a ReLU keeps a trigonometric polynomial's frequencies in the group they generate."""

# %%
from _model import member, wave
from sympy import Function

from symbolic_pcnn import Lattice, Ridge
from symbolic_pcnn.prover import Claim, Eq, Implies, Ne, integers, reals, relu, sequences
from symbolic_pcnn.report import present

k, n = integers("k n")
t, x = reals("t x")

claim = Claim(
    "lemma-3.2.5",
    "Frequencies after a ReLU",
    """If the real trigonometric polynomial u has its frequencies in S, then relu(u) has its
    frequencies in the group Λ that S generates. Any continuous activation will do. The lemma does
    not apply to the network, whose inputs xᵢ are not trigonometric polynomials.""",
    display=[Implies(Ne(sequences("c")[k], 0), member(k))],
    location="Section 3.2, Lemma 3.2.5",
    problem="""The lemma is true, but the proof of Theorem 3.2.6 cannot use it: a network's inputs
    xᵢ are not trigonometric polynomials.""",
    origin="paper",
    expect="proved",
    coq="lemma_3_2_5_holds",
)

# %%
claim.show(
    """Take a shift τ that gives an integer n = s·τ with every s in Λ. It leaves each wave of u as
    it is, where t stands for s·x.""",
    Eq(wave(t + n), wave(t)),
)
claim.cite("finite sums", "So the shift leaves u as it is.")
u, tau = Function("u", real=True), reals("tau")
claim.show(
    "Then it leaves relu(u) as it is, too.",
    Eq(relu(u(x + tau)), relu(u(x))),
    given=Eq(u(x + tau), u(x)),
)
claim.cite("continuity on compact sets", "relu(u) is bounded, and so it is in L².")
claim.use("shift-criterion", "A function that all those shifts fix has its frequencies in Λ.")


# %%
def off_the_group(m):
    rectified = Ridge("max(0, cos(4 pi t) - 1/2)", [1, 1])  # Here S = {0, ±(2, 2)}.
    return None if (m, m) in Lattice([[2, 2]]) else Eq(rectified.coefficient((m, m)), 0)


claim.illustrate("The library's coefficients vanish off the group.", off_the_group, m=range(8))

if __name__ == "__main__":
    present(claim)
