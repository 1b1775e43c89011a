"""Requests that need no campaign yet, or take over the terminal. The command line runs them."""

from typing import Annotated, Literal

from pydantic import Field

from ledger.kit.params import Arg, Opt
from ledger.kit.requests import Need, Request
from ledger.kit.values import Moment, Name, Ref


class CliCommand(Request):
    needs = Need.TERMINAL


class Bot(CliCommand):
    """Run the Discord bot, until Ctrl-C. It needs the `discord` extra.

    Its token is read from $HEATLEDGER_DISCORD_TOKEN. Unless campaigns are named, it serves those
    of this folder.
    """

    words = "bot"
    example = "bot --print-commands"

    campaigns: Annotated[
        tuple[str, ...],
        Field(repr=False),
        Arg("Campaign files, folders of them, or postgresql:// URLs.", "CAMPAIGN", many=True),
    ] = ()
    print_commands: Annotated[
        bool, Opt("Print the slash commands as JSON, with no token or network, and stop.")
    ] = False


class PrintCompletion(CliCommand):
    """Print the script that makes Tab complete commands, options and names.

    \b
    bash, in ~/.bashrc:     eval "$(heatledger completion bash)"
    zsh, in ~/.zshrc:       eval "$(heatledger completion zsh)"
    fish, in config.fish:   heatledger completion fish | source
    """

    words = "completion"
    example = "completion bash"

    shell: Annotated[Literal["bash", "zsh", "fish"], Arg("Your shell.")]


class CheckDice(CliCommand):
    """Work out the ledger's dice in a log again. It needs no campaign.

    It names each face that the seed does not give, each roll that does not add up, and each draw
    that is missing.
    """

    words = "check-dice"
    example = "check-dice session-1.html"

    log: Annotated[str, Arg("What `export html` or `export markdown --detail full` wrote.")]
    commitment: Annotated[
        tuple[Ref, ...], Opt("The one that you kept when the session started.", "HEX", many=True)
    ] = ()


class Demo(CliCommand):
    """Create and show a sample campaign with a rules pack and seats."""

    words = "demo"
    example = "demo"

    file: Annotated[str, Arg("Where to keep it.")] = "demo.campaign"


class Import(CliCommand):
    """Make a new campaign from a jsonl archive, verified and with the same seal.

    Nothing is ever overwritten.
    """

    words = "import"
    example = "import neon.jsonl copy.campaign"

    archive: Annotated[str, Arg("What `export jsonl --gm` wrote, or - for standard input.")]
    file: Annotated[str, Field(repr=False), Arg("A new file, or a postgresql:// URL.")]
    seal: Annotated[Ref | None, Opt("Refuse an archive that lacks this seal.", "TOKEN")] = None


class New(CliCommand):
    """Create a campaign. Nothing is ever overwritten."""

    words = "new"
    example = 'new neon.campaign --title "Neon Rain" --start "2077-03-01 21:30"'

    file: Annotated[
        str, Field(repr=False), Arg("A file that ends in .campaign, or a postgresql:// URL.")
    ]
    title: Annotated[
        Name | None, Opt("Default: the name of the file, or the one in the URL.", "TITLE")
    ] = None
    start: Annotated[
        Moment | None, Opt('The game date, as 2077-03-01 or "1 March 2077". Default: "Day 1".')
    ] = None
    game: Annotated[
        tuple[Ref, ...],
        Opt("A built-in game or shipped pack to play. Default: all built-in ones.", many=True),
    ] = ()


class Serve(CliCommand):
    """Play in the browser: the GM's console and the players' pages, until Ctrl-C.

    Unless a campaign is named, a start page opens, creates and imports those of this folder.
    """

    words = "serve"
    example = "serve --share --open"

    port: Annotated[
        int, Field(ge=0, le=65535), Opt("The port; 0 takes any free one.", short="p")
    ] = 8420
    share: Annotated[
        bool, Opt("Listen on the local network too, and print the players' link as a QR code.")
    ] = False
    address: Annotated[
        str | None, Opt("With --share: which of this machine's IPv4 addresses to use.", "IP")
    ] = None
    public_url: Annotated[
        str | None, Opt("The https address of a proxy or tunnel that leads to --port + 1.", "URL")
    ] = None
    public_console: Annotated[bool, Opt("With --public-url: let the GM's links in there too.")] = (
        False
    )
    open: Annotated[bool, Opt("Open the console, or else the start page, in the browser.")] = False
    new_links: Annotated[bool, Opt("Withdraw the links, and print new ones.")] = False


class Shell(CliCommand):
    """Type commands at a prompt, with completion, history and short forms.

    Each line is its own entry. Piped lines work too; the exit status then says if any failed.
    """

    words = "shell"
    example = "shell --table-dice"

    table_dice: Annotated[bool, Opt("Ask for each die as the rules need it.", short="t")] = False
