"""`measure` on trained networks, beside HiGHS and Marabou. Needs torch, scipy and maraboupy.

We enclose the largest error against the target to 1%. The others only bound the largest first
output to 1%, in floating point. They are handed the unrolled network and bounds on all its cells,
outside their time. Each run has a process of its own and the same limit, and a quick one
is repeated there for a second, and counts with its least CPU time.
"""

import argparse
import multiprocessing
import os
import time

import numpy as np
from maraboupy import MarabouCore
from scipy.optimize import Bounds, LinearConstraint, milp
from tables import header, row
from training import RULES, train, train_field, train_plain

from symbolic_pcnn import Ridge, measure
from symbolic_pcnn.checker.regions.network_planes import Prepared
from symbolic_pcnn.checker.regions.parts import Parts
from symbolic_pcnn.checker.regions.polytope_planes import OnPolytopes
from symbolic_pcnn.networks.certification.measure import posed

PERIODIC = [  # The profile, its directions, and the depth.
    ("sin(3t)", "1,1", 12),
    ("t1*t2", "1,1,0; 0,1,-1", 24),
    ("sin(t1*t2) + t3*t4", "1,0,0,0; 0,1,0,0; 0,0,1,0; 0,0,0,1", 10),
    ("exp(-t^2)", "1,-1,0,1,-1", 10),
    ("sin(t1)*cos(t2)", "1,1,0,0,1,0; 0,1,-1,1,0,-1", 16),
    ("abs(t - 1)", "1,1,0,-1,1,0,1,-1", 8),
    ("sin(2t)", "1,1,0,-1,1,0,1,-1", 20),
]
FIELDS = [  # The rule, the hidden layers' taps along each axis, and their channels.
    ("Lorenz 96", (5, 1), 32),
    ("Burgers", (3, 3), 16),
    ("Gray-Scott", (3, 1), 24),
    ("Burgers", (3, 3, 3), 16),
    ("Burgers", (5, 5), 16),
    ("Fisher", (3, 1), 16),
]


def periodic_cases():
    for profile, directions, depth in PERIODIC:
        target = Ridge(profile, directions)
        yield f"`{profile}`, depth {depth}", (train(target, depth), target, None)
    yield "`sin(2t)`, depth 4", (train_plain(16), Ridge("sin(2t)", [0, 1, -1, *[0] * 13]), None)


def field_cases():
    for name, taps, channels in FIELDS:
        label = f"{name}, taps {'-'.join(map(str, taps))}, {channels} channels"
        yield label, (train_field(name, taps, channels), *RULES[name])


class Unrolled:
    """The variables v are the axes, then the ReLUs. Cell i is `rows[i] . v + bias[i]`."""

    def __init__(self, question):
        flat = posed(*question, "1%")[0].spec.flat
        cube = Parts.whole(flat)
        prepared = Prepared(flat, cube.numbers)
        OnPolytopes(prepared, cube)
        self.axes, self.output = flat.axes, flat.layers[-1].cells.start
        self.lo, self.hi, self.layers = cube.lo[0], cube.hi[0], prepared.layers
        self.rows, self.bias = np.zeros((flat.size, self.output)), np.zeros(flat.size)
        states = [slice(flat.axes), *(layer.cells for layer in flat.layers)]
        for layer in prepared.layers:
            self.bias[layer.cells] = layer.bias
            for source, block in layer.blocks.items():
                self.rows[layer.cells, states[source]] = block.T

    def outputs(self, u):
        v = np.zeros((self.output, len(u)))
        v[: self.axes] = u.T
        for cells, *_ in self.layers[:-1]:
            v[cells] = np.maximum(self.rows[cells] @ v + self.bias[cells, None], 0)
        return self.rows[self.output] @ v + self.bias[self.output]


def ours(question, _):
    return float(measure(*question).sup.upper)


