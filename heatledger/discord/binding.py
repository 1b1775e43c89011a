"""Which channel plays a campaign, and who has which seat. It is no part of the campaign."""

from pathlib import Path

from msgspec import DecodeError, Struct, field, json

from heatledger.app.posting.bookmark import Position
from ledger.drafts import drafts_in
from ledger.errors import StorageError


class Member(Struct):
    seat: int
    added_by: str
    """The id of the seat's entry. After a recovery, another seat may have its number."""
    told: int
    """They were shown what is only for them, up to this entry."""


class Binding(Struct):
    server: int = 0
    channel: int = 0
    since: int = 0
    """The id of the interaction that bound it. Discord's ids grow with time."""
    members: dict[int, Member] = field(default_factory=dict)
    resumed: int = 0
    """How often the GM has said where to go on, after which a message may be sent again."""
    latest: int = 0
    """No message of the bot's after this one is accounted for."""
    sending: Position | None = None
    """Where the message that is on its way leads, until it is known whether that arrived."""


def load(file: Path) -> Binding:
    try:
        return json.decode(file.read_bytes(), type=Binding) if file.exists() else Binding()
    except (OSError, DecodeError) as error:
        raise StorageError(f"Cannot read {file}: {error}.\nDelete it, and bind again.") from None


def save(file: Path, binding: Binding) -> None:
    try:
        with drafts_in(file.parent) as drafts:
            (drafts / file.name).write_bytes(json.encode(binding))
            (drafts / file.name).replace(file)
    except OSError as error:
        raise StorageError(
            f"The bot cannot write in {file.parent}: {error.strerror}.\nMake that folder writable."
        ) from None
