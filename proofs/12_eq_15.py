"""Equation (15): under the order (13), nested ReLUs are a sum of ReLUs."""

# %%
from sympy import Sum

from symbolic_pcnn.prover import Claim, Eq, Implies, Ne, integers, reals, relu, sequences
from symbolic_pcnn.report import present

j, k = integers("j k")
N, S, z = sequences("N S z")

claim = Claim(
    "eq-15",
    "Nested ReLUs are a sum",
    """Write z[j] for wⱼy − bⱼ, and let the terms be ordered by (13). Put N[1] = relu(z[1]) and
    N[k + 1] = relu(N[k] + z[k + 1]). Then N[k] is the sum S[k] of the first k ReLUs, for
    every k.""",
    display=[Eq(N[k], Sum(relu(z[j]), (j, 1, k)))],
    location="Section 3.1, proof of Theorem 3.1.3, Step 3, equation (15)",
    origin="paper",
    expect="proved",
    coq="eq_15_holds",
)


def invariant(k):
    return [Eq(N[k], S[k]), S[k] >= 0, Implies(S[k] > 0, z[k] > 0)]


# %%
claim.show(
    "Prove a little more: a positive sum has a positive last term. This holds for one term.",
    invariant(1),
    given=[Eq(N[1], relu(z[1])), Eq(S[1], relu(z[1]))],
)

# %%
claim.show(
    "By the order, an active term makes the next one active. That carries all three facts on.",
    invariant(k + 1),
    given=[
        *invariant(k),
        Implies(z[k] > 0, z[k + 1] > 0),
        Eq(N[k + 1], relu(N[k] + z[k + 1])),
        Eq(S[k + 1], S[k] + relu(z[k + 1])),
    ],
)
claim.cite("induction", "So they hold for any number of terms.")

# %%
y = reals("y")
claim.show(
    "The order is needed: for the terms y and −y, the two sides differ at every y > 0.",
    Ne(relu(relu(y) - y), relu(y) + relu(-y)),
    given=y > 0,
)

if __name__ == "__main__":
    present(claim)
