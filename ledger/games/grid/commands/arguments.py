"""Arguments that several of The Grid's commands take."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from ledger.games.grid.things import Device, Runner, Script
from ledger.kit.params import Arg, FaceCodec, Faces, Spelling
from ledger.kit.values import Face, Ref, Sides

RunnerName = Annotated[Ref, Arg("The runner.", names=Runner)]
DeviceName = Annotated[Ref, Arg("The device, network or host.", names=Device)]
ScriptName = Annotated[Ref, Arg("The Script.", names=Script)]

_Gear = tuple[int, int | None]


def _read_gear(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    sides, given, face = value.partition("=")
    return sides, face if given else None


def _show_gear(gear: _Gear) -> str:
    return f"d{gear[0]}" + ("" if gear[1] is None else f"={gear[1]}")


def _with_faces(gear: tuple[_Gear, ...], faces: Faces) -> tuple[_Gear, ...]:
    return tuple((sides, faces[n] if n < len(faces) else None) for n, (sides, _) in enumerate(gear))


GearDie = Annotated[
    tuple[Sides, Face | None], BeforeValidator(_read_gear), Spelling("DIE[=FACE]", _show_gear)
]
GEAR_FACES = FaceCodec(lambda gear: [face for _, face in gear], _with_faces)
