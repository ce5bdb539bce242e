"""Reads the certificate format strictly: a file that has two readings is refused."""

from __future__ import annotations

import json
import re
from collections import Counter
from decimal import Decimal
from typing import Any

import sympy as sp

from symbolic_pcnn.errors import CertificateError, InputError, LimitError
from symbolic_pcnn.exact import excerpt
from symbolic_pcnn.functions.ridge import Ridge
from symbolic_pcnn.networks.layers import Bias
from symbolic_pcnn.networks.network import PeriodicCNN
from symbolic_pcnn.symbolic.numbers import to_rational

FORMAT = "symbolic-pcnn/certificate"
VERSION = 1

MAX_EXPONENT_DIGITS = 100_000_000  # That all the exponents in a file may stand for.

_EXPONENT = re.compile(r"[0-9.][eE][-+−]?0*([0-9]{1,5})(?![0-9])")
_CELL = re.compile(r"0|[1-9][0-9]{0,8}")


def read(text: str) -> tuple[Ridge, list[list[sp.Rational]], sp.Rational, PeriodicCNN]:
    """The target, the box, the error bound and the network."""
    document = _parse(text)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise CertificateError(f'this is not a certificate: it lacks "format": "{FORMAT}"')
    # The version comes first, since a newer one may have other keys.
    version = _integer(document.get("version"), "version")
    if version != VERSION:
        advice = "; upgrade symbolic-pcnn" if version > VERSION else ""
        raise CertificateError(
            f"the certificate has version {version}, but this program reads {VERSION}{advice}"
        )
    _, _, target, error_bound, network = _fields(
        document, "the certificate", "format", "version", "target", "error_bound", "network"
    )
    profile, directions, box = _fields(target, "target", "profile", "directions", "box")
    if not isinstance(profile, str):
        raise _expected("target.profile", "a formula in a string", profile)
    ridge = _ridge(profile, _rows(directions, "target.directions"))
    intervals = _rows(box, "target.box")
    if len(intervals) != ridge.dimension:
        raise CertificateError(
            f"target.box has {len(intervals)} intervals for {ridge.dimension} coordinates"
        )
    return ridge, intervals, _number(error_bound, "error_bound"), _network(network)


def _parse(text: str) -> Any:
    if sum(int(match[1]) for match in _EXPONENT.finditer(text)) > MAX_EXPONENT_DIGITS:
        raise LimitError(f"the exponents stand for more than {MAX_EXPONENT_DIGITS:,} digits in all")
    try:
        # Decimal reads an integer of any length in linear time, where `int` raises.
        return json.loads(text, object_pairs_hook=_unique_keys, parse_int=Decimal)
    except json.JSONDecodeError as error:
        raise CertificateError(f"this is not valid JSON: {error}") from None
    except RecursionError:
        raise CertificateError("the JSON is nested far more deeply than a certificate") from None


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise CertificateError(f"the key {excerpt(key)} appears twice in one object")
    return fields


def _ridge(profile: str, directions: list[list[sp.Rational]]) -> Ridge:
    if any(len(row) < 2 for row in directions):  # Ridge would read a column as one direction.
        raise CertificateError("each of target.directions needs one entry for each coordinate")
    try:
        return Ridge(profile, directions)
    except InputError as error:
        raise type(error)(f"target: {error}") from None


def _network(value: Any) -> PeriodicCNN:
    width, s, layers, readout = _fields(value, "network", "width", "s", "layers", "readout")
    width, readout = _integer(width, "network.width"), _numbers(readout, "network.readout")
    if len(readout) != width:
        raise CertificateError(
            f"network.readout has {len(readout)} entries, but network.width is {width}"
        )
    layers = enumerate(_list(layers, "network.layers"))
    return PeriodicCNN(
        (_layer(layer, f"network.layers[{index}]") for index, layer in layers),
        readout,
        _integer(s, "network.s"),
    )


def _layer(value: Any, place: str) -> tuple[list[sp.Rational], Bias]:
    taps, bias = _fields(value, place, "taps", "bias")
    if isinstance(bias, dict):
        bias.setdefault("at", {})
    fill, at = _fields(bias, f"{place}.bias", "fill", "at")
    if not isinstance(at, dict):
        raise _expected(f"{place}.bias.at", "an object", at)
    for cell in at:
        if not _CELL.fullmatch(cell):
            raise _expected(f"a key of {place}.bias.at", 'a cell such as "0"', cell)
    entries = {int(cell): _number(at[cell], f"{place}.bias.at.{cell}") for cell in at}
    return _numbers(taps, f"{place}.taps"), Bias(_number(fill, f"{place}.bias.fill"), entries)


def _fields(value: Any, place: str, *keys: str) -> list[Any]:
    if not isinstance(value, dict):
        raise _expected(place, "an object", value)
    for key in value:
        if key not in keys:
            raise CertificateError(
                f"{place} has the unknown key {excerpt(key)}; its keys are {', '.join(keys)}"
            )
    for key in keys:
        if key not in value:
            raise CertificateError(f"{place} lacks the key {key!r}")
    return [value[key] for key in keys]


def _list(value: Any, place: str) -> list[Any]:
    if not isinstance(value, list):
        raise _expected(place, "a list", value)
    return value


def _rows(value: Any, place: str) -> list[list[sp.Rational]]:
    return [_numbers(row, f"{place}[{index}]") for index, row in enumerate(_list(value, place))]


def _numbers(value: Any, place: str) -> list[sp.Rational]:
    return [_number(item, f"{place}[{index}]") for index, item in enumerate(_list(value, place))]


def _number(value: Any, place: str) -> sp.Rational:
    if not isinstance(value, str):
        raise _expected(place, 'a rational in a string, such as "1/8"', value)
    try:
        return to_rational(value)
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def _integer(value: Any, place: str) -> int:
    if not isinstance(value, Decimal):
        raise _expected(place, "an integer", value)
    if value.adjusted() >= 18:
        raise LimitError(f"{place} has {value.adjusted() + 1:,} digits, past every limit")
    return int(value)


def _expected(place: str, wanted: str, value: Any) -> CertificateError:
    kinds = {dict: "an object", list: "a list", Decimal: "a bare number", float: "a bare number"}
    found = kinds.get(type(value)) or (excerpt if isinstance(value, str) else json.dumps)(value)
    return CertificateError(f"{place} must be {wanted}, not {found}")
