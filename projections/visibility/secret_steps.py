"""Which steps are secret today, by `--secret`, `hide --entry` and `reveal --entry`."""

from ledger.entries.entry import Entry, Step
from ledger.history.history import History
from ledger.history.revisions import Version
from ledger.syntax.parse import option_in
from ledger.syntax.words import split


class SecretSteps:
    """A revision has the number of the step that it revises, but a secrecy of its own."""

    def __init__(self, history: History, seat: int = 0) -> None:
        self._history, self._campaign, self._seat = history, history.state.campaign, seat
        self.revealed = set(self._campaign.revealed_entries)
        self._hidden = set(self._campaign.hidden_entries)

    def __contains__(self, version: Version) -> bool:
        step, _, author = version
        if step.number in self._hidden or author in self._hidden:
            return True
        if step.secret and any(self._seat in event.readers() for event in step.events[:1]):
            return bool(author) and self._was_meant_secret(self._history.entry(author))
        if step.number in self.revealed:
            return bool(author) and self._secretly_replaces(self._history.entry(author), step)
        if step.inherited and author in self.revealed:
            written = self._history.entry(author).revisions
            return not any(_is_same_try(step, each) for each in written)
        return step.secret

    def _was_meant_secret(self, correction: Entry) -> bool:
        return correction.secret and not correction.inherited

    def _secretly_replaces(self, correction: Entry, step: Step) -> bool:
        """Revealing a step does not reveal what is secretly put in its place afterwards."""
        if correction.secret:
            meant = correction.number not in self.revealed
        else:
            words = split(correction.arguments.get("with_") or "")
            meant = ("--secret", None) in map(option_in, words)
        if not meant:
            return False
        then = self._history.state_at(correction.number).campaign.revealed_entries
        return then.count(step.number) == self._campaign.revealed_entries.count(step.number)


def _is_same_try(one: Step, other: Step) -> bool:
    return (one.command, one.note, one.dice) == (other.command, other.note, other.dice)
