"""The session log as Markdown."""

from typing import TextIO

from exports import Format
from projections.story import log
from projections.view import View


def write(view: View, session: int | None, out: TextIO) -> None:
    out.write(f"# {view.state.world.title}\n\n")
    for passage in log(view, session):
        out.write(f"- {' '.join(passage.lines)}\n")


FORMAT = Format("The session log as Markdown.", ".md", write)
