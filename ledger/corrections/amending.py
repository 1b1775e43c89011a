"""A stored command with some of its options changed."""

from collections.abc import Iterator, Sequence

from ledger.kit.commands import Command
from ledger.kit.params import params_of
from ledger.syntax.parse import as_options, grammar_of, option_in, read_changes


def amended(command: Command, words: Sequence[str]) -> Command:
    """It has only the faces in these words. The others are for `KeptDice` to hand out, since the
    change may leave some of them unused."""
    model, values = type(command), vars(command.with_faces({}))
    if rest := (grammar := grammar_of(model)).rest:  # the options of an `edit` are stored as words
        changes = read_changes(model, words, grammar._replace(arguments=()))
        new = changes.get(rest.field, [])
        changes[rest.field] = [*_not_named(values[rest.field], new), *new]
    else:
        changes = read_changes(model, words, as_options(model))
    changed = model.model_validate(values | changes)
    merged = {  # values that it does not name stay
        param.field: (*(dict(values[param.field]) | dict(getattr(changed, param.field))).items(),)
        for param in params_of(model)
        if param.is_keyed and changes.get(param.field)
    }
    return model.model_validate(values | changes | merged) if merged else changed


def _not_named(old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    named, is_kept = set(map(_option_name, new)), True
    for word in old:
        if name := _option_name(word):
            is_kept = name not in named
        if is_kept:
            yield word


def _option_name(word: str) -> str | None:
    option = option_in(word)
    return option and option[0].replace("--no-", "--")
