"""Arguments that several of The Grid's commands take."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator

from ledger.games.grid.things import Device, Runner, Script
from ledger.kit.params import Arg, FaceCodec, Faces, Spelling
from ledger.kit.state import State
from ledger.kit.values import Face, Ref, Sides

RunnerName = Annotated[Ref, Arg("The runner.", names=Runner)]
DeviceName = Annotated[Ref, Arg("The device, network or host.", names=Device)]
ScriptName = Annotated[Ref, Arg("The Script.", names=Script)]


def _decks(state: State, given: Mapping[str, Any]) -> list[Device]:
    return [deck for r in state.all(Runner) if not r.retired and (deck := r.own_deck(state))]


def _spare_decks(state: State, given: Mapping[str, Any]) -> list[Device]:
    """For a named runner: devices that can hold a Script, and are nobody's deck."""
    if "runner" not in given:
        return []
    taken = {deck.id for deck in _decks(state, given)}
    spare = (each for each in state.all(Device) if not each.retired and each.id not in taken)
    return [device for device in spare if device.ram and device.type == "device"]


LikelyDeck = Annotated[Ref, Arg("The device, network or host.", names=Device, likely=_decks)]
NewDeck = Annotated[Ref, Arg("The new deck.", names=Device, likely=_spare_decks)]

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
