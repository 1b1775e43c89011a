"""Going on from one side of a survey. Whatever is left behind is saved first."""

from collections import deque
from contextlib import closing, suppress
from contextvars import Context
from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir

from ledger.commits import committing
from ledger.core.commands.sessions import Renew
from ledger.drafts import drafts_in, make_as_private, sync_folder
from ledger.entries.rows import GENESIS, Damaged, digest_of
from ledger.entries.seal import seal_of
from ledger.history.history import History
from ledger.kit.registry import Registry
from ledger.recovery.evidence import Head
from ledger.recovery.play_file import games_at, save_play_file
from ledger.recovery.sources import Source
from ledger.recovery.survey import Survey, holds
from ledger.recovery.tree import Link, rows_of, shared
from ledger.storage.backups.copying import fill, in_pages
from ledger.storage.backups.folder import backup_name, made_folder_of
from ledger.storage.chain import sound_pages, stored_digest
from ledger.storage.sqlite.checks import raw_bytes
from ledger.storage.sqlite.errors import explaining
from ledger.storage.sqlite.new_files import draft_for, unused
from ledger.storage.store import Store
from ledger.writing.transaction import transact


@dataclass(frozen=True)
class Outcome:
    head: Head
    renewal: list[str]
    """The old seed and the new commitment, in words."""
    play_files: list[Path]
    replaced: Path | None
    """The campaign as it was, if any of its rows had to go."""


def go_on(survey: Survey, chain: list[Link]) -> Outcome:
    """The campaign changes in one commit, so it is never whole again with its old seed."""
    own, here = survey.own, survey.here
    only_grows = not survey.is_damaged and shared(here, chain) == len(here)
    folder = own.path.parent if own.path else Path(gettempdir())
    with explaining(f"Cannot recover {own.name}"), drafts_in(folder) as drafts:
        draft = drafts / "draft"
        fill(draft, in_pages(rows_of(chain)), own.path)
        head, renewal = Context().run(_renew, draft, survey, chain)  # its commit is no news yet
        play_files = _save_other_sides(survey, chain, games_at(draft, survey.registry))
        replaced = None if only_grows else _save_as_it_is(survey)
        with committing(own.name, "is recovered", lambda: _is_in_place(draft, own, head)):
            _put_in_place(draft, own, len(here) if only_grows else None)
    survey.note.add(head)
    return Outcome(head, renewal, play_files, replaced)


def _put_in_place(draft: Path, own: Source, kept: int | None) -> None:
    """With `kept`, the draft only adds entries after that one."""
    if own.store:
        with closing(Store.open(draft)) as made:
            if kept is None:
                own.store.replace_with(made)
            else:
                pages = sound_pages(made, kept, stored_digest(made, kept), None)
                own.store.append(kept + 1, [row for page in pages for row in page])
    elif own.path:
        draft.replace(own.path)
        sync_folder(own.path.parent)


def _is_in_place(draft: Path, own: Source, head: Head) -> bool:
    """The whole chain is read, because mending may leave the latest entry as it was."""
    if not own.store:
        return not draft.exists()
    with closing(own.store.reopen()) as store, suppress(Damaged):
        latest = deque(sound_pages(store, 0, GENESIS, head.number), maxlen=1)[0][-1]
        return seal_of(digest_of(latest)) == head.seal
    return False


def _renew(draft: Path, survey: Survey, chain: list[Link]) -> tuple[Head, list[str]]:
    """The choice is an entry, so that it also holds for other users and machines."""
    ends = (side[-1] for side in (survey.here, *survey.others) if side)
    heads = {*survey.known, *(Head(end.number, seal_of(end.digest)) for end in ends)}
    with closing(History(Store.open(draft), survey.registry)) as history:
        history.refresh()
        position, told = history.state.position, []
        left = {head.seal for head in heads if not holds(chain, head)} - {*position.given_up}
        if left or position.seed:
            renew = Renew(without=tuple(sorted(left)))
            entry = transact(history, lambda transaction: transaction.record(renew))
            told = [event.tell(history.state) for event in entry.events[1:]]
        return Head(history.state.position.entries, seal_of(history.digest)), told


def _save_other_sides(survey: Survey, chain: list[Link], games: Registry) -> list[Path]:
    files, path = [], survey.own.path
    for side in (survey.here, *survey.others):
        after = shared(side, chain)
        rows = list(enumerate(rows_of(side[after:]), after + 1))
        if rows := rows + (survey.stranded if side is survey.here else []):
            files.append(save_play_file(rows, after, games, path, path))
    return files


def _save_as_it_is(survey: Survey) -> Path | None:
    path, name = survey.own.path, f"replaced-{backup_name(len(survey.here))}"
    if not path:
        target = unused(Path(name))
        fill(target, in_pages(rows_of(survey.here)), None)
        return target
    target = unused(made_folder_of(path) / name)
    with draft_for(str(target)) as draft:
        make_as_private(draft, path)
        draft.write_bytes(raw_bytes(path))
    return target
