"""The L² error and a Fourier coefficient of trained networks of width 4. Needs torch."""

import time

from tables import header, row
from training import train

from symbolic_pcnn import Ridge, measure

AXES = "1,0,0,0; 0,1,0,0; 0,0,1,0; 0,0,0,1"
CASES = [  # The profile, its directions, and the depth.
    ("sin(3t)", "1,-1,1,1", 24),
    ("sin(t1*t2) + t3*t4", AXES, 10),
    ("sqrt(t1^2 + t2^2 + t3^2 + t4^2)", AXES, 12),
]


def main():
    header("Target", "Depth", "L² error", "`.l2`", "`coefficient`")
    for profile, directions, depth in CASES:
        network = train(target := Ridge(profile, directions), depth)
        error = measure(network, target)
        start = time.process_time()
        upper = float(error.l2.upper)
        between = time.process_time()
        network.coefficient([1, 0, -1, 2])
        times = between - start, time.process_time() - between
        row(f"`{profile}`", depth, f"{upper:.3g}", *(f"{t:.2g} s" for t in times))


if __name__ == "__main__":
    main()
