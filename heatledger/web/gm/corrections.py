"""Which corrections an entry's sheet offers."""

from contextlib import suppress

from ledger.core.commands.secrets import Hide, Reveal
from ledger.corrections.rewriting import standing_step
from ledger.errors import BadUsage, Refused
from ledger.history.timeline import Timeline
from ledger.writing.deciding import command_of
from ledger.writing.dry_run import check
from projections.values import Audience
from projections.view import View


def corrections_of(number: int, timeline: Timeline) -> set[str]:
    """The corrections that the rules allow, as far as is known before a form is filled in."""
    ref, offered = str(number), set()
    for secrecy in (Hide(entry=ref), Reveal(entry=ref)):
        with suppress(Refused):
            check(secrecy, timeline)
            offered.add(secrecy.words)
    if len(offered) == 2:  # a dispute, which is as secret as what it is about
        offered.remove("reveal" if View(timeline, Audience.TABLE).entry(number) else "hide")
    with suppress(Refused, BadUsage):
        step = standing_step(timeline, number)
        offered.add("insert")
        if not step.command.startswith("session "):  # a retcon moves no session and no salt
            offered.add("drop")
        command = command_of(step, timeline.registry)
        if "drop" in offered or step.command == "session start":
            offered.add("change")
        if step.dice:
            command.check_reroll(step.events)
            offered.add("reroll")
    return offered
