"""Measures `build` and `check` for several directions, and prints a Markdown table.

    python benchmarks/several_variables.py

Time is CPU time on one core, without the imports. `build` includes the search, its own run of the
checker and the writing of the file; `check` includes the reading of it. The seed is the default.
"""

import tempfile
import time
from pathlib import Path

import sympy as sp
from tables import header, row

from symbolic_pcnn import Ridge, build, check

TOLERANCE, MOST_SECONDS = "1e-2", 60
MEANS_3 = "1/2,1/2,0; 0,1/2,1/2"
MEANS_4 = "1/2,1/2,0,0; 0,1/2,1/2,0; 0,0,1/2,1/2"
DENSE_6 = "1/8,1/4,-1/8,1/8,1/4,1/8; 1/4,-1/8,1/8,1/4,-1/8,1/8"
TARGETS = [
    ("max(t1, t2)", MEANS_3, 2),
    ("sqrt(t1^2 + t2^2)", MEANS_3, 2),
    ("t1*t2", MEANS_3, 2),
    ("sin(t1)*cos(t2)", MEANS_3, 2),
    ("t1*t2", DENSE_6, 2),
    ("sqrt(t1^2 + t2^2 + t3^2)", MEANS_4, 3),
]


def measure(path: Path, profile: str, directions: str, s: int) -> None:
    start = time.process_time()
    certificate = build(Ridge(profile, directions), (-1, 1), s, TOLERANCE)
    certificate.save(path)
    building = time.process_time() - start
    result = check(path)
    checking = time.process_time() - start - building
    if result.verdict != "certified":
        raise RuntimeError(result.reason)
    row(
        f"`{profile}`",
        f"{certificate.network.width}, {s}",
        certificate.network.depth,
        f"{float(sp.ceiling(result.error_upper * 10**6)) / 10**6:.6f}",
        f"{building:.1f} s ({'met' if building <= MOST_SECONDS else 'MISSED'})",
        f"{checking:.1f} s",
    )


def main() -> None:
    print(f"Tolerance {TOLERANCE} on [-1, 1]^d, where each linear variable ranges over [-1, 1].")
    print(f"The directions are means of neighbours, and at d = 6 they are {DENSE_6}.")
    header("Profile", "d, s", "Depth", "Certified error", f"build (in {MOST_SECONDS} s)", "check")
    with tempfile.TemporaryDirectory() as folder:
        for target in TARGETS:
            measure(Path(folder, "net.json"), *target)


if __name__ == "__main__":
    main()
