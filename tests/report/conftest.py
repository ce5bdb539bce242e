import re
import shutil
from xml.etree import ElementTree

import pytest

from symbolic_pcnn.report.html.mathml import mathml
from symbolic_pcnn.report.html.page import report_page

DESKTOP = {"width": 1280, "height": 900}
HEADER = """\
from sympy import Rational, Symbol
from symbolic_pcnn.prover import *
x, n = reals("x"), integers("n")
"""
# Brackets stand here only for what the layout shows: a fraction bar, a radical, a raised place.
LAYOUTS = {
    "mfrac": "⟨⟨{}⟩/⟨{}⟩⟩",
    "msqrt": "√⟨{}⟩",
    "msub": "{}_⟨{}⟩",
    "msup": "{}^⟨{}⟩",
    "msubsup": "{}_⟨{}⟩^⟨{}⟩",
    "munderover": "{}_⟨{}⟩^⟨{}⟩",
}
SEPARATORS = {"mtable": "; ", "mtr": " & "}


def one_line(node):
    parts = [one_line(child) for child in node]
    if node.tag in LAYOUTS:
        return LAYOUTS[node.tag].format(*(["".join(parts)] if node.tag == "msqrt" else parts))
    text = (node.text or "") + SEPARATORS.get(node.tag, "").join(parts)
    return f"bar⟨{text}⟩" if node.get("class") == "conjugate" else text


@pytest.fixture(scope="session")
def seen():
    """What a reader sees of a typeset formula, in one line."""

    def seen(formula):
        lines = str(mathml(formula)).replace("<wbr>", "")
        text = one_line(ElementTree.fromstring(f"<p>{lines}</p>"))
        return re.sub(r"\s", " ", text).replace("\N{INVISIBLE TIMES}", "⋅")

    return seen


@pytest.fixture
def script(tmp_path):
    def write(body, name="script.py"):
        path = tmp_path / name
        path.write_text(HEADER + body, encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("needs chromium")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def paper_report(paper):
    return report_page(paper)


@pytest.fixture(scope="module")
def visit(browser, tmp_path_factory):
    """Opens a report, or that of a run, offline. `page.traffic` lists what it asked for."""

    def visit(run):
        path = tmp_path_factory.mktemp("report") / "report.html"
        path.write_bytes(run if isinstance(run, bytes) else report_page(run))
        # The page's own policy is set aside, so that it cannot hide a request or a script.
        page = browser.new_page(offline=True, bypass_csp=True, viewport=DESKTOP)
        page.traffic = []
        page.on("request", lambda request: page.traffic.append(request.url))
        page.goto(path.as_uri())
        return page

    return visit
