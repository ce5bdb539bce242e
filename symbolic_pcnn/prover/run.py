"""One verification run: finds the scripts, runs them and judges their claims."""

from __future__ import annotations

import difflib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from symbolic_pcnn.errors import InputError
from symbolic_pcnn.exact import excerpt, whole_number
from symbolic_pcnn.prover import scripts
from symbolic_pcnn.prover.claim import Claim
from symbolic_pcnn.prover.steps import NoTruthValue
from symbolic_pcnn.prover.verdicts import Judge, Result

MIN_DIGITS = 15
MAX_DIGITS = 5000


@dataclass(frozen=True)
class Run(NoTruthValue):
    """The outcome of `verify`. `run[id]` is the result of one claim."""

    results: tuple[Result, ...]
    """The claims that were asked for, in order."""
    supporting: tuple[Result, ...]
    """Other claims that those use or name as their repair."""
    errors: tuple[str, ...]
    """Scripts that raised or are malformed, each with its file and line."""

    @property
    def problems(self) -> list[str]:
        """Everything that is not as expected. In a test: `assert run.problems == []`."""
        surprises = [
            f"{result.id} is {result.verdict}, expected {' or '.join(result.expected)}"
            + (f": {result.reason}" if result.reason else "")
            for result in self.results
            if not result.as_expected and not result.malformed
        ]
        return [*self.errors, *surprises]

    def __getitem__(self, id: str) -> Result:
        return {result.id: result for result in (*self.supporting, *self.results)}[id]


def verify(
    *targets: str | os.PathLike[str],
    digits: int = scripts.DEFAULT_DIGITS,
    progress: Callable[[str, int, int], None] | None = None,
) -> Run:
    """Verifies the whole paper, or the given claim ids, script files and folders.

    >>> run = verify("theorem-3.1.1")
    >>> run.results, run.problems
    ((<theorem-3.1.1: refuted>,), [])
    """
    token = scripts.DIGITS.set(whole_number(digits, "digits", MIN_DIGITS, MAX_DIGITS))
    try:
        ids, paths = _sort_targets(targets)
        claims, errors = _collect(ids, paths, progress)
        if paths and not claims and not errors:
            raise InputError(
                f"no claims in {', '.join(map(str, targets))}; "
                "a script makes one with Claim(id, title, ...)"
            )
        return judge_claims(claims, errors)
    finally:
        scripts.DIGITS.reset(token)


def judge_claims(claims: Sequence[Claim], errors: Sequence[str] = ()) -> Run:
    errors = list(errors)
    by_id: dict[str, Claim] = {}
    clashes: dict[Claim, str] = {}
    for claim in claims:
        first = by_id.setdefault(claim.id, claim)
        if first is not claim:
            clashes[first] = f"{claim._location} has the same id; rename one of the two"
    judge = Judge(lambda name: scripts.find_claim(name, by_id), clashes)
    results = [judge.result(claim) for claim in by_id.values()]
    for result in results:
        if result.repair is None:
            continue
        repair = scripts.find_claim(result.repair, by_id)
        if repair is None:
            errors.append(f"{result.location}: {result.id}: no claim has the id of its repair")
        else:
            judge.result(repair)
    errors += [f"{r.location}: {r.id}: {r.reason}" for r in judge.results.values() if r.malformed]
    supporting = {r.id: r for r in judge.results.values() if r.id not in by_id}
    return Run(tuple(results), tuple(supporting.values()), tuple(errors))


def _sort_targets(targets: Sequence[str | os.PathLike[str]]) -> tuple[list[str], list[Path]]:
    index = scripts.paper_index()
    if not targets:
        return list(index), []
    ids, paths = [], []
    for target in (os.fspath(given) for given in targets):
        path = Path(target)
        if target in index:
            ids.append(target)
        elif os.path.isdir(path):
            paths += scripts.scripts_in(path.resolve()) or _refuse_empty(target)
        elif os.path.isfile(path):
            if path.suffix != ".py":
                raise InputError(f"{target} is not a proof script; give a .py file or a folder")
            paths.append(path.resolve())
        else:
            raise InputError(f"{excerpt(target)} is neither a claim id nor a file; {_hint(target)}")
    return list(dict.fromkeys(ids)), list(dict.fromkeys(paths))


def _hint(typed: str) -> str:
    # The lettered theorems start at B, since Construction A proves Theorem 3.1.3.
    meant = {"theorem-a": "theorem-3.1.3", **{id.lower(): id for id in scripts.paper_index()}}
    nearest = difflib.get_close_matches(typed.lower(), meant, n=1, cutoff=0.5)
    return f"did you mean {meant[nearest[0]]}?" if nearest else "`pcnn verify` lists the ids"


def _refuse_empty(folder: str) -> list[Path]:
    raise InputError(f"no claims in {folder}: it holds no proof script (.py)")


def _collect(
    ids: list[str], paths: list[Path], progress: Callable[[str, int, int], None] | None
) -> tuple[list[Claim], list[str]]:
    paper = dict.fromkeys(scripts.paper_index()[id] for id in ids)
    claims, errors = [], []
    todo = [*paths, *(path for path in paper if path not in paths)]
    for done, path in enumerate(todo):
        if progress:
            progress(path.stem, done, len(todo))
        is_whole = path in paths
        script = scripts.run_script(path) if is_whole else scripts.paper_script(path)
        claims += [claim for claim in script.claims if is_whole or claim.id in ids]
        errors += [script.error] if script.error else []
    return claims, errors
