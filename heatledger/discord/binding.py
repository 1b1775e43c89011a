"""Which channel plays a campaign, and who has which seat. It is no part of the campaign."""

from pathlib import Path

from msgspec import DecodeError, Struct, field, json

from heatledger.app.files.private import write_private
from heatledger.app.posting.bookmark import Position
from ledger.errors import StorageError


class Member(Struct):
    seat: int
    added_by: str
    """The id of the seat's entry. After a recovery, another seat may have its number."""
    told: int
    """Their private notes up to this entry have been shown to them."""


class Binding(Struct):
    server: int = 0
    channel: int = 0
    since: int = 0
    """The id of the interaction that bound it. Discord's ids grow with time."""
    members: dict[int, Member] = field(default_factory=dict)
    resumed: int = 0
    """How often the GM has said where to go on, after which a message may be sent again."""
    latest: int = 0
    """The id of the last message accounted for. A lost one is looked for after it."""
    sending: Position | None = None
    """While a message is on its way: the position to move to once it has arrived."""


def load(file: Path) -> Binding:
    try:
        return json.decode(file.read_bytes(), type=Binding) if file.exists() else Binding()
    except (OSError, DecodeError) as error:
        raise StorageError(f"Cannot read {file}: {error}.\nDelete it, and bind again.") from None


def save(file: Path, binding: Binding) -> None:
    write_private(file, json.encode(binding).decode(), "The bot cannot save its channel")
