"""Listing and changing house rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from ledger.core.events import RuleSet
from ledger.errors import Refused, did_you_mean
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg
from ledger.kit.queries import ViewContext, ViewQuery
from ledger.kit.rights import Rights
from ledger.kit.values import Ref


class SetRule(Command):
    """Change a house rule. It binds only later entries."""

    words = "rule set"
    example = "rule set grid.purge last-intrusion"

    key: Annotated[Ref, Arg("A key from `rule list`.")]
    value: Annotated[Ref, Arg("One of its values.")]

    def decide(self, decision: Decision) -> Iterator[Event]:
        rules = decision.state.registry.house_rules
        rule = rules.get(self.key.lower())
        if rule is None:
            way_out = did_you_mean(self.key, rules).strip() or "See `rule list`."
            raise Refused(f"There is no house rule {self.key!r}.\n{way_out}")
        if self.value.lower() not in rule.values:
            raise Refused(f"{rule.key} cannot be {self.value!r}.\nUse {' or '.join(rule.values)}.")
        yield RuleSet(key=rule.key, value=self.value.lower(), was=decision.state.rule(rule.key))


@dataclass(frozen=True)
class RuleInForce:
    key: str
    value: str
    default: str
    values: list[str]
    help: str


class ListRules(ViewQuery[list[RuleInForce]]):
    """Show the house rules in force."""

    words = "rule list"
    rights = Rights(gives="at players")
    example = "rule list"

    def answer(self, context: ViewContext) -> list[RuleInForce]:
        state = context.view(self.at, self.players).look(lambda sight: sight.state)
        return [
            RuleInForce(key, state.rule(key), rule.values[0], list(rule.values), rule.help)
            for key, rule in state.registry.house_rules.items()
        ]

    def tell(self, answer: list[RuleInForce]) -> str:
        return "\n".join(
            f"{rule.key} = {rule.value}  ({' | '.join(rule.values)})\n    {rule.help}"
            for rule in answer
        )
