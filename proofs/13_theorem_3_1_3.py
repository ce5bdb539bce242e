"""Theorem 3.1.3: every continuous ridge function is a uniform limit of periodic CNNs.

The paper's proof fails at (12), (13) and (14). This one, Construction A, is this project's. Its
weights come from `layer_rules`, with which the library builds real networks.
"""

# %%
from _high_precision import compare_at_high_precision
from _model import IS_CELL, cells, d, i, layer, sup_norm
from sympy import Function, sin, sqrt, symbols

from symbolic_pcnn.builder.one_direction import layer_rules as rules
from symbolic_pcnn.builder.one_direction.layer_rules import LAST
from symbolic_pcnn.prover import (
    Claim,
    Eq,
    Implies,
    Le,
    evidence_digits,
    integers,
    reals,
    relu,
    sequences,
)
from symbolic_pcnn.report import present

a, g, x, L, R, alpha = symbols("a g x L R alpha")
j, s, N = integers("j s N")
c, t, y, G, K, length, kill = reals("c t y G K ℓ B")

claim = Claim(
    "theorem-3.1.3",
    "Ridge functions (by a new proof)",
    """Let 2 ≤ s ≤ d, and let Ω be compact. For every continuous f, the ridge function f(a·x) is a
    uniform limit on Ω of periodic CNNs that obey form (5) and have no zero tap. If taps may be 0, a
    broken line of N pieces is computed exactly at a depth of at most ⌈(d − 1)/(s − 1)⌉ + N + 1. If
    a·x stays in an interval of length R, on which f is Hölder with constant L and exponent 0 < α ≤
    1, then some network g of that depth has:""",
    display=[Le(sup_norm(Function("f")(a * x) - g), L * (R / (2 * N)) ** alpha)],
    location="Section 3.1, Theorem 3.1.3",
    aliases=["eq-10", "Theorem A", "Construction A"],
    problem="The theorem is true, but Step 3 of its proof fails at (12), (13) and (14).",
    correction="""Keep Steps 1 and 2, and replace Step 3 by one layer for each piece of a broken
    line. Continuity of f is enough.""",
    reading="The paper does not define Ω. We take it to be compact.",
    origin="paper",
    expect="proved",
    coq="theorem_3_1_3_holds",
)


def after(rule, state):
    return layer(rule.taps, cells("bias", rule.at, rule.fill), state)


# %% The profile
claim.cite("continuity on compact sets", "Ω is bounded, and y = a·x lies in some [t₀, t_N].")
claim.use(
    "eq-12/repaired",
    "It is enough to compute f(t₀) + Σ cⱼ relu(y − tⱼ) exactly; the error bound is proved there.",
)

# %% The linear stage
claim.use("lemma-3.1.2/repaired", "Factor W, which is a reversed, into J₁ filters.")
claim.use("step-1", "While all cells pass, these layers hold C(W)x plus a constant offset.")
claim.use("step-2", "The last entry of u = C(W)x is y.")
u = sequences("u")
total, offset, reach = reals("w_sum o U")
rule = rules.passing_layer([total], offset, reach)
claim.show(
    """A filter whose taps add up to w_sum multiplies the offset o by that. A constant bias turns
    it into a new offset U, under which every cell passes.""",
    Eq(relu(u[i] + total * offset - cells("bias", rule.at, rule.fill)(i)), u[i] + reach),
    given=abs(u[i]) <= reach,
)
linear_rule = rules.last_linear_layer([total], offset, t, reach)
claim.show(
    "The last linear layer leaves relu(y − t₀) in the last cell, and kills the others.",
    Eq(
        relu(u[i] + total * offset - cells("bias", linear_rule.at, linear_rule.fill)(i)),
        cells("h", {LAST: relu(y - t)})(i),
    ),
    given=[d >= 2, *IS_CELL, Eq(u[d - 1], y), abs(u[i]) <= reach],
)

