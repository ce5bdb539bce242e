"""Runs every example of the README and the manual, in order, in one empty folder for each page.

- A `pycon` block is a doctest.
- A `console` block holds `$ command` lines and what they print; `...` stands for any text.
  A command must succeed unless `$ echo $?` and its status follow it.
- A block opened with `python title="name.py"` (or any language) is saved under that name.
- A `python` block with no title is run.
- After a line `<!-- needs: torch coqc -->`, the page is skipped without those modules or programs.
"""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
NEEDS = re.compile(r"<!-- needs: (.*?) -->")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_command(line, pcnn):
    program, *arguments = shlex.split(line)
    if program == "pcnn":
        result = pcnn(*arguments)
        return result.exit_code, result.output
    interpreter = {"python": [sys.executable], "pytest": [sys.executable, "-m", "pytest"]}
    done = subprocess.run(
        [*interpreter[program], *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    return done.returncode, done.stdout


def run_console(text, pcnn):
    status = 0
    for entry in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        line, _, shown = entry.partition("\n")
        if line == "echo $?":
            status, printed = 0, f"{status}\n"
        else:
            assert status == 0, f"the command before `{line}` failed"
            status, printed = run_command(line, pcnn)
        assert doctest.OutputChecker().check_output(shown, printed, FLAGS), f"$ {line}\n{printed}"
    assert status == 0, "the last command failed"


def run_doctest(text, names, page):
    test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
    report = []
    outcome = doctest.DocTestRunner(verbose=False, optionflags=FLAGS).run(
        test, out=report.append, clear_globs=False
    )
    assert not outcome.failed, "".join(report)
    names.update(test.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_print_what_the_page_shows(page, pcnn, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    names = {}
    content = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(content):
        language, title, text = block.groups()
        for need in " ".join(NEEDS.findall(content, 0, block.start())).split():
            if not (shutil.which(need) or find_spec(need)):
                pytest.skip(f"the rest of the page needs {need}")
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(text, encoding="utf-8")
        elif language == "console":
            run_console(text, pcnn)
        elif language == "pycon":
            run_doctest(text, names, page)
        elif language == "python":
            subprocess.run([sys.executable, "-c", text], check=True)
