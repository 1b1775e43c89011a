from ledger.kit.common_events import Added
from ledger.kit.events import Event
from ledger.kit.state import State
from ledger.kit.wording import Wording, sentence


class ThreadOpened(Added, tag="thread.opened"):
    shows = ("text",)
    in_story = "sentence"

    def tell(self, say: Wording) -> str:
        return f"The thread {say.name(self.thing)} opens: {sentence(self.attributes['text'])}"


class ThreadClosed(Event, tag="thread.closed"):
    outcome: str | None

    shows = ()

    def apply(self, state: State) -> None:
        state.things[self.thing].retired = True

    def tell(self, say: Wording) -> str:
        outcome = f": {self.outcome}" if self.outcome else ""
        return sentence(f"The thread {say.name(self.thing)} is closed{outcome}")
