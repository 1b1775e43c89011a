"""What the console opens in its dialog. Each takes the campaign and the URL's parameters."""

from collections.abc import Callable, Mapping
from urllib.parse import urlencode

from exports import format_called, format_names
from exports.shared.charts import figure
from heatledger.app.campaign import Campaign
from heatledger.app.language.possible import Guesser
from heatledger.app.queries.log import Log
from heatledger.app.queries.recap import Recap
from heatledger.app.queries.search import Search
from heatledger.app.queries.why import Why
from heatledger.app.session_option import chosen
from heatledger.web.answers import answer_sheet
from heatledger.web.board import disputes_of
from heatledger.web.gm.corrections import corrections_of
from heatledger.web.pages import render
from ledger.core.commands.house_rules import ListRules
from ledger.kit.things import Thing
from projections.reports.series import series
from projections.values import WORDS, Span

Params = Mapping[str, str]

_PAGE = 50
_CHARTS = 24


def _given(params: Params) -> Params:
    return {key: value for key, value in params.items() if value}


def search(campaign: Campaign, params: Params) -> str:
    return answer_sheet(campaign, Search.model_validate(_given(params)))


def thing(campaign: Campaign, params: Params) -> str:
    card = campaign.view().card(params.get("name", ""))
    timeline = campaign.timeline()
    found = timeline.state().find(card.name, Thing)
    return render(
        "sheets/thing",
        card=card,
        adjustable=[field.name for field in timeline.state().kind(found).fields if field.adjust],
        actions=list(Guesser(timeline).actions(found)),
    )


def entry(campaign: Campaign, params: Params) -> str:
    view = campaign.view()
    number = view.resolve(params.get("ref", ""))
    return render(
        "sheets/entry",
        entry=view.entry(number),
        offered=corrections_of(number, campaign.timeline()),
        disputes=disputes_of(view),
    )


def log(campaign: Campaign, params: Params) -> str:
    view, about = campaign.view(), params.get("about") or None
    until = view.resolve(params["before"]) - 1 if "before" in params else view.last
    entries = list(view.log(Span(last=until, about=about, latest=_PAGE, backwards=True), WORDS))
    earliest = min((entry.number or 0 for entry in entries), default=0)
    more = len(entries) == _PAGE and urlencode({"about": about or "", "before": earliest})
    title = f"Log of {about}" if about else f"Log up to entry {until}"
    return render(
        "sheets/log",
        title=title,
        entries=entries,
        more=more and f"log?{more}",
        disputes=disputes_of(view),
    )


def why(campaign: Campaign, params: Params) -> str:
    return answer_sheet(campaign, Why.model_validate(_given(params)))


def recap(campaign: Campaign, params: Params) -> str:
    return answer_sheet(campaign, Recap())


def charts(campaign: Campaign, params: Params) -> str:
    """Of the session under way, unless `params` names another or, with an empty one, none."""
    view = campaign.view(params.get("at") or None)
    now = view.moment()
    tonight = str(now.session) if now.in_session else ""
    typed = Log.model_validate(_given({"session": params.get("session", tonight)})).session
    moving = series(view, view.span_of(chosen(view, typed)))
    latest = sorted(moving, key=lambda each: each.points[-2].step, reverse=True)[:_CHARTS]
    return render(
        "sheets/charts",
        figures=[figure(each) for each in moving if each in latest],
        left_out=len(moving) - len(latest),
        session=typed,
        sessions=now.session,
        at=params.get("at"),
    )


def rules(campaign: Campaign, params: Params) -> str:
    plays, found = campaign.timeline().state().plays, ListRules(at=params.get("at") or None)
    shown = [rule for rule in campaign.ask(found) if plays(rule.key.partition(".")[0])]
    return render("sheets/rules", rules=shown)


def exports(campaign: Campaign, params: Params) -> str:
    formats = {name: format_called(name) for name in format_names()}
    sessions = campaign.get("campaign", "session")
    return render("sheets/exports", formats=formats, sessions=sessions, at=params.get("at"))


SHEETS: dict[str, Callable[[Campaign, Params], str]] = {
    sheet.__name__: sheet
    for sheet in (search, thing, entry, log, why, recap, charts, rules, exports)
}
