"""The command reference, made from the requests' models."""

import inspect
import sys
from collections.abc import Iterable, Iterator

from heatledger.app.language.manual import describe
from heatledger.cli.click_commands import CATALOG
from ledger.kit.commands import ENVELOPE, Command
from ledger.kit.params import Param, params_of
from ledger.kit.requests import Request
from ledger.syntax.render import usage

_OPENING = """# Command reference

<!-- Generated: python -m heatledger.cli.reference > docs/commands.md -->

`heatledger [-c CAMPAIGN] [--as SEAT] COMMAND ...`

CAMPAIGN is a file or a `postgresql://` URL. Without `-c` it is `HEATLEDGER_CAMPAIGN`, else the only
`*.campaign` file in the current folder. Every command takes `--json` and `--help`.

In PowerShell, set a variable with `$env:HEATLEDGER_CAMPAIGN = 'C:\\Games\\neon.campaign'`. Put text
with a `$` in single quotes, as in any shell but cmd.exe, which knows only double ones.

| Exit status | Meaning | Entries stored |
|---|---|---|
| 0 | Done | All |
| 1 | Refused by the rules, `expect` or `verify`; or the reader closed the pipe | None |
| 2 | Wrong usage | None |
| 3 | Storage trouble, or output that cannot be written | None |
| 4 | A failure or Ctrl-C after the commit. **Do not repeat the command** | As the error says |
| 130 | Ctrl-C | None |

In a [piped shell](shell.md), each line is stored or refused by itself.

| Word | Meaning |
|---|---|
| REF | An entry's number, its short id, or a label |
| NAME | Any text. Matching ignores case, Unicode normal form and the shape of apostrophes |
| DURATION | [Such as](time.md#durations) `90s`, `5m` or `1d2h` |
| DIE | `d4` to `d12` |
| FACE | What the die showed at the table. A die that is not given is rolled by the ledger |
| D100 | 1 to 100; `00` and `0` are 100. As two dice, `90,0` is 90 and `00,2` is 2 |
| FACES | The faces of a die that aces: `6,6,2` |

The campaign itself has the fields `elapsed` (game seconds), `clock`, `session`, `entries` and
`events`. Every command that writes an entry also takes:
"""


def reference() -> str:
    models = CATALOG.models()
    verbs = dict.fromkeys(model.words.split()[0] for model in models)
    first = {verb: CATALOG.models(verb)[0].words.replace(" ", "-") for verb in verbs}
    index = " · ".join(f"[{verb}](#{anchor})" for verb, anchor in first.items())
    lines = [_OPENING, *_table(params_of(Command)), index, ""]
    return "\n".join([*lines, *(line for model in models for line in _section(model))])


def _section(model: type[Request]) -> Iterator[str]:
    yield from (f"## {model.words}", "", f"`{usage(model)}`", "", inspect.getdoc(model) or "", "")
    shared = ENVELOPE if issubclass(model, Command) else set()
    if params := [param for param in params_of(model) if param.field not in shared]:
        yield from _table(params)
    yield from (f"Example: `{model.example}`", "")


def _table(params: Iterable[Param]) -> Iterator[str]:
    yield from ("| | |", "|---|---|")
    for param in params:
        short = f"-{param.declared.short}, " if param.declared.short else ""
        option = f"{short}--{param.name}" + ("" if param.is_flag else f" {param.metavar}")
        cells = f"`{param.metavar if param.positional else option}`", describe(param)
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
    yield ""


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
