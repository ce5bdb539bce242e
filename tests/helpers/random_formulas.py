"""Seeded random formulas in t from the whole grammar, each with its own evaluator.

Nothing here comes from the package. Values are exact fractions while they can be, and then
mpmath's numbers, so that a formula can be tried at the very edge of its domain.

    sample = random_formula(random.Random(1), depth=2)
    sample.text, sample.value(Fraction(1, 3))
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import mpmath

mp = mpmath.mp.clone()
mp.dps = 250
_NEAR, _HUGE = mp.mpf(10) ** -120, 10**40


class TooClose(Exception):
    """Rounding could decide the answer, or the numbers are too large to follow."""


class _Undefined(Exception):
    pass


class Sample(NamedTuple):
    text: str
    compute: Callable

    def value(self, t):
        """An mpmath number, or None where the formula is undefined. May raise `TooClose`."""
        try:
            return real(self.compute(t))
        except _Undefined:
            return None


def real(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction | int) else mp.mpf(x)


def _is_exact(*values):
    return all(isinstance(x, Fraction | int) for x in values)


def _arithmetic(operation):
    return lambda x, y: (
        operation(Fraction(x), y) if _is_exact(x, y) else operation(real(x), real(y))
    )


_add, _subtract, _multiply = map(_arithmetic, (operator.add, operator.sub, operator.mul))


def _sign(x, level=0):
    x = _subtract(x, level)
    if not _is_exact(x) and abs(x) < _NEAR:
        raise TooClose
    return (x > 0) - (x < 0)


def _require(holds):
    if not holds:
        raise _Undefined


def _divide(x, y):
    _require(_sign(y))
    return _arithmetic(operator.truediv)(x, y)


def _floor(x):
    if not _is_exact(x):
        _sign(x, int(mp.nint(x)))
    return math.floor(x) if _is_exact(x) else int(mp.floor(x))


def _smooth(function, domain=lambda x: True, largest=_HUGE):
    def compute(x):
        _require(domain(x))
        if abs(x) > largest:
            raise TooClose
        return function(real(x))

    return compute


_exp = _smooth(mp.exp, largest=90)
_log = _smooth(mp.log, lambda x: _sign(x) > 0)


def _integer_power(x, n):
    return _divide(1, x**-n) if n < 0 else x**n


def _real_power(x, y):
    if _sign(x) > 0:
        return _exp(_multiply(y, _log(x)))
    if not _sign(y, _floor(_add(y, Fraction(1, 2)))):
        raise TooClose  # Whether this counts as an integer power depends on how y is written.
    _require(_sign(x) == 0 and _sign(y) > 0)
    return 0


def _odd_root(x, n):
    return _multiply(_sign(x), _real_power(abs(x), Fraction(1, n)))


def _mod(x, y):
    return _subtract(x, _multiply(y, _floor(_divide(x, y))))


def _greater(x, y):
    return x if real(x) > real(y) else y


def _lesser(x, y):
    return x if real(x) < real(y) else y


def _versus_one(*signs):
    return lambda x: _sign(abs(x), 1) in signs


# Defined for every argument.
TOTAL = {
    "-({})": operator.neg,
    "({})^2": lambda x: x**2,
    "({})³": lambda x: x**3,
    "({})**0": lambda x: 1,
    "|({})|": abs,
    "relu({})": lambda x: _greater(x, 0),
    "sign({})": _sign,
    "heaviside({})": lambda x: Fraction(_sign(x) + 1, 2),
    "Heaviside({}, 1)": lambda x: int(_sign(x) >= 0),
    "floor({})": _floor,
    "⌈{}⌉": lambda x: -_floor(-x),
    "frac({})": lambda x: _mod(x, 1),
    "(({}) % 2)": lambda x: _mod(x, 2),
    "clip({}, -1, 1/2)": lambda x: _lesser(_greater(x, -1), Fraction(1, 2)),
    "cbrt({})": lambda x: _odd_root(x, 3),
    "root({}, 5)": lambda x: _odd_root(x, 5),
    "e^({})": _exp,
    "2^({})": lambda x: _real_power(2, x),
    "sin(pi*({}))": _smooth(mp.sinpi),
    "cos(2 pi ({}))": _smooth(lambda x: mp.cospi(2 * x)),
    "sin^2({})": _smooth(lambda x: mp.sin(x) ** 2),
    "np.sinc({})": _smooth(mp.sincpi),
    "sympy.sinc({})": _smooth(mp.sinc),
    "sigmoid({})": _smooth(mp.sigmoid, largest=90),
    "softplus({})": _smooth(lambda x: mp.log1p(mp.exp(x)), largest=90),
    "silu({})": _smooth(lambda x: x * mp.sigmoid(x), largest=90),
    "gelu({})": _smooth(lambda x: x * mp.ncdf(x), largest=90),
    **{f"{f}({{}})": _smooth(getattr(mp, f)) for f in ("sin", "cos", "atan", "asinh")},
    "acot({})": _smooth(mp.acot, lambda x: _sign(x) is not None),
    **{
        f"{f}({{}})": _smooth(getattr(mp, f), largest=90)
        for f in ("exp", "expm1", "sinh", "cosh", "tanh", "sech", "erf", "erfc")
    },
    "{} + {}": _add,
    "{} - ({})": _subtract,
    "({})*({})": _multiply,
    "({})({})": _multiply,
    "max({}, {})": _greater,
    "min({}, {})": _lesser,
}
PARTIAL = {
    "1/({})": lambda x: _divide(1, x),
    "({})^-2": lambda x: _integer_power(x, -2),
    "sqrt({})": lambda x: _real_power(x, Fraction(1, 2)),
    "({})^(1/3)": lambda x: _real_power(x, Fraction(1, 3)),
    "({})^(-3/2)": lambda x: _real_power(x, Fraction(-3, 2)),
    "root({}, 4)": lambda x: _real_power(x, Fraction(1, 4)),
    "ln({})": _log,
    "log2({})": lambda x: _log(x) / mp.log(2),
    "log10({})": lambda x: _log(x) / mp.log(10),
    "log1p({})": lambda x: _log(_add(x, 1)),
    **{
        f"{f}({{}})": _smooth(getattr(mp, f), lambda x: _sign(mp.cos(real(x))))
        for f in ("tan", "sec")
    },
    **{
        f"{f}({{}})": _smooth(getattr(mp, f), lambda x: _sign(x) and _sign(mp.sin(real(x))))
        for f in ("cot", "csc")
    },
    **{f"{f}({{}})": _smooth(getattr(mp, f), _sign, 90) for f in ("coth", "csch", "acsch")},
    **{f"{f}({{}})": _smooth(getattr(mp, f), _versus_one(-1, 0)) for f in ("asin", "acos")},
    **{f"{f}({{}})": _smooth(getattr(mp, f), _versus_one(0, 1)) for f in ("asec", "acsc")},
    "atanh({})": _smooth(mp.atanh, _versus_one(-1)),
    "acoth({})": _smooth(mp.acoth, _versus_one(1)),
    "acosh({})": _smooth(mp.acosh, lambda x: _sign(x, 1) >= 0),
    "asech({})": _smooth(mp.asech, lambda x: _sign(x) > 0 and _sign(x, 1) <= 0),
    "({})/({})": _divide,
    "({})^({})": _real_power,
    "mod({}, {})": _mod,
    "log({}, {})": lambda x, b: _require(_sign(b, 1)) or _log(x) / _log(b),
    # Parts that cancel, and the shapes that the package rewrites.
    "({0}) - ({0})": lambda x: 0,
    "0*({})": lambda x: 0,
    "({0})/({0})": lambda x: _divide(x, x),
    "1/(1/({}))": lambda x: _divide(1, _divide(1, x)),
    "sqrt({})^2": lambda x: _real_power(x, Fraction(1, 2)) ** 2,
    "exp(log({}))": lambda x: _exp(_log(x)),
    "log(exp({}))": lambda x: _log(_exp(x)),
    "({0})^2 log({0})": lambda x: _multiply(x**2, _log(x)),
    "({0}) log(-3({0}))": lambda x: _multiply(x, _log(-3 * x)),
    "({0}) log(abs({0}))": lambda x: _multiply(x, _log(abs(x))),
    "({0})^(2/3) log({0})": lambda x: _multiply(_real_power(x, Fraction(2, 3)), _log(x)),
    "({0})^(({0})({1}))": lambda x, y: _real_power(x, _multiply(x, y)),
    "3exp({0})/(2exp({1}) - exp({0}))": lambda x, y: _divide(3 * _exp(x), 2 * _exp(y) - _exp(x)),
    "log(3exp({}) - 2exp({}))": lambda x, y: _log(3 * _exp(x) - 2 * _exp(y)),
    "sqrt(({0})^2 - ({0})({1}) + ({1})^2)": lambda x, y: _real_power(
        _add(_subtract(x**2, _multiply(x, y)), y**2), Fraction(1, 2)
    ),
    "sqrt(({0})^2 - 3({0})({1}) + ({1})^2)": lambda x, y: _real_power(
        _add(_subtract(x**2, 3 * _multiply(x, y)), y**2), Fraction(1, 2)
    ),
}
_COMPARISONS = {"<": [-1], "<=": [-1, 0], "=": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1]}
_NEAR_INTEGERS = ["0.0000001", "0.9999999", "1.0000001", "2.000000000001", "1e-20", "-0.99999999"]
_PLAIN = ["0", "1", "-1", "2", "3", "1/2", "1/3", "-3/4", "16"]
_IRRATIONAL = {"pi": +mp.pi, "e": +mp.e, "erf(8)": mp.erf(8), "sqrt(2)": mp.sqrt(2)}


def random_formula(rng, depth, is_total=False):
    """A formula of at most this depth. If `is_total`, it is defined for every t."""
    if depth == 0 or rng.random() < 0.1:
        return _leaf(rng)

    def part():
        return random_formula(rng, depth - 1, is_total)

    if rng.random() < 0.15:
        return _piecewise(rng, part, is_total)
    forms = TOTAL if is_total or rng.random() < 0.55 else PARTIAL
    binary = [form for form in forms if form.count("{}") == 2 or "{1}" in form]
    form = rng.choice(binary if rng.random() < 0.3 else list(forms))
    parts = [part() for _ in range(2 if form in binary else 1)]

    def compute(t):
        value = forms[form](*(part.compute(t) for part in parts))
        if abs(value) > _HUGE:
            raise TooClose
        return value

    return Sample(form.format(*(part.text for part in parts)), compute)


def _constant(rng):
    if rng.random() < 0.15:
        text = rng.choice(list(_IRRATIONAL))
        return text, _IRRATIONAL[text]
    text = rng.choice(_NEAR_INTEGERS if rng.random() < 0.4 else _PLAIN)
    return f"({text})", Fraction(text)


def _leaf(rng):
    text, c = _constant(rng)
    return rng.choice(
        [
            Sample("t", lambda t: t),
            Sample("t", lambda t: t),
            Sample(text, lambda t: c),
            Sample(f"{text}*t", lambda t: _multiply(c, t)),
            Sample(f"(t - {text})", lambda t: _subtract(t, c)),
            Sample(f"({text} - 2t)", lambda t: _subtract(c, 2 * t)),
        ]
    )


def _piecewise(rng, part, is_total):
    branches = [(part(), _condition(rng, part)) for _ in range(rng.randint(1, 2))]
    if is_total or rng.random() < 0.8:
        branches.append((part(), Sample("True", lambda t: True)))

    def compute(t):
        for value, condition in branches:
            if condition.compute(t):
                return value.compute(t)
        raise _Undefined

    pairs = ", ".join(f"({value.text}, {condition.text})" for value, condition in branches)
    return Sample(f"Piecewise({pairs})", compute)


def _condition(rng, part):
    """Python's own `and`, `or` and `if` supply the short circuits."""
    p, q, r = (_comparison(rng, part) for _ in range(3))
    return rng.choice(
        [
            p,
            p,
            Sample(f"not {p.text}", lambda t: not p.compute(t)),
            Sample(f"{p.text} and {q.text}", lambda t: p.compute(t) and q.compute(t)),
            Sample(f"({p.text}) | ({q.text})", lambda t: p.compute(t) or q.compute(t)),
            Sample(
                f"ITE({p.text}, {q.text}, {r.text})",
                lambda t: q.compute(t) if p.compute(t) else r.compute(t),
            ),
        ]
    )


def _comparison(rng, part):
    left, right, sign = part(), _leaf(rng), rng.choice(list(_COMPARISONS))
    return Sample(
        f"{left.text} {sign} {right.text}",
        lambda t: _sign(left.compute(t), right.compute(t)) in _COMPARISONS[sign],
    )
