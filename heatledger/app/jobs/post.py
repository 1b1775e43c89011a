import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, TextIO

from heatledger.app.campaign import Campaign
from heatledger.app.context import Context
from heatledger.app.jobs.export import DetailOption
from ledger.errors import BadUsage
from ledger.kit.params import Opt
from ledger.kit.queries import Query
from ledger.kit.requests import Need
from ledger.kit.values import EntryRef
from ledger.kit.wording import count

if TYPE_CHECKING:
    from heatledger.app.posting.poster import Poster

_RETRY_SECONDS = 15.0


@dataclass(frozen=True)
class Posted:
    sent: int
    unsent: list[str] = field(default_factory=list)
    """The messages of a dry run."""


class Post(Query[Posted]):
    """Send the players' view of new entries to a Discord webhook.

    The webhook's URL is read from $HEATLEDGER_DISCORD_WEBHOOK. It resumes where it last stopped;
    the first time, that is the campaign's beginning.
    """

    words = "post"
    example = "post --dry-run"
    needs = Need.FILES

    follow: Annotated[bool, Opt("Go on sending each new entry, until Ctrl-C.", short="f")] = False
    from_: Annotated[EntryRef | None, Opt("Start at this entry, posted before or not.")] = None
    after: Annotated[EntryRef | None, Opt("Start after this entry, as after a blocked one.")] = None
    skip: Annotated[bool, Opt("Count everything so far as posted.")] = False
    detail: DetailOption = "story"
    dry_run: Annotated[bool, Opt("Show the messages, and send nothing.")] = False

    @property
    def streams(self) -> bool:
        return self.follow

    def answer(self, context: Context) -> Posted:
        campaign, caller = context.campaign, context.caller
        if not self.follow:
            with self._poster(campaign) as poster:
                return Posted(0, list(poster.unsent())) if self.dry_run else Posted(poster.send())
        if caller.out is None or Need.TERMINAL not in caller.grants:
            raise BadUsage(
                "post --follow needs a terminal of its own.\nRun it there, and without --json."
            )
        self._follow(campaign, caller.out)
        return Posted(0)

    def _follow(self, campaign: Campaign, out: TextIO) -> None:
        from heatledger.app.posting.webhook import Unreachable

        with self._poster(campaign) as poster, suppress(KeyboardInterrupt):
            print("Following the campaign. Ctrl-C stops.", file=out, flush=True)
            while True:
                try:
                    if sent := poster.send():
                        print(self.tell(Posted(sent)), file=out, flush=True)
                    poster.wait_for_news()
                except Unreachable as error:
                    print(f"{error.cause} Trying again shortly.", file=out, flush=True)
                    time.sleep(_RETRY_SECONDS)

    @contextmanager
    def _poster(self, campaign: Campaign) -> Iterator["Poster"]:
        from heatledger.app.posting.poster import Poster

        refs = [ref for ref in (self.from_, self.after) if ref is not None]
        if len(refs) + self.skip > 1 or (self.dry_run and (self.follow or self.skip)):
            raise BadUsage(
                "Those options of post contradict each other.\n"
                "Give one of --from, --after and --skip, and --dry-run without --skip and --follow."
            )
        with Poster.of(campaign, self.dry_run, self.detail == "full") as poster:
            if self.skip or refs:
                ref = refs[0] if refs else None
                poster.progress.start_at(ref, keep=not self.dry_run, past=self.after is not None)
            yield poster

    def tell(self, answer: Posted) -> str:
        from exports.discord import BETWEEN_MESSAGES

        if self.follow and not answer.sent:
            return ""
        if answer.sent:
            return f"Posted {count(answer.sent, 'message')}."
        if self.skip:
            return "Everything so far counts as posted."
        return BETWEEN_MESSAGES.join(answer.unsent) or "Nothing new to post."