# %% One layer for each piece, d ≥ 3
claim.cite(
    "continuity on compact sets",
    """The partial sums are bounded. So some K, added by the first piece's layer (later ones take
    K = 0), keeps them all ≥ 0, and some B ≥ 0 is above cⱼ times each of them.""",
)
state, piece_rule = cells("h", {LAST: relu(y - t), 0: G}), rules.piece_layer(c, length, K, kill)
new_sum = G + c * relu(y - t) + K
claim.show(
    """Let d ≥ 3. The last cell holds relu(y − t) for the current knot t, and cell 0 the sum G so
    far. One layer adds the next term to the sum, and moves the knot on by the piece's length ℓ.""",
    Eq(after(piece_rule, state), cells("h_new", {LAST: relu(y - t - length), 0: new_sum})(i)),
    given=[d >= 3, *IS_CELL, length > 0, new_sum >= 0, kill >= 0, kill >= c * G],
)

# %% Width 2
rho, m, ahead = reals("rho m G_next")
state = cells("h", {LAST: rho * relu(y - t), 0: G})
narrow_rule = rules.narrow_piece_layer(c, length, K, rho, ahead)
new_sum, new_rho = G + c * rho * relu(y - t) + K, rho + c * m
claim.show(
    """At d = 2 the sum leaks into the other cell. Let that cell carry a factor ρ, and let G have
    the slope m beyond t and the value G_next at the next knot. The leak then only changes ρ.""",
    Eq(
        after(narrow_rule, state),
        cells("h_new", {LAST: new_rho * relu(y - t - length), 0: new_sum})(i),
    ),
    given=[
        *(Eq(d, 2), *IS_CELL, length > 0, new_sum >= 0, new_rho > 0),
        Implies(y >= t, Eq(G, ahead + m * (y - t - length))),
        Implies(y <= t, c * (G - ahead) <= rho * length),
    ],
)
delta, change = reals("delta z")
claim.show(
    """Keep ε times the sum in cell 0, so that cρ = εcⱼ. For small ε, one small δ bounds εcⱼ, the
    slope m and G − G_next. If z is either of the last two, cz is of second order.""",
    abs(c * change) <= 2 * delta**2,
    given=[2 * rho >= 1, abs(c * rho) <= delta, abs(change) <= delta],
)
drift, count, done = reals("eta N j")
claim.show(
    """Write η = 2δ², and take ε so small that 2Nη ≤ 1 and 2η ≤ ℓ for every piece. Then ρ, which
    starts at 1, stays at least ½, and both conditions of the width-2 layer hold.""",
    [abs(new_rho - 1) <= (done + 1) * drift, 2 * new_rho >= 1, c * (G - ahead) <= rho * length],
    given=[
        *(abs(rho - 1) <= done * drift, done >= 0, done + 1 <= count),
        *(abs(c * m) <= drift, abs(c * (G - ahead)) <= drift),
        *(2 * count * drift <= 1, 2 * drift <= length),
    ],
)
claim.cite("induction", "After N layers, cell 0 holds the whole sum plus K (times ε if d = 2).")

# %% The constant, and form (5)
constant_rule = rules.constant_layer()
claim.show(
    """The last cell is 0 by now, since y ≤ t_N. One more layer makes it 1, so the readout can
    add the constant f(t₀) − K.""",
    Eq(
        after(constant_rule, cells("h", {LAST: relu(y - t), 0: G})),
        cells("h_new", {LAST: 1, 0: G})(i),
    ),
    given=[d >= 2, *IS_CELL, y <= t, G >= 0],
)
special = {
    cell for rule in (linear_rule, piece_rule, narrow_rule, constant_rule) for cell in rule.at
}
claim.show(
    "Every bias is constant but in the cells marked here, and form (5) ties none of those.",
    Eq(cells("marked", dict.fromkeys(sorted(special), 1))(i), 0),
    given=[s >= 2, i >= s, i <= d - s - 1],
)
claim.cite(
    "continuity on compact sets",
    "A small number in place of each zero tap moves the output uniformly little.",
)

# %% Numeric evidence
digits = evidence_digits()
for profile, direction, constant, exponent in [
    (sin(3 * t), (1, -1, 0, 2, 1, 1), 3, 1),
    (sqrt(abs(t)), (1, 0, 0, 0, 1), 1, "1/2"),
]:
    rows, agrees = compare_at_high_precision(profile, direction, constant, exponent, digits)
    claim.observe(
        f"""f = {profile} along {direction}, whose filter factors are irrational. The networks run
        layer by layer in mpmath at {digits} digits. At sample points of [−½, ½]ᵈ they match their
        broken line to that precision, and their error stays below the Hölder bound.""",
        rows,
        agrees=agrees,
    )

if __name__ == "__main__":
    present(claim)
