"""Lemma 3.2.3: a lattice holds all multiples of u exactly when it holds u."""

# %%
from _model import member

from symbolic_pcnn import Lattice
from symbolic_pcnn.prover import Claim, Eq, Equivalent, ForAll, integers, sequences
from symbolic_pcnn.report import present

j, m = integers("j m")
u = sequences("u")

claim = Claim(
    "lemma-3.2.3",
    "Multiples in a lattice",
    "For a subgroup Λ of Zᵈ and u in Zᵈ, every multiple m·u lies in Λ exactly when u does.",
    display=[Equivalent(ForAll(m, member(m * u.label)), member(u.label))],
    location="Section 3.2, Lemma 3.2.3",
    origin="paper",
    expect="proved",
    coq="lemma_3_2_3_holds",
)

# %%
claim.show("One of the multiples is u itself, coordinate by coordinate.", Eq(1 * u[j], u[j]))
claim.show(
    "Conversely, each multiple is a sum or a difference of u and a multiple nearer to u.",
    [Eq((m + 1) * u[j], m * u[j] + u[j]), Eq((m - 1) * u[j], m * u[j] - u[j])],
)
claim.cite("induction", "A subgroup is closed under both, so go up and down from m = 1.")


# %%
def multiples(m):
    lattice, u = Lattice([[2, 1, 0], [0, 3, 3]]), (2, -2, -3)
    coordinates = lattice.coordinates([m * entry for entry in u])
    return Eq(coordinates, [m * entry for entry in lattice.coordinates(u)])


claim.illustrate("The library finds the multiples of a member.", multiples, m=range(-3, 4))

if __name__ == "__main__":
    present(claim)
