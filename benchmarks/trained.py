"""`measure` on trained networks, beside HiGHS and Marabou. Needs torch, scipy and maraboupy.

We enclose the largest error against the target to 1%. The others only bound the largest output to
1%, in floating point. Each run has a process of its own, and the same limit on CPU time.
"""

import argparse
import multiprocessing
import os
import resource
import time
from itertools import product

import numpy as np
from maraboupy import MarabouCore
from scipy.optimize import Bounds, LinearConstraint, milp
from tables import header, row
from training import train

from symbolic_pcnn import Ridge, measure

CASES = [  # The profile, its directions, and the depth.
    ("sin(3t)", "1,1", 12),
    ("t1*t2", "1,1,0; 0,1,-1", 24),
    ("sin(t1*t2) + t3*t4", "1,0,0,0; 0,1,0,0; 0,0,1,0; 0,0,0,1", 10),
    ("exp(-t^2)", "1,-1,0,1,-1", 10),
    ("sin(t1)*cos(t2)", "1,1,0,0,1,0; 0,1,-1,1,0,-1", 16),
    ("abs(t - 1)", "1,1,0,-1,1,0,1,-1", 8),
    ("sin(2t)", "1,1,0,-1,1,0,1,-1", 20),
]


def layers_of(network):
    """Each layer's matrix and bias, and bounds on its sums by interval and affine arithmetic."""
    arrays, d = network.to_numpy(), network.width
    centre, spread, lo, hi = np.full(d, 0.5), np.eye(d) / 2, np.zeros(d), np.ones(d)
    for taps, bias in zip(arrays.taps, arrays.biases, strict=True):
        matrix = sum(tap * np.roll(np.eye(d), k, 0) for k, tap in enumerate(taps))
        middle, radius = matrix @ (lo + hi) / 2 - bias, abs(matrix) @ (hi - lo) / 2
        centre, spread = matrix @ centre - bias, matrix @ spread
        lo = np.maximum(middle - radius, centre - abs(spread).sum(axis=1)) - 1e-9
        hi = np.minimum(middle + radius, centre + abs(spread).sum(axis=1)) + 1e-9
        yield matrix, bias, lo, hi
        slope = (hi / (hi - lo)).clip(0, 1)
        gap = slope * np.maximum(-lo, 0) / 2
        centre, spread = slope * centre + gap, np.hstack([slope[:, None] * spread, np.diag(gap)])
        lo, hi = lo.clip(0), hi.clip(0)


def ours(network, target):
    return float(measure(network, target).sup.upper)


def highs(network, _):
    """The usual mixed-integer program: d outputs h and d switches a for each layer."""
    d, size = network.width, network.width * (2 * network.depth + 1)
    cells = np.eye(size).reshape(-1, d, size)
    least, most, constraints = [np.zeros(d)], [np.ones(d)], []
    state = cells[0]
    for j, (matrix, bias, lo, hi) in enumerate(layers_of(network)):
        h, a, z = cells[2 * j + 1], cells[2 * j + 2], matrix @ state
        constraints += [
            LinearConstraint(h - z, lb=-bias),
            LinearConstraint(h - z - lo[:, None] * a, ub=-bias - lo),
            LinearConstraint(h - hi[:, None] * a, ub=0),
        ]
        least += [lo.clip(0), lo > 0]
        most += [hi.clip(0), hi > 0]
        state = h
    is_switch = np.repeat([0, *[0, 1] * network.depth], d)
    result = milp(
        -network.to_numpy().readout @ state,
        constraints=constraints,
        integrality=is_switch,
        bounds=Bounds(np.concatenate(least), np.concatenate(most)),
        options={"mip_rel_gap": 0.01},
    )
    return -result.fun


def marabou(network, _):
    """Asks whether the output can pass the largest one seen by 1%, until it cannot."""
    samples = np.random.default_rng(0).uniform(-0.5, 1.5, (20_000, network.width)).clip(0, 1)
    best = network.evaluate_batch([*samples, *product((0, 1), repeat=network.width)]).max()
    while (larger := output_above(network, best + max(abs(best) / 100, 1e-4))) is not None:
        best = larger
    return best


def output_above(network, threshold):
    d, query = network.width, MarabouCore.InputQuery()
    output = d * (2 * network.depth + 1)
    query.setNumberOfVariables(output + 1)

    def define(variable, weights, inputs, bias):
        equation = MarabouCore.Equation()
        for weight, source in zip([*weights, -1], [*inputs, variable], strict=True):
            if weight:
                equation.addAddend(weight, source)
        equation.setScalar(bias)
        query.addEquation(equation)

    def bound(variable, lo, hi):
        query.setLowerBound(variable, lo)
        query.setUpperBound(variable, hi)

    state = range(d)
    for i in state:
        bound(i, 0, 1)
        query.markInputVariable(i, i)
    for matrix, bias, lo, hi in layers_of(network):
        for i in range(d):
            z = state.stop + i
            define(z, matrix[i], state, bias[i])
            bound(z, lo[i], hi[i])
            MarabouCore.addReluConstraint(query, z, z + d)
        state = range(state.stop + d, state.stop + 2 * d)
    define(output, network.to_numpy().readout, state, 0)
    query.markOutputVariable(output, 0)
    query.setLowerBound(output, threshold)
    options = MarabouCore.Options()
    options._verbosity = 0
    answer, values, _ = MarabouCore.solve(query, options, os.devnull)
    if answer not in ("sat", "unsat"):
        raise RuntimeError(f"Marabou answered {answer}")
    return values[output] if answer == "sat" else None


def timed(solver, network, target, limit):
    """The answer and its CPU time, or None past the limit."""

    def run(pipe):
        resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))
        pipe.send((solver(network, target), time.process_time()))

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=run, args=(sender,))
    process.start()
    process.join()
    if process.exitcode not in (0, -9):
        raise SystemExit(f"{solver.__name__} failed with status {process.exitcode}")
    return receiver.recv() if receiver.poll() else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int, default=60, help="CPU seconds for each run")
    limit, totals = parser.parse_args().limit, np.zeros(3)
    header("Target", "Width", "Depth", "Error", "Ours", "HiGHS", "Marabou")
    for profile, directions, depth in CASES:
        target = Ridge(profile, directions)
        network = train(target, depth)
        network.to_numpy()  # All three need this module, and no run should pay for its import.
        runs = [timed(solver, network, target, limit) for solver in (ours, highs, marabou)]
        totals += [run[1] if run else limit for run in runs]
        times = [f"{run[1]:.2g} s" if run else f"over {limit} s" for run in runs]
        row(f"`{profile}`", network.width, depth, runs[0] and f"{runs[0][0]:.3g}", *times)
    row("Total, with stopped runs at the limit", "", "", "", *(f"{t:.0f} s" for t in totals))


if __name__ == "__main__":
    main()
