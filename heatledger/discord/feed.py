"""What the whole channel is sent: the news that `post` would send, with buttons, and calls."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from exports.shared.document import Block
from heatledger.app.campaign import Campaign
from heatledger.app.jobs.export import Export
from heatledger.app.posting.bookmark import Position
from heatledger.app.posting.news import AsStory, joined, news
from heatledger.app.posting.progress import Progress
from heatledger.app.queries.calls import ListCalls
from heatledger.app.queries.recap import Recap
from heatledger.discord import wording
from heatledger.discord.wording import Button, Message
from ledger.errors import Refused
from projections.values import STORY, LogEntry


class Outgoing(NamedTuple):
    entry: str
    message: Message
    then: Position


def unsent(campaign: Campaign, progress: Progress, users: Mapping[str, int]) -> list[Outgoing]:
    """In the order of their entries. `users` are those to ping, by the name of their seat."""
    entries = [*progress.unsent(STORY)]
    table, story = campaign.view(players=True), AsStory(lambda: campaign.view(players=True))
    starts = {entry.id for entry in entries if _has(entry, "session.started")}

    def tell(entry: LogEntry) -> Iterator[Block]:
        if entry.id in starts and entry.session > 1:
            with suppress(Refused):
                recap = campaign.run(Recap(session=entry.session - 1))
                yield from wording.listed(str(recap).splitlines())
        if blocks := [*story(entry)]:
            yield from blocks
            yield from wording.listed(wording.gauges(entry, table))

    posts = [*_calls(campaign, progress, users)]
    for entry in entries:
        for part in news([entry], tell, progress.begun):
            text, (_, lines) = joined(part)
            then = progress.after(table.resolve(entry.id), lines)
            posts.append(Outgoing(entry.id, Message(text, _buttons(entry, bool(lines))), then))
        if _has(entry, "session.ended") and posts and posts[-1].entry == entry.id:
            posts[-1] = _with_log(posts[-1], campaign, entry.session)
    return sorted(posts, key=lambda post: (post.then.entry, post.then.lines))


def _has(entry: LogEntry, event: str) -> bool:
    return not entry.void and any(each.type == event for each in entry.events)


def _buttons(entry: LogEntry, goes_on: bool) -> list[Button]:
    if goes_on or entry.void or entry.subject or not (entry.dice or entry.changes):
        return []
    return [Button("Why", wording.WHY, entry.id), Button("Dispute", wording.DISPUTE, entry.id)]


def _with_log(post: Outgoing, campaign: Campaign, session: int) -> Outgoing:
    """Attach the session's log, in full so that `check-dice` can read it."""
    log = campaign.ask(Export(format="html", session=session, detail="full")).text or ""
    attached = wording.with_file(post.message, f"session-{session}.html", log)
    return post._replace(message=attached) if attached.file else post


def _calls(campaign: Campaign, progress: Progress, users: Mapping[str, int]) -> Iterator[Outgoing]:
    """A call is for one seat, so the channel learns only whose turn it is."""
    for call in campaign.ask(ListCalls()):
        number = campaign.timeline().resolve(call.id)
        if number > progress.position.entry and not call.to_gm and (user := users.get(call.seat)):
            buttons = [
                Button("Roll", wording.ROLL, call.id),
                Button("What for?", wording.CALL, call.id),
            ]
            message = Message(f"<@{user}>, the GM calls for a roll.", buttons, pings=user)
            yield Outgoing(call.id, message, progress.after(number))
