"""One seat's lines, slash commands, presses and completion. Each answer is for its eyes alone."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace

from exports import format_called
from heatledger.app.campaign import Campaign
from heatledger.app.catalog import catalog_of
from heatledger.app.context import Caller, Context
from heatledger.app.execute import Draft, execute
from heatledger.app.jobs.export import Export
from heatledger.app.language.completion import suggest
from heatledger.app.language.help import help_on, help_wanted, verbs_for
from heatledger.app.language.memory import Memory
from heatledger.app.language.offers import offers
from heatledger.app.language.short_forms import expand, holds_a_command
from heatledger.app.queries.calls import ListCalls
from heatledger.app.receipt import Receipt
from heatledger.app.seats.offering import params_offered
from heatledger.discord import slash, wording
from heatledger.discord.wording import Button, Message
from ledger.errors import HeatledgerError, Refused
from ledger.history.timeline import Timeline
from ledger.kit.params import params_of
from ledger.kit.requests import Need, Request
from ledger.kit.wording import fold
from ledger.seats.calls import no_such_call
from ledger.syntax.words import split, split_unfinished
from projections.values import WORDS, Span

_MOST_PRIVATE = 10


class Sender:
    """For a player's seat or a GM's. Use it only inside `Campaign.reading`."""

    def __init__(self, campaign: Campaign, seat: int) -> None:
        self._campaign, self.caller = campaign, Caller("discord", Need.STORE, brief=True, seat=seat)
        self._memory = Memory.recalled(self.context.known())

    @property
    def context(self) -> Context:
        return Context.of(self._campaign, self.caller)

    def line(self, line: str, id: int) -> Message:
        if (topic := help_wanted(split(line))) is not None:
            known, catalog = self.context.known(), self._campaign.catalog
            if not topic:
                verbs = ", ".join(verbs_for(self.caller, catalog, known))
                return wording.plain(f"You may send: {verbs}.\n/do help roll explains one.")
            return wording.in_columns(help_on(topic, self.caller, catalog, known))
        remark = ""

        def resolve(known: Timeline) -> Request:
            nonlocal remark
            expansion = expand(line, known, self._memory)
            remark = expansion.remark
            if expansion.question:
                raise Refused(f"{expansion.question}\nSend it again with the names. {remark}")
            return catalog_of(known.registry).parse(expansion.words).request

        return self._send(line, resolve, id, lambda: remark)

    def command(self, words: Sequence[str], options: slash.Options, id: int) -> Message:
        def resolve(known: Timeline) -> Request:
            return slash.request_of(slash.model_of(words, catalog_of(known.registry)), options)

        return self._send(json.dumps([words, options], sort_keys=True), resolve, id)

    def press(self, action: str, entry: str, text: str, id: int) -> Message:
        """`text` is what was typed into the button's form."""
        if action == wording.WHY:
            view = self.context.view()
            if found := view.entry(view.resolve(entry)):
                return wording.why(found)
            raise Refused("You cannot read that entry now.\nAsk the GM.")
        if action == wording.DISPUTE:
            return self.command(["dispute", "open"], {"ref": entry, "text": text}, id)
        if action == wording.DECLINE:
            return self.command(["decline"], {"ref": entry}, id)
        if action in (wording.ROLL, wording.CALL):
            reply = execute(self._campaign, ListCalls(), self.caller)
            calls = [call for call in getattr(reply, "answer", ()) if call.id == entry]
            if not calls:
                raise Refused("That call is closed, or not yours.\n/calls lists those that wait.")
            if action == wording.CALL or calls[0].open:
                choose = [Button("Choose and roll", wording.CHOOSE, entry)] if calls[0].open else []
                buttons = [
                    *choose,
                    Button("Roll as it is", wording.ANSWER, entry),
                    Button("Decline", wording.DECLINE, entry),
                ]
                return wording.plain(ListCalls().tell(calls))._replace(buttons=buttons)
        elif action not in (wording.ANSWER, wording.CHOOSE):
            raise no_such_call()
        return self.command(["answer"], {"ref": entry, "options": text}, id)

    def _send(
        self,
        sent: str,
        resolve: Callable[[Timeline], Request],
        id: int,
        remark: Callable[[], str] = str,
    ) -> Message:
        """A command goes as a draft, since its words may mean another thing by a repeat."""
        request, caller = self._tried(resolve), self.caller
        if isinstance(request, Export) and request.streams:  # it only prints
            caller = replace(caller, grants=Need.FILES)
        asked = request if request and not request.records() else Draft(sent, resolve)
        result = execute(self._campaign, asked, caller, str(id))
        if isinstance(result, Receipt):
            if request and not result.repeat:
                self._memory.note(request, self.context.known().state())
            lines = [remark(), *map(str.strip, str(result).splitlines()), *result.warnings]
            return wording.plain("\n".join(filter(None, lines)))
        if isinstance(request, Export):
            name = f"{request.format}{format_called(request.format).suffix}"
            return wording.with_file(Message("Here it is."), name, result.answer.text)
        return wording.in_columns("\n".join(filter(None, [remark(), str(result)])) or "Done.")

    def _tried(self, resolve: Callable[[Timeline], Request]) -> Request | None:
        try:
            with (known := self.context.known()).asking():
                return resolve(known)
        except HeatledgerError:
            return None

    def private_news(self, after: int) -> str:
        """What others wrote for this seat alone. Discord lets a bot whisper only in an answer."""
        context = self.context
        view, seats = context.view(), context.known().state().campaign.seats
        if after >= view.last or context.seat is None:
            return ""
        others = {seat.name for seat in seats if not seat.gm} - {context.seat.name}
        span = Span(first=after + 1)
        public = {entry.id for entry in self._campaign.view(players=True).log(span, WORDS)}
        entries = [
            entry
            for entry in view.log(span, WORDS)
            if entry.id not in public and not entry.void and entry.lines
            if (entry.seat != context.seat.name if view.players else entry.seat in others)
        ]
        earlier = "\nEarlier ones are in /log." if entries[:-_MOST_PRIVATE] else ""
        return f"For you:\n{wording.told(entries[-_MOST_PRIVATE:])}{earlier}" if entries else ""

    def complete(self, words: Sequence[str], options: slash.Options, focused: str) -> list[str]:
        """Completions for the `focused` option, each as the whole text of its box."""
        known, typed = self.context.known(), str(options[focused])
        if words[0] == slash.DO:
            return [typed, *self._lines(typed, known)]  # Enter takes the first
        model = slash.model_of(words, catalog_of(known.registry))
        param = slash.param_of(model, focused)
        if param not in (params_offered(model, self.caller, known) or ()):
            return []
        if param.declared.rest and holds_a_command(model):
            return [typed, *self._lines(typed, known)]
        given = {p.field: str(options[p.name]) for p in params_of(model) if p.name in options}
        del given[param.field]
        with known.asking():
            offered = offers(model, param, given, known)
        if slash.takes_words(param) and (line := split_unfinished(typed)):
            fitting = (each for each in offered if fold(line.begun) in fold(each.word))
            return [typed[: line.start] + each.typed for each in fitting]
        found = [each.word for each in offered if fold(typed) in fold(each.word)]
        return sorted(found, key=lambda word: not fold(word).startswith(fold(typed)))

    def _lines(self, typed: str, known: Timeline) -> list[str]:
        start, items, _ = suggest(typed, known, self._memory, self.caller)
        return [typed[:start] + each.typed for each in items]