def highs(_, net):
    """The usual mixed-integer program: a value h and a switch a for each ReLU."""
    relus, n = slice(net.axes, net.output), net.axes
    lo, hi, bias = net.lo[relus], net.hi[relus], net.bias[relus]
    variables = np.eye(net.output + len(lo) + 1)  # The last is 1, so that the gap is relative.
    h, a = variables[relus], variables[net.output : -1]
    z = net.rows @ variables[: net.output]
    result = milp(
        -z[net.output] - net.bias[net.output] * variables[-1],
        constraints=[
            LinearConstraint(h - z[relus], lb=bias),
            LinearConstraint(h - z[relus] - lo[:, None] * a, ub=bias - lo),
            LinearConstraint(h - hi[:, None] * a, ub=0),
        ],
        integrality=a.sum(axis=0),
        bounds=Bounds(
            [*[-1] * n, *lo.clip(0), *(lo > 0), 1], [*[1] * n, *hi.clip(0), *(hi > 0), 1]
        ),
        options={"mip_rel_gap": 0.01},
    )
    return -result.fun


def marabou(_, net):
    """Asks whether the output can pass the largest one seen by 1%, until it cannot."""
    best = net.outputs(np.random.default_rng(0).uniform(-2, 2, (5000, net.axes)).clip(-1, 1)).max()
    while (larger := output_above(net, best + max(abs(best) / 100, 1e-4))) is not None:
        best = larger
    return best


def output_above(net, threshold):
    query, cells = MarabouCore.InputQuery(), range(net.axes, net.output + 1)
    sums = {cell: net.output + i for i, cell in enumerate(cells)}
    query.setNumberOfVariables(net.output + len(sums))
    for axis in range(net.axes):
        query.markInputVariable(axis, axis)
    for cell in range(net.output + 1):
        z = sums.get(cell, cell)
        query.setLowerBound(z, threshold if cell == net.output else net.lo[cell])
        query.setUpperBound(z, net.hi[cell])
    for cell, z in sums.items():
        equation = MarabouCore.Equation()
        for source in np.flatnonzero(net.rows[cell]).tolist():
            equation.addAddend(net.rows[cell, source], source)
        equation.addAddend(-1, z)
        equation.setScalar(-net.bias[cell])
        query.addEquation(equation)
        if cell < net.output:
            MarabouCore.addReluConstraint(query, z, cell)
    query.markOutputVariable(sums[net.output], 0)
    options = MarabouCore.Options()
    options._verbosity = 0
    answer, values, _ = MarabouCore.solve(query, options, os.devnull)
    if answer not in ("sat", "unsat"):
        raise RuntimeError(f"Marabou answered {answer}")
    return values[sums[net.output]] if answer == "sat" else None


def timed(solver, arguments, limit):
    """The CPU time and the answer, or the limit and None."""

    def run(pipe):
        times = []
        while sum(times) < 1:
            start, answer = time.process_time(), solver(*arguments)
            times.append(time.process_time() - start)
        pipe.send((min(times), answer))

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=run, args=(sender,))
    process.start()
    process.join(limit)  # A limit on CPU time would make Linux count that in ticks of 4 ms.
    process.kill()
    process.join()
    if process.exitcode not in (0, -9):
        raise SystemExit(f"{solver.__name__} failed with status {process.exitcode}")
    return receiver.recv() if receiver.poll() else (limit, None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int, default=15, help="seconds for each run")
    limit = parser.parse_args().limit
    for cases in (periodic_cases(), field_cases()):
        header("Target and network", "Inputs", "ReLUs", "Error", "Ours", "HiGHS", "Marabou")
        totals = np.zeros(3)
        for label, question in cases:
            net = Unrolled(question)
            runs = [timed(solver, (question, net), limit) for solver in (ours, highs, marabou)]
            error, *largest = (answer for _, answer in runs)
            if None not in largest and not np.isclose(*largest, 0.03, 1e-3):
                raise SystemExit(f"HiGHS and Marabou disagree on {label}: {largest}")
            totals += [seconds for seconds, _ in runs]
            times = [f"over {limit} s" if a is None else f"{t:.2g} s" for t, a in runs]
            if runs[0][0] > min(runs[1][0], runs[2][0]):
                times[0] = f"**{times[0]}**"
            row(label, net.axes, net.output - net.axes, error and f"{error:.3g}", *times)
        row("Total, with stopped runs at the limit", "", "", "", *(f"{t:.1f} s" for t in totals))


if __name__ == "__main__":
    main()
