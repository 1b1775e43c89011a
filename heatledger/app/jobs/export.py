import os
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, StringConstraints

from exports import Format, format_called, format_names
from heatledger.app.context import Context
from heatledger.app.session_option import SessionOption, chosen
from ledger.errors import BadUsage, Refused
from ledger.kit.params import Arg, Opt
from ledger.kit.queries import Query
from ledger.kit.requests import Need
from ledger.kit.rights import Rights
from ledger.kit.things import Thing
from ledger.kit.values import Ref
from projections.values import Scope
from projections.view import View

if TYPE_CHECKING:
    FormatName = str
else:
    FormatName = Literal[tuple(format_names())]


def _spelled(path: Any) -> Any:
    return os.fspath(path) if isinstance(path, os.PathLike) else path


_Path = Annotated[str, StringConstraints(min_length=1), BeforeValidator(_spelled)]
DetailOption = Annotated[
    Literal["story", "full"], Opt("How much a log tells. full adds the set-up, dice and sums.")
]


@dataclass(frozen=True)
class Exported:
    """Has `text` if no path was given, and otherwise `path`."""

    format: str
    gm: bool
    text: str | None = None
    path: str | None = None


class Export(Query[Exported]):
    """Write the session log, or the campaign's data, in another format.

    It holds only what players may see, unless --gm is given.
    """

    words = "export"
    rights = Rights(gives="format session about detail")
    example = "export html --session 1 -o session-1.html"
    needs = Need.FILES

    format: Annotated[FormatName, Arg(f"One of {', '.join(format_names())}.", "FORMAT")]
    output: Annotated[
        _Path | None, Opt("The file or folder. Default: standard output.", "PATH", short="o")
    ] = None
    session: SessionOption = None
    about: Annotated[Ref | None, Opt("Only what involves this thing.", names=Thing)] = None
    detail: DetailOption = "story"
    gm: Annotated[bool, Opt("Include secrets and hidden things.")] = False
    force: Annotated[bool, Opt("Replace a play file or an archive, whatever it holds.")] = False

    @property
    def streams(self) -> bool:
        return self.output in (None, "-")

    def answer(self, context: Context) -> Exported:
        format, view = self._prepare(context)
        about = self.about and view.card(self.about).name
        scope = Scope(session=chosen(view, self.session), about=about, full=self.detail == "full")
        if not self.streams:
            from exports.shared.files import save

            path = Path(os.path.expanduser(self.output or ""))  # noqa: PTH111 (never raises)
            save(format, view, scope, path, self.force)
            return Exported(self.format, self.gm, path=str(path))
        if format.write is None:
            raise BadUsage(
                f"{self.format} is {'a folder' if format.is_folder else 'not text'}.\n"
                f"Say where it goes: -o NAME{format.suffix}"
            )
        unprinted = StringIO()
        format.write(view, scope, context.caller.out or unprinted)
        return Exported(self.format, self.gm, text=unprinted.getvalue())

    def _prepare(self, context: Context) -> tuple[Format, View]:
        format = format_called(self.format)
        if format.gm_only and not self.gm:
            raise Refused(
                f"{self.format} is a whole archive, secrets included.\n"
                "Add --gm, and keep it from the players."
            )
        if format.gm_only and (self.session is not None or self.about):
            raise BadUsage(f"{self.format} is a whole archive.\nLeave out --session and --about.")
        if format.is_folder and self.about:
            raise BadUsage(f"{self.format} has a note for each thing.\nLeave out --about.")
        return format, context.view(players=not self.gm)

    def tell(self, answer: Exported) -> str:
        if answer.text is not None:
            return answer.text.removesuffix("\n")
        whose = "the GM's view, with secrets" if answer.gm else "the players' view"
        return f"Wrote {answer.path} ({whose})."
