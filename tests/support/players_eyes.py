"""Everything that players can be shown of a campaign. A new format joins by itself."""

import json
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from exports import format_called, format_names
from heatledger import Refused, RunQuery
from heatledger.app.jobs.export import Export
from heatledger.web.board import board_of
from heatledger.web.pages import render
from ledger.syntax.words import quote

PLAYERS_FORMATS = [name for name in format_names() if not format_called(name).gm_only]


def exported(campaign, format, session=None, gm=False, **options):
    """The names and contents of the files that an export writes."""
    with TemporaryDirectory() as folder:
        output = Path(folder, "out")
        campaign.ask(Export(format=format, output=output, session=session, gm=gm, **options))
        files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
        return "\n".join(f"{path.relative_to(folder)}\n{_content(path)}" for path in files)


def _content(path):
    if not path.read_bytes().startswith(b"SQLite"):
        return path.read_text("utf-8")
    with closing(sqlite3.connect(path)) as db:
        return "\n".join(line for line in db.iterdump() if "_fts_" not in line)


def answer(campaign, line):
    """In words and as JSON. A refusal is an answer too."""
    try:
        reply = campaign.run(line)
    except Refused as error:
        return str(error)
    return f"{reply}\n{json.dumps(reply.data(), ensure_ascii=False)}"


def posted(campaign, detail="story"):
    return str(campaign.run(f"post --dry-run --from 1 --detail {detail}"))


def all_that_players_see(campaign, searches=()):
    seen = {f"export {format}": exported(campaign, format) for format in PLAYERS_FORMATS}
    with suppress(Refused):
        seen |= {f"export {name} -s 1": exported(campaign, name, 1) for name in PLAYERS_FORMATS}
    seen["export markdown in full"] = exported(campaign, "markdown", detail="full")
    seen |= {f"post {detail}": posted(campaign, detail) for detail in ("story", "full")}
    with campaign.reading():
        seen["screen"] = render("screen", board=board_of(campaign.view(players=True)))
    seen["recap"] = answer(campaign, "recap")
    lines = ["status", "log", "log --last 5", "replay", "stats", "rule list"]
    # The GM asks for a dispute by its number, and players get only the page.
    disputes = campaign.history.state.campaign.disputes
    pages = (answer(campaign, f"dispute show {n + 1}") for n in range(disputes))
    seen["disputes"] = "\n".join(page for page in pages if "The challenge" in page)
    lines += [f"search {word}" for word in searches]
    seen["tables"] = _tables(campaign)
    log = campaign.log(players=True)
    moved = {(change.thing, change.field) for entry in log for change in entry.changes}
    for card in campaign.status(players=True).things:
        name = quote(card.name)
        lines += [f"status {name}", f"log --about {name} --last 3"]
        for place, (field, value) in enumerate(card.fields.items()):
            if place % 3 and (card.name, field) not in moved:
                continue  # most values never move
            others = map(quote, value) if isinstance(value, dict) else [""]
            lines += [f"why {name} {field} {other} --all" for other in others]
    seen |= {line: answer(campaign, f"{line} --players") for line in lines}
    for index, entry in enumerate(log):
        if index % 7 == 0:
            seen[f"status at {index}"] = answer(campaign, f"status --players --at {entry.id}")
    return seen


def _tables(campaign):
    """Every row that `query` can read. Each query is a process, so one reads them all."""

    def rows(sql):
        return campaign.ask(RunQuery(sql=sql, players=True, limit=1_000_000)).rows

    tables = rows("""
        SELECT t.name, group_concat('[' || c.name || ']')
        FROM sqlite_master t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND t.name NOT LIKE '%_fts%' GROUP BY t.name
    """)
    each = (f"SELECT '{table}' || json_array({columns}) FROM {table}" for table, columns in tables)
    return "\n".join(row for (row,) in rows(" UNION ALL ".join(each)))


def seen_without_chance(campaign, searches=()):
    """Equal for two campaigns that the players cannot tell apart: the random parts and the real
    time are made the same."""
    ids = {entry.id: f"id{n}" for n, entry in reversed([*enumerate(campaign.log(players=True))])}
    any_id = re.compile("|".join(ids))

    def plain(text):
        text = any_id.sub(lambda found: ids[found[0]], text)
        text = re.sub(r"\b[0-9a-f]{64}\b|\b[0-9a-f]{8}(-[0-9a-f]{8}){3}\b", "HEX", text)
        return re.sub(r"\d{4}-\d\d-\d\dT[\d:+-]+", "TIME", text)

    return {name: plain(text) for name, text in all_that_players_see(campaign, searches).items()}
