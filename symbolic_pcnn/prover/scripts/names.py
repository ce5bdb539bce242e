"""Finds claims by the names that a paper uses for them, in any usual spelling."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

_SPELLINGS = {
    **dict.fromkeys(["eqn", "equ", "equation", "formula", "matrix", "condition"], "eq"),
    **dict.fromkeys(["th", "thm", "theo"], "theorem"),
    **dict.fromkeys(["§", "sec", "sect", "subsection"], "section"),
    **dict.fromkeys(["def", "defn"], "definition"),
    **dict.fromkeys(["rem", "rmk"], "remark"),
    "lem": "lemma",
    "ex": "example",
    "the": "",
}


class Names(NamedTuple):
    """What one claim goes by."""

    id: str
    aliases: tuple[str, ...] = ()
    location: str = ""

    @property
    def places(self) -> list[str]:
        return re.split("[,;]", self.location)


def find(typed: str, claims: Sequence[Names]) -> list[str]:
    """The ids that a name stands for. An id goes before an alias, and an alias before a place.

    >>> claims = [Names("eq-3", ("eq-11",), "Section 2.1"), Names("lemma-3.1.2", (), "Section 3.1")]
    >>> [find(name, claims) for name in ("Eq. (11)", "LEMMA 3.1.2", "§2", "(4)")]
    [['eq-3'], ['lemma-3.1.2'], ['eq-3'], []]
    """
    wanted = _key(typed)
    if not wanted:
        return []
    return (
        [c.id for c in claims if wanted == _key(c.id)]
        or [c.id for c in claims if wanted in map(_key, c.aliases)]
        or [c.id for c in claims if any(_holds(wanted, _key(place)) for place in c.places)]
        # Theorems, lemmas and remarks share one counter, so 3.2.6 alone is clear.
        or [c.id for c in claims if "." in wanted and wanted == re.sub(r"^\D+", "", _key(c.id))]
    )


def hint(typed: str, claims: Sequence[Names]) -> str:
    """What to tell someone whose name found nothing."""
    wanted = _key(typed)
    meant = {_key(name): c.id for c in claims for name in (*c.aliases, c.id)}
    nearest = difflib.get_close_matches(wanted, meant, n=1, cutoff=0.5)
    if same_number := find(re.sub(r"^\D+", "", wanted), claims):  # Such as "Lemma 3.2.6".
        return f"did you mean {same_number[0]}?"
    if re.fullmatch(r"(eq|section|definition)[\d.]+", wanted):  # The next number is no help.
        return "no claim is about that place in the paper, and `pcnn verify` lists the ids"
    return f"did you mean {meant[nearest[0]]}?" if nearest else "`pcnn verify` lists the ids"


def _key(name: str) -> str:
    """What all spellings of a name share: `theorem3.2.6`, or `eq12`."""
    text = unicodedata.normalize("NFKC", name).casefold().strip()
    text = re.sub(r"^\(\s*(\d+)\s*\)\.?$", r"eq \1", text)
    words = (_SPELLINGS.get(word, word) for word in re.findall(r"§|\d+|[^\W\d_]+", text))
    return re.sub(r"(?<=\d) (?=\d)", ".", " ".join(words)).replace(" ", "")


def _holds(wanted: str, place: str) -> bool:
    return wanted == place or (wanted.startswith("section") and place.startswith(f"{wanted}."))
