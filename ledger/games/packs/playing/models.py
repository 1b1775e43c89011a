"""A pack's commands as request models, from which every front end makes its own parts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, create_model

from ledger.games.packs import limits
from ledger.games.packs.format.definition import ActionDefinition, TakeDefinition, dashed
from ledger.games.packs.playing.commands import Act, AddThing, RollOnTable
from ledger.games.packs.playing.giving import chosen
from ledger.games.packs.playing.rulebook import FieldRule, KindRules, Rulebook
from ledger.kit.commands import Command
from ledger.kit.params import Arg, Opt, Spelling
from ledger.kit.rights import Rights
from ledger.kit.values import Number, Ref, printable
from ledger.syntax.words import quote

_Text = Annotated[
    str,
    Field(max_length=limits.TEXT_LENGTH),
    AfterValidator(printable),
    Spelling("TEXT", prose=True),
]


class Models(Mapping[str, type[Command]]):
    """By their words. A model takes a millisecond, so each is made when it is asked for."""

    def __init__(self, book: Rulebook) -> None:
        self._book, self._made = book, dict[str, type[Command]]()
        makers: dict[str, Callable[[str], type[Command]]] = {
            **{rules.key: partial(self._creator, rules) for rules in book.kinds.values()},
            **{key: partial(self._action, key) for key in book.definition.actions},
            **({"table": self._table} if book.definition.tables else {}),
        }
        self._makers = {f"{book.verb} {dashed(key)}": make for key, make in makers.items()}

    def __getitem__(self, words: str) -> type[Command]:
        if words not in self._made:
            self._made.setdefault(words, self._makers[words](words))
        return self._made[words]

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def _creator(self, rules: KindRules, words: str) -> type[Command]:
        fields = {f"{rule.key}_": (self._field(rule), None) for rule in rules.stored}
        noun = rules.key.replace("_", " ")
        help = f"Add a new {noun}. {rules.given.help}"
        example = f"{words} {quote(noun.title())}"
        return _model(AddThing, words, help, example, fields, rules=rules, creates=rules.thing)

    def _field(self, rule: FieldRule) -> Any:
        given, most = rule.given, rule.most if isinstance(rule.most, int) else None
        span = _span(rule.least, most) if rule.sort == "number" else ""
        start = f"Starts as {rule.start}." if rule.start and not rule.kind else ""
        help = " ".join(filter(None, [given.help, span, start, "Hidden." * given.hidden]))
        names = self._book.kinds[rule.kind].thing if rule.kind else None
        value = _value(rule.sort, rule.choices)
        option = Opt(help, _digits(rule.least, most), names=names, rare=given.show == "never")
        return Annotated[value | None, option]

    def _action(self, key: str, words: str) -> type[Command]:
        given = self._book.definition.actions[key]
        fields = {f"{take.name}_": self._take(take) for take in given.takes}
        example = " ".join([words, *(_example(take) for take in given.takes if not take.is_option)])
        help = given.help or f"{key.replace('_', ' ').capitalize()}."
        own = {
            "takes": [(take.name, f"{take.name}_") for take in given.takes],
            "untold": () if given.tell else self._book.names_stored_by(key),
            "things": [(take.name, self._thing(take.kind)) for take in given.takes if take.kind],
        }
        return _model(
            Act,
            words,
            help,
            example,
            fields,
            book=self._book,
            key=key,
            rights=_rights(given),
            **own,
        )

    def _thing(self, kind: str) -> type:
        return self._book.kinds[self._book.kind_name(kind)].thing

    def _take(self, take: TakeDefinition) -> tuple[Any, Any]:
        value, names = _value(take.sort, take.choices or ()), None
        if take.kind:
            names = self._thing(take.kind)
        elif take.sort == "number":
            value = Annotated[value, Field(ge=take.min, le=take.max)]
        plain = take.kind and f"The {take.kind.replace('_', ' ')}."
        help = " ".join(filter(None, [take.help or plain, _span(take.min, take.max)]))
        if take.many:
            listed = Field(min_length=int(not take.is_option), max_length=limits.ITEMS)
            marker = (Opt if take.is_option else Arg)(help, many=True, names=names)
            return Annotated[tuple[value, ...], listed, marker], () if take.is_option else ...  # type: ignore[valid-type]
        if not take.is_option:
            return Annotated[value, Arg(help, names=names)], "" if take.optional else ...
        option = Opt(help, _digits(take.min, take.max), names=names)
        return Annotated[value | None if take.kind else value, option], take.default

    def _table(self, words: str) -> type[Command]:
        tables = {dashed(key): given for key, given in self._book.definition.tables.items()}
        about = " ".join(f"{name}: {given.help}" for name, given in tables.items() if given.help)
        fields = {"name": (Annotated[_value("word", [*tables]), Arg(about or "The table.")], ...)}
        example = f"{words} {next(iter(tables))}"
        return _model(RollOnTable, words, "Roll on a table.", example, fields, book=self._book)


def _rights(action: ActionDefinition) -> Rights | None:
    """Its first thing acts, so a player must play each up to the first that is always named."""
    takes = [take for take in action.takes if not take.gm]
    things = [take for take in takes if take.kind]
    actor = next((take for take in things if not take.is_option), None)
    if action.gm or not actor:
        return None
    plays, gives = (
        " ".join(f"{take.name}_" for take in each)
        for each in (things[: things.index(actor) + 1], takes)
    )
    return Rights(plays, gives, rolls="faces_")


def _model(
    base: type[Command], words: str, help: str, example: str, fields: dict[str, Any], **rest: Any
) -> type[Command]:
    config = ConfigDict(protected_namespaces=())
    model = create_model(words, __base__=base, __config__=config, __doc__=help.strip(), **fields)
    for name, value in {"words": words, "example": example, **rest}.items():
        setattr(model, name, value)
    return model


def _value(sort: str, choices: Sequence[str]) -> Any:
    if sort == "word":
        return Annotated[Literal[tuple(choices)], BeforeValidator(partial(chosen, choices))]
    return {"number": Number, "text": _Text, "link": Ref, "flag": bool}[sort]


def _span(least: int | None, most: int | None) -> str:
    if most is None:
        return f"At least {least}." if least else ""
    return f"At most {most}." if least is None else f"From {least} to {most}."


def _digits(least: int | None, most: int | None) -> str:
    """A form offers so few numbers as a list."""
    return f"{least}..{most}" if least is not None and most and 0 <= least < most <= 9 else ""


def _example(take: TakeDefinition) -> str:
    if take.sort == "number":
        number = 1 if take.max is None else min(1, take.max)
        return str(number if take.min is None else max(number, take.min))
    return quote(take.choices[0] if take.choices else (take.kind or take.name).title())
