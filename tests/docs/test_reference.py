"""The page of public names lists them all, and nothing that does not exist."""

import re
from pathlib import Path

import typer

import symbolic_pcnn
from symbolic_pcnn import errors, prover, report
from symbolic_pcnn.cli.app import app

PAGE = (Path(__file__).parents[2] / "docs" / "reference.md").read_text(encoding="utf-8")
PUBLIC = {
    **{name: getattr(m, name) for m in (symbolic_pcnn, prover, report) for name in m.__all__},
    **{name: value for name, value in vars(errors).items() if isinstance(value, type)},
    **typer.main.get_command(app).commands,
}


def test_every_public_name_and_command_is_listed():
    assert PUBLIC.keys() - set(re.findall(r"`([\w-]+)`", PAGE)) == set()


def test_every_listed_name_and_member_exists():
    for names, members in re.findall(r"(?m)^\| (`.*?) \|(.*?)\|", PAGE):
        *_, owner = (PUBLIC[name] for name in re.findall(r"`([\w-]+)`", names))
        for member in re.findall(r"`\.(\w+)`", members):
            assert hasattr(owner, member) or member in owner.__annotations__, member
