"""One campaign with its binding: who may ask, and how far its channel has got."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from hashlib import sha256

from heatledger.app.campaign import Campaign
from heatledger.app.context import Caller, discreetly
from heatledger.app.files.state_folder import state_folder
from heatledger.app.posting.bookmark import Position, Taken, holding_bookmark
from heatledger.app.posting.progress import Progress, identity_of
from heatledger.discord import feed, slash, wording
from heatledger.discord.binding import Binding, Member, load, save
from heatledger.discord.sender import Sender
from heatledger.discord.wording import Message
from ledger.errors import HeatledgerError, Refused
from ledger.kit.rights import not_allowed
from ledger.kit.things import Seat
from ledger.kit.wording import fold
from ledger.seats.commands.seating import AddSeat
from ledger.storage.store import default_title

NO_SEAT = "You have no seat here.\nAsk the GM for one."
_GM_SEAT = "Game Master"


class Table:
    """One thread makes all calls, so a slow campaign holds up no other."""

    def __init__(self, location: str) -> None:
        with ExitStack() as stack:
            self._campaign = campaign = stack.enter_context(Campaign.open(location))
            # With its name, so that a copy beside it is another table.
            identity, key = identity_of(campaign), f"bot {default_title(location)}"
            key = sha256(key.encode()).hexdigest()
            try:
                bookmark = stack.enter_context(holding_bookmark(identity, key, ()))
            except Taken:
                raise Refused("A bot serves it already.\nStop that one first.") from None
            self._progress = Progress(campaign, bookmark)
            self._file = state_folder() / f"bound-{identity[:16]}-{key[:16]}.json"
            self.binding, self.commands = load(self._file), slash.commands_of(campaign)
            self.close = stack.pop_all().close
        self._senders: dict[tuple[int, str, bool], Sender] = {}
        self._read: Position | None = None
        """How far the campaign went when its messages were last made."""
        self._is_idle = False
        self.trouble = ""
        """Why the channel is behind, for the GM."""

    def answer(self, user: int, work: Callable[[Sender], Message]) -> list[Message]:
        with self._seated(user) as sender:
            try:
                with discreetly(self._campaign, sender.caller):
                    messages = [work(sender)]
            except HeatledgerError as error:
                messages = [wording.plain(str(error))]
            if self._seat_of(user) and (member := self.binding.members[user]):
                if private := sender.private_news(member.told):
                    messages.append(wording.plain(private))
                if member.told != (last := self._campaign.timeline().last):
                    member.told = last
                    self._save()
                if self.trouble and not sender.context.audience.players:
                    messages.append(wording.plain(f"The channel is behind. {self.trouble}"))
            return messages

    def complete(
        self, user: int, words: list[str], options: slash.Options, focused: str
    ) -> list[str]:
        with self._seated(user) as sender:
            if words[0] != slash.SET_UP:
                return sender.complete(words, options, focused)
            seats = sender.context.known().state().campaign.seats
            return [seat.name for seat in seats if fold(options[focused]) in fold(seat.name)]

    @contextmanager
    def _seated(self, user: int) -> Iterator[Sender]:
        member, campaign = self.binding.members.get(user), self._campaign
        if not member:
            raise not_allowed(*NO_SEAT.split("\n"))
        with discreetly(campaign, Caller("discord", seat=member.seat)), campaign.reading():
            if not (seat := self._seat_of(user)):
                raise not_allowed(*NO_SEAT.split("\n"))
            key = user, member.added_by, seat.gm  # what it remembers must be in its view
            if key not in self._senders:
                self._senders[key] = Sender(campaign, seat.id)
            yield self._senders[key]

    def _seat_of(self, user: int) -> Seat | None:
        member, timeline = self.binding.members.get(user), self._campaign.timeline()
        for seat in timeline.state().campaign.seats:
            if member and seat.id == member.seat and timeline.entry(seat.id).id == member.added_by:
                return seat
        return None

    def bind(self, server: int, channel: int, user: int, id: int) -> list[Message]:
        """For someone who gave the campaign's code. In another server, nobody keeps a seat."""
        campaign, before = self._campaign, self.binding
        with campaign.reading():
            if not any(seat.gm for seat in campaign.timeline().state().campaign.seats):
                campaign.do(AddSeat.model_validate({"name": _GM_SEAT, "gm": True}))
            if channel != before.channel:
                self._progress.start_at(None)
                members = before.members if server == before.server else {}
                self.binding = Binding(server, channel, id, members, latest=id)
            seat = self._seat_of(user)
            if not (seat and seat.gm):
                seat = next(seat for seat in campaign.timeline().state().campaign.seats if seat.gm)
            self._seat(user, seat)
            text = (
                f"This channel plays {campaign.view().title}, and you have the seat {seat.name}.\n"
                "Make seats with /seat add, and give them out with /heatledger seat."
            )
            return [wording.plain(text)]

    def set_up(self, sender: Sender, word: str, options: slash.Options) -> Message:
        if sender.context.audience.players:
            raise not_allowed("Only the GM sets up the channel.", "Ask the GM.")
        user = int(options.get("user", 0))
        if word == "seat":
            self._seat(user, sender.context.known().state().seat(options["seat"]))
        elif word == "unseat":
            self.binding.members.pop(user, None)
            self._save()
        elif word == "resume":
            self._progress.start_at(options.get("from"))
            self.binding.resumed += 1
            self.note_sending(None)
            self.trouble, self._is_idle = "", False
            return Message("The channel goes on from there.")
        elif word == "unbind":
            self.binding = Binding()
            self._save()
            return Message("This channel plays no campaign now.")
        seats = ((user, self._seat_of(user)) for user in self.binding.members)
        lines = (f"<@{user}>: {wording.plain(seat.name).text}" for user, seat in seats if seat)
        text = "\n".join(lines) or "Nobody has a seat."
        return wording.fitting(text, text)

    def _seat(self, user: int, seat: Seat) -> None:
        """A seat has one holder, so that a call pings one."""
        timeline = self._campaign.timeline()
        members = {id: each for id, each in self.binding.members.items() if each.seat != seat.id}
        told = timeline.last if seat.gm else seat.id
        self.binding.members = members | {user: Member(seat.id, timeline.entry(seat.id).id, told)}
        self._save()

    def unsent(self) -> list[feed.Outgoing]:
        campaign, progress = self._campaign, self._progress
        with campaign.reading():
            now = progress.after(campaign.timeline().last)
            if not self.binding.channel or (self._is_idle and now == self._read):
                return []
            campaign.check_for_loss()
            now = progress.after(campaign.timeline().last)
            self.commands = slash.commands_of(campaign)
            users = {s.name: user for user in self.binding.members if (s := self._seat_of(user))}
            posts, self._read = feed.unsent(campaign, progress, users), now
            self._is_idle = not posts
            if self._is_idle:
                progress.move(now)
            return posts

    def has_moved_on(self) -> bool:
        """Whether the campaign has changed since `unsent` read it."""
        with self._campaign.reading():
            return self._progress.after(self._campaign.timeline().last) != self._read

    def note_sending(self, then: Position | None, latest: int = 0) -> None:
        self.binding.sending, self.binding.latest = then, max(latest, self.binding.latest)
        self._save()

    def note_arrived(self, message: int) -> None:
        if self.binding.sending:
            self._progress.move(self.binding.sending)
        self.note_sending(None, message)

    def _save(self) -> None:
        save(self._file, self.binding)
