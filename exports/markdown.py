"""The session log as Markdown."""

from typing import TextIO

from exports import Format
from exports.shared.layout import session_log
from exports.shared.markup import Markdown
from projections.values import Scope
from projections.view import View


def write(view: View, scope: Scope, out: TextIO) -> None:
    out.writelines(Markdown().pieces(session_log(view, scope)))


FORMAT = Format("The session log as Markdown.", ".md", write)
