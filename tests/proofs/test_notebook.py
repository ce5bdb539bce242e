"""A proof script runs cell by cell in a real Jupyter kernel, and displays as mathematics."""

import re

import pytest

from symbolic_pcnn.coq.library import PROOFS
from symbolic_pcnn.prover.scripts.loading import paper_index

manager = pytest.importorskip("jupyter_client.manager")


@pytest.fixture(scope="module")
def run_cell():
    kernel, client = manager.start_new_kernel(cwd=str(PROOFS))

    def run(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=120)
        assert reply["content"]["status"] == "ok", reply["content"]
        shown = [m["content"]["data"] for m in messages if m["msg_type"] == "execute_result"]
        return shown[0] if shown else {}

    yield run
    client.stop_channels()
    kernel.shutdown_kernel(now=True)


def test_cells_show_steps_claims_and_helpers_as_mathematics(run_cell):
    text = paper_index()["lemma-3.1.2"].read_text(encoding="utf-8")
    shown = [run_cell(cell) for cell in re.split(r"^# %%.*\n", text, flags=re.MULTILINE)]
    steps = [output["text/latex"] for output in shown if "text/latex" in output]
    assert len(steps) == 3
    assert all(step.startswith("[passed]") and "$$" in step for step in steps[::2])

    assert "[refuted]" in run_cell("claim")["text/latex"]
    assert r"\prod" in run_cell("repaired")["text/latex"]
    assert run_cell("str(repaired.verdict)")["text/plain"] == "'proved'"

    run_cell("from symbolic_pcnn import *")
    for helper in [
        "Filter([1, 0, '1/2'])",
        "factorize([1, 0, 0, 0, 1], s=2)",
        "Circulant([2, 1, 1], 4)",
        "Lattice([[2, 0], [0, 3]])",
        "Profile('abs(t - 1/2)')",
        "Ridge('cos(2 pi t)', [1, 2, 0])",
        "PeriodicCNN([([2, 1, 1], 0)], readout=[1, 0, 0])",
    ]:
        assert run_cell(helper)["text/latex"].startswith("$"), helper
