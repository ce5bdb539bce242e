"""Theorem 3.2.6: the paper's impossibility theorem."""

# %%
from _model import dot, in_cube, norm, output, point, weights
from _witnesses import WITNESSES
from sympy import Min, symbols

from symbolic_pcnn import Profile
from symbolic_pcnn.prover import Claim, Eq, Ge, Gt, Ne, define, named, reals
from symbolic_pcnn.report import present

f, g, epsilon = symbols("f g epsilon")

# %%
claim = Claim(
    "theorem-3.2.6",
    "The impossibility theorem",
    """Let d ≥ 3, and let f(x) = φ(u·x), where φ is not trivial and u is supported on the first d −
    2 coordinates. Then some ε > 0 keeps every network output g at L² distance at least ε from f. We
    grant that φ is continuous, periodic and not constant, that u is a non-zero integer vector, that
    no tap is 0, and that ε may depend on the network.""",
    display=[Ge(norm(f - g), epsilon), epsilon > 0],
    location="Section 3.2, Theorem 3.2.6",
    problem="""For d = 3, three layers with no zero tap compute the tent min(x₁, 1 − x₁) with error
    0. The proof fails where it says that every output lies in H_Λ: it takes frequencies of the cell
    index for frequencies of x. It also uses u ∉ Λ, which the statement does not assume.""",
    correction="""The estimate holds for inputs that are encoded with frequencies in Λ (Theorem B).
    With raw inputs, only functions of all d variables can be out of reach (Theorems C and D).""",
    origin="paper",
    expect="refuted",
    coq="theorem_3_2_6_fails",
)
t, x, net = reals("t"), point(3), WITNESSES["tent_network"]
tent, u = Min(t, 1 - t), (1, 0, 0)
phi = define("phi", t, tent)
claim.show(
    """No reading saves the statement. The profile is continuous on the circle, the network below
    has no zero tap, and the statement assumes nothing about Λ.""",
    [
        Eq(phi(0), phi(1)),
        Gt(named("least |tap|", min(abs(tap) for taps, _ in net.layers for tap in taps)), 0),
    ],
)
claim.refute(
    "Three layers compute the tent of x₁ on the whole cube, so the distance is 0.",
    {"phi": tent, "u": u, **weights(net)},
    meets=[
        Ge(named("d", net.width), 3),
        Ne(named("c_1", Profile(tent).coefficient(1)), 0),
        Eq(named("last two of u", u[-2:]), (0, 0)),
    ],
    given=in_cube(x),
    yet=Eq(output(net), phi(dot(u, x))),
    repair="theorem-3.2.6/repaired",
)
x, net, u = point(5), WITNESSES["wide_tent_network"], (1, 1, 1, 0, 0)
claim.refute(
    """A reader may take form (5) to need d > 2s. At d = 5 and s = 2, four layers compute the
    distance from x₁ + x₂ + x₃ to the integers, which is the same tent.""",
    {"u": u, **weights(net)},
    meets=Gt(named("d", net.width), 2 * net.s),
    given=in_cube(x),
    yet=Eq(output(net), Min(*(abs(dot(u, x) - n) for n in range(4)))),
    repair="theorem-3.2.6/repaired",
)

# %%
repaired = Claim(
    "theorem-3.2.6/repaired",
    "Two true impossibilities",
    """Two obstructions do exist. If the inputs are encoded as continuous features with frequencies
    in a group Λ, no network comes closer in L² to a continuous φ(u·x) than H_Λ does. With raw
    inputs, no network comes closer than ½ to ∏ sin²(πxᵢ) in the sup norm on the unit cube; no d − 1
    linear variables determine that function.""",
    display=[Ge(norm(f - g), epsilon), epsilon > 0],
    origin="project",
    expect="checked",
    coq="theorem_3_2_6_repaired_holds",
)
repaired.use("theorem-B", "The first is the lattice bound.")
repaired.use("theorem-D", "The second is the boundary principle.")

if __name__ == "__main__":
    present(claim, repaired)
