"""Builds terms in a normal form: like parts are collected, and exact values are worked out.

Each rule keeps both the value and the domain, so `log(t) - log(t)` becomes `0 log(t)`, and `t/t`
stays as it is.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from flint import fmpq

from symbolic_pcnn.errors import LimitError
from symbolic_pcnn.terms.term import ONE, PI, UNDEFINED, ZERO, Rules, Term, apply, number

MAX_DIGITS = 50_000
_MAX_BITS = MAX_DIGITS * 3322 // 1000

_HALF = fmpq(1, 2)
_SQUARED_CHORDS = {fmpq(0): 4, fmpq(1, 6): 3, fmpq(1, 4): 2, fmpq(1, 3): 1, _HALF: 0}  # 4 cos² πr
_VALUES = {
    ("exp", ZERO): ONE,
    ("log", ONE): ZERO,
    **{(op, ZERO): ZERO for op in ("asin", "atan", "asinh", "erf", "xlogx")},
    **{("asin", number(sign)): PI * fmpq(sign, 2) for sign in (1, -1)},
    **{("asin", number(fmpq(sign, 2))): PI * fmpq(sign, 6) for sign in (1, -1)},
    **{("atan", number(sign)): PI * fmpq(sign, 4) for sign in (1, -1)},
}


class Factors(NamedTuple):
    """`coefficient * above / below`. The counts are exponents."""

    coefficient: fmpq
    above: Counter[Term]
    below: Counter[Term]

    def term(self) -> Term:
        powers = [*self.above.items(), *((base, -n) for base, n in self.below.items())]
        exponent = total(base.args[0] * n for base, n in powers if base.op == "exp")
        parts = [function("exp", exponent)]
        for base, n in powers:
            if base.op == "power" and base.is_nonzero_constant:  # A root of a number.
                x, p = base.args[0], base.args[1].value * n
                parts += [power(x, number(p.floor())), power(x, number(p - p.floor()))]
            elif base.op != "exp":
                parts.append(base**n)
        size = math.prod((x.value for x in parts if x.op == "number"), start=self.coefficient)
        others = _in_order(x for x in parts if x.op != "number") or [ONE]
        return total([_balanced(Term.__mul__, others) * size])


def summands(*terms: Term) -> dict[Term, fmpq]:
    """The sum of the terms, as a coefficient for each part. That of `ONE` is the constant."""
    found: dict[Term, fmpq] = {}
    pending = [(term, fmpq(1)) for term in terms]
    while pending:
        term, scale = pending.pop()
        if term.op == "add":
            pending += [(arg, scale) for arg in term.args]
        elif term.op == "mul" and term.args[1].op == "number":
            pending.append((term.args[0], scale * term.args[1].value))
        else:
            part, size = (ONE, term.value) if term.op == "number" else (term, 1)
            found[part] = _within_limit(found.get(part, 0) + scale * size)
    return found


def factors(*terms: Term) -> Factors:
    coefficient, above, below = fmpq(1), Counter[Term](), Counter[Term]()
    pending = list(terms)
    while pending:
        term = pending.pop()
        if term.op == "mul":
            pending += term.args
        elif term.op == "number":
            coefficient = _within_limit(coefficient * term.value)
        else:
            base, n = (term.args[0], term.value) if term.op == "pow" else (term, 1)
            (above if n > 0 else below)[base] += abs(n)
    common = Counter({base: n for base, n in (above & below).items() if base.is_nonzero_constant})
    return Factors(coefficient, above - common, below - common)


def total(terms: Iterable[Term]) -> Term:
    """The sum. Its sign is drawn out, so that `1 - t` is seen to be the opposite of `t - 1`."""
    sizes = summands(*terms)
    if UNDEFINED in sizes:
        return UNDEFINED
    parts = _in_order(part for part in sizes if sizes[part] or not part.is_total) or [ZERO]
    sign = -1 if len(parts) > 1 and sizes[parts[0]] < 0 else 1
    return _balanced(Term.__add__, [part * (sign * sizes.get(part, 1)) for part in parts]) * sign


def product(*terms: Term) -> Term:
    return factors(*terms).term()


def integer_power(base: Term, n: int) -> Term:
    coefficient, above, below = factors(base)
    if n == 0:
        return total([base * 0, ONE])
    if n < 0 and (coefficient == 0 or below):  # 1/(1/t) is not t at 0.
        return UNDEFINED if base is ZERO else base**n
    _require_bits((coefficient.height_bits() - 1) * abs(n))
    above, below = (Counter({x: k * abs(n) for x, k in side.items()}) for side in (above, below))
    return Factors(coefficient**n, *((above, below) if n > 0 else (below, above))).term()


def power(base: Term, exponent: Term) -> Term:
    """Only an exponent that is an integer allows a negative base."""
    p = exponent.value if exponent.op == "number" else None
    if p is not None and p.q == 1:
        return integer_power(base, int(p.p))
    if base.op == "exp":
        return function("exp", product(base.args[0], exponent))
    if p is not None and base.op == "number":
        x = base.value
        if x <= 0:
            return ZERO if x == 0 and p > 0 else UNDEFINED
        index = int(min(p.q, x.height_bits() + 1))  # Past this, only 1 is a perfect power.
        if (root := fmpq(x.p.root(index), x.q.root(index))) ** index == x:
            return integer_power(number(root), int(p.p))
    return apply("power", base, exponent)


def function(op: str, x: Term) -> Term:
    """One of the operations that take a single term."""
    if x is UNDEFINED or (op, x) in _VALUES:
        return _VALUES.get((op, x), UNDEFINED)
    if op in ("sin", "cos") and (x is ZERO or summands(x).keys() == {PI}):
        return _cosine_of_pi_times(summands(x).get(PI, fmpq(0)) - (_HALF if op == "sin" else 0))
    if op == "log" and x.op == "exp":
        return x.args[0]
    if op == "abs":
        return number(abs(x.value)) if x.op == "number" else apply("abs", _unsigned(x))
    if x.op == "number":
        if op == "floor":
            return number(x.value.floor())
        if (op == "log" and x.value <= 0) or (op == "asin" and abs(x.value) > 1):
            return UNDEFINED
    return apply(op, x)


def maximum(*terms: Term) -> Term:
    values = [term.value for term in terms if term.op == "number"]
    parts = [term for term in dict.fromkeys(terms) if term.op != "number"]
    parts += [number(max(values))] if values else []
    return _balanced(partial(apply, "max"), _in_order(parts))


def where(test: Term, negative: Term, zero: Term, positive: Term) -> Term:
    if test.op == "number":
        return negative if test.value < 0 else positive if test.value > 0 else zero
    if _unsigned(test) is not test:
        return apply("where", _unsigned(test), positive, zero, negative)
    return apply("where", test, negative, zero, positive)


def substitute(term: Term, values: Sequence[Term]) -> Term:
    """The term with these values for its variables, in normal form.

    >>> from symbolic_pcnn.terms.term import variable
    >>> substitute(function("sin", PI * variable(0)), [number(3)]) is ZERO
    True
    """
    return term.program.run(_RULES, values)[0]


def _unsigned(term: Term) -> Term:
    """The term, or its opposite if it has a negative coefficient."""
    has_minus = term.op == "mul" and term.args[1].op == "number" and term.args[1].value < 0
    return total([-term]) if has_minus else term


def _cosine_of_pi_times(r: fmpq) -> Term:
    r = abs(r - 2 * ((r + 1) / 2).floor())  # Now in [0, 1].
    sign, r = (1, r) if r <= _HALF else (-1, 1 - r)
    if r in _SQUARED_CHORDS:
        return power(number(_SQUARED_CHORDS[r]), number(_HALF)) * fmpq(sign, 2)
    return apply("cos", PI * r) * sign


def _in_order(terms: Iterable[Term]) -> list[Term]:
    """An order that depends on the terms alone, with numbers last."""
    return sorted(terms, key=lambda term: (term.op == "number", term.is_constant, term.digest))


def _balanced(join: Callable[[Term, Term], Term], terms: Sequence[Term]) -> Term:
    half = len(terms) // 2
    return join(_balanced(join, terms[:half]), _balanced(join, terms[half:])) if half else terms[0]


def _within_limit(value: fmpq) -> fmpq:
    _require_bits(value.height_bits())
    return value


def _require_bits(bits: int) -> None:
    if bits > _MAX_BITS:
        raise LimitError(f"this needs a number past the limit of {MAX_DIGITS:,} digits")


_RULES: Rules = {
    "number": number,
    "pi": lambda: PI,
    "undefined": lambda: UNDEFINED,
    "add": lambda *terms: total(terms),
    "mul": product,
    "pow": integer_power,
    "power": power,
    "where": where,
    "max": maximum,
    **{op: partial(function, op) for op in ("exp", "log", "xlogx", "erf", "abs", "floor")},
    **{op: partial(function, op) for op in ("sin", "cos", "asin", "atan", "asinh")},
}
