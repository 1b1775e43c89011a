"""What a command's fields say about themselves, for parsers, help, completion and forms."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

Faces = Sequence[int | None]


@dataclass(frozen=True)
class FaceCodec:
    """Turns an option's value into faces (None: not given), and faces back into a value."""

    read: Callable[[Any], Faces]
    write: Callable[[Any, Faces], Any]


ONE_FACE = FaceCodec(lambda face: [face], lambda _, faces: faces[0] if faces else None)
MANY_FACES = FaceCodec(lambda faces: faces, lambda _, faces: tuple(faces))


@dataclass(frozen=True)
class Spelling:
    """Annotates a type with how its values are typed."""

    metavar: str
    show: Callable[[Any], str] = str
    prose: bool = False  # as the last argument it needs no quotes
    spaced: bool = False  # the same, for a short value such as `3 days`


@dataclass(frozen=True)
class Opt:
    """Annotates a field as `--its-name`."""

    help: str
    metavar: str = ""
    many: bool = False  # may be repeated, and the field is a tuple
    width: int = 1  # how many words one value takes
    names: type | tuple[type, ...] | None = None  # the value is the name of such a thing
    faces: FaceCodec | None = None  # the value holds faces of the die called like the option
    short: str = ""
    usual: bool = False  # seldom left out, so forms and completion treat it like a required one
    rare: bool = False  # a form folds it away
    suggest: Callable[[Any, Mapping[str, Any]], Iterable[str]] | None = None
    """(state, the words typed so far by field): values to offer that are not things or choices."""
    among: Callable[[Any], Mapping[str, str]] | None = None
    """(state): all the values that it takes, each with its title. A form shows them as ticks."""
    likely: Callable[[Any, Mapping[str, Any]], Sequence[Any]] | None = None
    """Given what `suggest` is: the only things to assume. Without it, any that are accepted."""
    setting: bool = False  # a form keeps it from the last such action among the same things
    rest: bool = False  # takes every word that nothing else claims
    upload: str = ""  # a form can fill it from a file with this ending


class Arg(Opt):
    """Annotates a field as a positional argument."""


@dataclass(frozen=True)
class Param:
    field: str
    name: str
    declared: Opt
    positional: bool
    is_flag: bool
    is_number: bool
    required: bool
    default: Any
    choices: tuple[str, ...]
    spelling: Spelling

    @property
    def expected(self) -> bool:
        return self.required or self.declared.usual

    @property
    def metavar(self) -> str:
        if self.declared.metavar or self.choices:
            return self.declared.metavar or "|".join(self.choices)
        return self.name.upper() if self.positional else self.spelling.metavar

    @property
    def is_keyed(self) -> bool:
        """It is repeated, and each value has a name of the user's choice, as a stat has."""
        return self.declared.many and self.metavar.startswith("NAME=")

    @property
    def title(self) -> str:
        """What an error message calls it."""
        return self.name.upper() if self.positional else f"--{self.name}"


@cache
def params_of(model: type[BaseModel]) -> tuple[Param, ...]:
    """Arguments first, then the command's own options, then those it inherits."""
    depth = {
        field: level
        for level, base in enumerate(model.__mro__)
        for field in getattr(base, "__pydantic_fields__", ())
    }
    params = [_param(field, info) for field, info in model.model_fields.items()]
    return tuple(sorted(params, key=lambda param: -1 if param.positional else depth[param.field]))


def _param(field: str, info: FieldInfo) -> Param:
    parts = [*reversed(info.metadata), *_parts(info.annotation)]
    declared = next(part for part in parts if isinstance(part, Opt))
    literals = [part for part in parts if get_origin(part) is Literal]
    spelling = next((part for part in parts if isinstance(part, Spelling)), None)  # outermost
    is_number = spelling is None and int in parts
    return Param(
        field=field,
        name=field.rstrip("_").replace("_", "-"),
        declared=declared,
        positional=isinstance(declared, Arg),
        is_flag=info.annotation in (bool, bool | None),
        is_number=is_number,
        required=info.is_required(),
        default=None if info.is_required() else info.default,
        choices=tuple(choice for literal in literals[::-1] for choice in get_args(literal)),
        spelling=spelling or Spelling("N" if is_number else "TEXT"),
    )


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    if get_origin(annotation) is not Literal:
        for part in reversed(get_args(annotation)):
            yield from _parts(part)
