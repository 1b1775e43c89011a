"""What is known of a value without playing."""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from ledger.games.packs.format.definition import FieldDefinition, TakeDefinition


class Sort(NamedTuple):
    name: str  # any, none, number, text, thing or list
    among: frozenset[str] | None = None
    """The words that a text may be, or the kinds of a thing."""
    item: "Sort | None" = None
    is_choice: bool = False  # the pack declares those words
    is_self: bool = False

    def __str__(self) -> str:
        return {"none": "nothing", "text": "text"}.get(self.name, f"a {self.name}")


ANY, NONE, NUMBER, TEXT = map(Sort, ("any", "none", "number", "text"))


def thing(kind: str, is_self: bool = False) -> Sort:
    return Sort("thing", frozenset([kind]), is_self=is_self)


def list_of(item: Sort | None) -> Sort:
    """Lists nest two deep at most."""
    return Sort(
        "list", item=item._replace(item=ANY) if item and item.item and item.item.item else item
    )


def declared(given: FieldDefinition | TakeDefinition) -> Sort:
    one = thing(given.kind) if given.kind else TEXT if given.text else NUMBER
    if given.choices:
        one = Sort("text", frozenset(given.choices), is_choice=True)
    return list_of(one) if isinstance(given, TakeDefinition) and given.many else one


def either(sorts: Iterable[Sort | None]) -> Sort:
    return reduce(_either, [each for each in sorts if each and each != NONE] or [NONE])


def _either(one: Sort, other: Sort) -> Sort:
    if one.name != other.name:
        return ANY
    among = one.among and other.among and one.among | other.among
    item = either([one.item, other.item]) if one.item or other.item else None
    return Sort(
        one.name, among, item, one.is_choice or other.is_choice, one.is_self and other.is_self
    )
