"""Requests as click commands, for `--help` and completion."""

from contextlib import suppress
from os.path import expanduser
from typing import TYPE_CHECKING, cast

import click

from heatledger.app.catalog import Catalog, catalog_of
from heatledger.app.language.manual import RequestHelp, write_family
from ledger.built_in import BUILT_IN
from ledger.errors import HeatledgerError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


CATALOG = catalog_of(BUILT_IN)


def catalog_for(ctx: click.Context) -> Catalog:
    """With the campaign's own games, if there is one and it can be read."""
    from heatledger.app.campaign import Campaign

    location = ctx.find_root().params.get("campaign")
    with suppress(HeatledgerError), Campaign(location and expanduser(location)) as campaign:  # noqa: PTH111
        return campaign.catalog
    return CATALOG


class _Command(RequestHelp):
    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        """With none to pick from, click leaves all completion to `shell_complete`."""
        return [] if ctx.resilient_parsing else super().get_params(ctx)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click sees a command only for help or completion, so its words may be anything."""
        if not ctx.resilient_parsing:
            click.echo(ctx.get_help())
            ctx.exit()
        ctx.args = args
        return []

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        from heatledger.cli.system_completion import complete

        words = [*self.model.words.split(), *ctx.args]
        given = ctx.find_root().params
        return complete(words, incomplete, given.get("campaign"), given.get("seat"))


class _Family(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_family(formatter, [cast(_Command, each).model for each in self.commands.values()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, cmd_name.lower().replace("_", "-"))


def command_for(verb: str, ctx: click.Context) -> click.Command | None:
    catalog = CATALOG if verb in CATALOG.verbs else catalog_for(ctx)
    models = catalog.models(verb)
    if not models:
        return None
    if models[0].words == verb:
        return _Command(models[0])
    return _Family(
        verb,
        [_Command(model) for model in models],
        help=f"{catalog.summary(verb)}.",
        epilog=f"\b\nExample:\n  heatledger {models[0].example}",
    )
