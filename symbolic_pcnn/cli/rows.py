"""The rows and the numbers in what commands print."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from symbolic_pcnn.base.exact import bound_decimal, rational_text
from symbolic_pcnn.base.terminal import out


def print_fields(width: int, **fields: object) -> None:
    """An indented row for each field that has a value. Rows are not wrapped, for copying."""
    for label, value in fields.items():
        if value:
            out.print(f"  {label.replace('_', ' '):<{width}} {value}", soft_wrap=True)


def print_wrapped(label: str, items: Iterable[str], width: int) -> None:
    """A label and its items. Lines break between items, never inside one."""
    lines, columns = [label.ljust(width - 1)], out.width
    for k, item in enumerate(items):
        if k and len(f"{lines[-1]} {item}") > columns:
            lines.append(" " * width + item.lstrip())
        else:
            lines[-1] += f" {item}"
    out.print("\n".join(lines), soft_wrap=True)


def exact_data(value: Any) -> Any:
    """For JSON: each fraction as text, in lists for tuples. Words and None stay as they are."""
    if value is None or isinstance(value, str):
        return value
    return list(map(exact_data, value)) if isinstance(value, tuple) else rational_text(value)


def point_text(point: Iterable[Any]) -> str:
    return f"x = ({', '.join(map(rational_text, point))})"


def bound_text(value: Any, up: bool) -> str:
    """A short fraction as it is, a long one as a decimal that is still a bound."""
    return text if len(text := rational_text(value)) <= 14 else bound_decimal(value, up, 9)
