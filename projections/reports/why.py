"""The changes that make up a value."""

from dataclasses import dataclass

from ledger.kit.game import Value
from projections.values import NO_CHANGES, Cause, Span
from projections.view import View


@dataclass(frozen=True)
class Explanation:
    name: str
    field: str
    other: str | None
    value: Value
    changes: list[Cause]
    """Oldest first, from the value's last reset."""
    more: bool
    """There are earlier ones since that reset."""


def why(
    view: View,
    name: str,
    field: str,
    other: str | None = None,
    everything: bool = False,
    latest: int | None = None,
) -> Explanation:
    causes, more = list[Cause](), False
    for cause in view.log(Span(value=(name, field, other), backwards=True), NO_CHANGES):
        assert isinstance(cause, Cause)
        if more := len(causes) == latest:
            break
        causes.append(cause)
        if cause.resets and not everything:
            break
    spelt = [each and view.card(each).name for each in (name, other)]
    value = view.value(name, field, other)
    return Explanation(spelt[0] or name, field.lower(), spelt[1], value, causes[::-1], more)
