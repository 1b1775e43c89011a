"""How `status` shows a thread."""

from ledger.games.threads import Thread
from ledger.kit.game import Field, Kind, Row
from ledger.kit.state import State


def _rows(thread: Thread, state: State) -> list[Row]:
    label = "Closed" if thread.retired else "Open"
    text = " ".join(thread.text.split())
    return [Row(label, text, ("text",), loose_end=not thread.retired, gist=text)]


THREAD = Kind(
    Thread,
    [Field("text", prose=True)],
    lambda thread, say: thread.text,
    _rows,
    rows_describe=True,
)
