"""The fact behind Lemma 3.2.5 and Theorem B: a lattice spectrum is an invariance under shifts."""

# %%
from _model import lies_outside, member, wave
from sympy import Function

from symbolic_pcnn import Lattice
from symbolic_pcnn.prover import Claim, Eq, Equivalent, Implies, Ne, Or, integers, reals, sequences
from symbolic_pcnn.report import present

a, k, n, r, z = integers("a k n r z")
t, tau, x = reals("t tau x")
f = Function("f")

claim = Claim(
    "shift-criterion",
    "Spectra in Λ and shifts",
    """Let Λ be a subgroup of Zᵈ, and call τ a period if k·τ is an integer for all k in Λ. A
    continuous function on the torus has its frequencies in Λ exactly when the shift by every period
    leaves it unchanged. The steps hold for all of L²; Coq has it for continuous functions.""",
    display=[Equivalent(Eq(f(x + tau), f(x)), Implies(Ne(sequences("c")[k], 0), member(k)))],
    origin="project",
    expect="proved",
    coq="shift_criterion_holds",
)

# %%
claim.show(
    "A shift by τ multiplies the wave of frequency k by exp(2πik·τ). For k in Λ that is 1.",
    [Eq(wave(t + tau), wave(tau) * wave(t)), Eq(wave(t + n), wave(t))],
)
claim.cite("Haar measure", "So the shift multiplies the k-th coefficient by that factor.")
claim.use("parseval", "Coefficients fix a function, so periods fix one with frequencies in Λ.")

# %%
claim.cite(
    "Smith normal form",
    """Conversely let k lie outside Λ. In a suitable basis some coordinate of k is not in nZ, while
    that coordinate of each member of Λ is. Take τ dual to that coordinate.""",
)
claim.show(
    "If n = 0, give τ the length 1/2k. Members of Λ give 0, and k gives no integer z.",
    [Eq(a * 0 / (2 * k), 0), Ne(k / (2 * k), z)],
    given=Ne(k, 0),
)
claim.cite("division with remainder", "If n ≥ 1, the coordinate is an + r with 0 < r < n.")
claim.show(
    "Give τ the length 1/n. A member an gives the integer a, and k gives no integer z.",
    [Eq(a * n / n, a), Ne(a * n + r, z * n)],
    given=[r > 0, r < n],
)
claim.cite("period of the exponential", "So τ is a period whose factor u + iv for k is not 1.")
u, v, p, q = reals("u v p q")
claim.show(
    "A coefficient p + iq that this factor leaves unchanged is 0.",
    [Eq(p, 0), Eq(q, 0)],
    given=[Or(Ne(u, 1), Ne(v, 0)), Eq(u * p - v * q, p), Eq(u * q + v * p, q)],
)

# %%
claim.illustrate(
    "The library finds such a τ: modulo 1, the generators give 0 and k does not.",
    lambda k: lies_outside(k, Lattice([[2, 1, 0], [0, 3, 0]])),
    k=[(1, 0, 0), (2, 2, 0), (0, 0, 5)],
)

if __name__ == "__main__":
    present(claim)
