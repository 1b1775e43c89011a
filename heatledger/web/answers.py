"""The sheets that show a query's answer."""

from typing import cast

from heatledger.app.campaign import Campaign
from heatledger.app.context import Context
from heatledger.app.execute import execute
from heatledger.app.queries.recap import Recap
from heatledger.app.queries.search import Search
from heatledger.app.receipt import Reply
from heatledger.app.retcon_preview import PreviewRetcon
from heatledger.web.board import disputes_of
from heatledger.web.node_map import picture_of
from heatledger.web.pages import render
from heatledger.web.serving.access import CONSOLE
from heatledger.web.staleness import version_of
from ledger.games.nodes.commands.maps import ShowMap
from ledger.kit.odds import Odds
from ledger.kit.requests import Request
from ledger.syntax.render import render as line_for
from projections.reports.why import Explanation


def answer_sheet(campaign: Campaign, request: Request) -> str:
    return sheet_of(Context(campaign, CONSOLE), cast(Reply, execute(campaign, request, CONSOLE)))


def sheet_of(context: Context, reply: Reply, changed: str = "") -> str:
    """`changed` says why a retcon is previewed again, and not applied."""
    request, answer = reply.question, reply.answer
    if isinstance(request, PreviewRetcon):
        to_apply = line_for(request.retcon.model_copy(update={"apply": True}))
        seen = version_of(context.campaign.timeline())
        return render("sheets/retcon", preview=answer, line=to_apply, seen=seen, changed=changed)
    if isinstance(request, Search):
        title = f"{'The latest entries' if answer.more else 'Entries'} with “{request.text[:80]}”"
        return render(
            "sheets/log",
            title=title,
            entries=answer.entries[::-1],
            more=None,
            disputes=disputes_of(context.view()),
        )
    if isinstance(request, ShowMap):
        return render(
            "sheets/map",
            picture=picture_of(answer),
            acts=request.at is None and not context.audience.players,
        )
    if isinstance(request, Recap):
        return render("sheets/recap", recap=answer)
    if isinstance(answer, Odds):
        return render("sheets/odds", odds=answer)
    if isinstance(answer, Explanation):
        return render("sheets/why", why=answer, question=request, gm=not context.audience.players)
    return render("sheets/text", line=line_for(request), text=str(reply))
