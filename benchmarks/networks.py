"""Measures `build` and `check` for one direction, and prints Markdown tables.

    python benchmarks/networks.py

Each measurement runs in a fresh process. Time is CPU time without the imports, and memory is the
process's peak. `build` includes its own run of the checker and the writing of the file; `check`
includes the reading of it.
"""

import multiprocessing
import random
import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from tables import header, row

from symbolic_pcnn import Ridge, build, check

WAVE, ALONG = "cos(2 pi t) + cos(4 pi t)", [1, 2, 0, 0]
FEWEST_PIECES = {"1e-4": 722, "1e-6": 7_217}
DENSE = random.Random(0).choices([*range(-9, 0), *range(1, 10)], k=256)
OTHERS = [
    (WAVE, [1, 2], "1e-6", "(1, 2)"),
    ("sqrt(abs(t - 1))", [1, 2, 0], "1e-6", "(1, 2, 0)"),
    ("exp(-10^12 (t - 1/pi)^2)", [1, 2, 0], "1e-6", "(1, 2, 0)"),
    ("sin(t/100)", DENSE, "1e-4", "dense, d = 256"),
]
MOST_DEPTH_RATIO, MOST_GROWTH = 1.10, 15


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    added_megabytes: float  # Beyond what the imports take.

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def build_file(path: Path, profile: str, direction: list[int], tolerance: str) -> int:
    certificate = build(Ridge(profile, direction), tolerance=tolerance)
    certificate.save(path)
    return certificate.network.depth


def check_file(path: Path) -> None:
    if (result := check(path)).verdict != "certified":
        raise RuntimeError(result.reason)


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def measured(task: Any, *arguments: Any) -> tuple[Any, Cost]:
    before, start = peak_megabytes(), time.process_time()
    result = task(*arguments)
    return result, Cost(time.process_time() - start, peak_megabytes(), peak_megabytes() - before)


def run(*problem: Any) -> tuple[int, Cost, Cost]:
    """The depth, and the costs of `build` and `check`."""
    processes = multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1)
    with tempfile.TemporaryDirectory() as folder, processes:
        path = Path(folder, "net.json")
        depth, building = processes.apply(measured, (build_file, path, *problem))
        return depth, building, processes.apply(measured, (check_file, path))[1]


def against(ratio: float, target: float) -> str:
    return f"{ratio:.3f} ({target:g}: {'met' if ratio <= target else 'MISSED'})"


def main() -> None:
    print(f"{WAVE} along {tuple(ALONG)} on the unit cube")
    header("Tolerance", "Fewest pieces", "Depth", "Ratio (target)", "build", "check")
    costs = []
    for tolerance, fewest in FEWEST_PIECES.items():
        depth, *both = run(WAVE, ALONG, tolerance)
        costs.append(both)
        ratio = against(depth / fewest, MOST_DEPTH_RATIO)
        row(tolerance, f"{fewest:,}", f"{depth:,}", ratio, *both)

    header("Ten times the layers", "Time (target)", "Memory (target)", "Memory beyond the imports")
    for name, small, large in zip(("build", "check"), *costs, strict=True):
        seconds, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
        added = f"{small.added_megabytes:.1f} MB to {large.added_megabytes:.1f} MB"
        row(name, against(seconds, MOST_GROWTH), against(memory, MOST_GROWTH), added)

    header("Profile", "Direction", "Tolerance", "Depth", "build", "check")
    for profile, direction, tolerance, name in OTHERS:
        depth, *both = run(profile, direction, tolerance)
        row(f"`{profile}`", name, tolerance, f"{depth:,}", *both)


if __name__ == "__main__":
    main()
