"""`play FILE.csv --each COMMAND`."""

import csv
import io

import pytest

from heatledger import HeatledgerError
from ledger.kit.commands import Create
from ledger.kit.params import params_of
from ledger.syntax.render import option_words
from ledger.syntax.words import quote
from tests.support import moves
from tests.support.repository import ROOT
from tests.support.table import fresh_table

DEVICES = (
    'name,kind,firewall,ram,network,secret\nOffice,network,d8,,,\n"Café, Door",,d6,4,Office,yes\n'
)
AS_LINES = [
    "grid device Office --kind network --firewall d8",
    'grid device "Café, Door" --firewall d6 --ram 4 --network Office --secret',
]


@pytest.fixture
def play(campaign, tmp_path):
    def play(text, each="grid device"):
        (file := tmp_path / "sheet.csv").write_bytes(text.encode())
        return campaign.play(file, each=each)

    return play


def typed(campaign):
    return [entry.command for entry in campaign.log()[1:]]


@pytest.mark.parametrize(
    "text",
    [
        DEVICES,
        "\ufeff" + DEVICES.replace("\n", "\r\n"),
        DEVICES.replace("\n", "\r"),
        "sep=;\nname;kind;firewall;ram;network;secret\n"
        "Office;network;d8\nCafé, Door;;d6;4;Office;x",
        "\tName\tKIND\tFirewall\t--ram\tNetwork\tSecret\n\tOffice\tNetwork\tD8\t\t\tFALSE\n"
        "\tCafé, Door\t\t6\t4.0\tOffice\tTRUE",
        'Devices of the "Tower,,\n\n,,\n' + DEVICES.replace("\n", "\n,,,\n\n"),
        "```csv\n" + DEVICES + DEVICES.partition("\n")[0] + "\n```\n",
        "#, secret , ram, name, # Owner, network,firewall,kind\n1,,,Office,Ann,,d8,network\n"
        '2, y, ４, "Café, Door",Bo, Office, d6,,,',
    ],
)
def test_a_sheet_gives_the_same_however_it_was_saved(campaign, play, text):
    play(text)
    assert typed(campaign) == AS_LINES


def test_every_creating_command_comes_in_from_a_sheet(campaign, play):
    lines, played = moves.setup(["A"]), set()
    for line in lines:
        command = campaign.catalog.parse(line).request
        columns = []
        for param in params_of(type(command)):
            if getattr(command, param.field) != param.default:
                words = [w for w in option_words(command, param) if w != f"--{param.name}"]
                width = param.declared.width
                cells = [" ".join(words[at : at + width]) for at in range(0, len(words), width)]
                columns += [(param.name, cell) for cell in cells or ["yes"]]
        csv.writer(text := io.StringIO()).writerows(zip(*columns, strict=True))
        play(text.getvalue(), command.words)
        played.add(type(command))
    assert played >= {model for model in campaign.catalog.models() if issubclass(model, Create)}
    with fresh_table() as table:
        table.campaign.batch(lines)
        assert typed(campaign) == typed(table.campaign)


def test_other_columns_are_stats_and_options_of_the_command_hold_for_each_row(campaign, play):
    sheet = 'Name,Dex,Hit points,Stat,Secret\nKira,−1,12,"a=1, b=2"\n--json,,8,,no'
    play(sheet, "add character --secret --stat tier=2")
    assert typed(campaign) == [
        "add character Kira --stat tier=2 --stat dex=-1 --stat hit-points=12 --stat a=1 --stat b=2"
        " --secret",
        'add character "--json" --stat tier=2 --stat hit-points=8 --secret',
    ]


@pytest.mark.parametrize(
    ("each", "text", "said"),
    [
        ("grid device", "Title\n\nname,RAM\nA,1\n\nB,lots", "row 6, column RAM: --ram cannot be"),
        ("grid device", 'name,note\nA,"two\nlines"\na', "row 3, column name: A is already"),
        ("grid device", "name,network\nA,\nB,Ofice", "row 3, column network: Nothing is called"),
        ("grid device", "name,ram\nA,1\n,2", "row 3, column name: grid device needs NAME"),
        ("grid device", "name,secret\nA,maybe", "row 2, column secret: 'maybe' is neither"),
        ("grid device", "name;ram\nA;1.000", "row 2, column ram: 1.000 is read in two ways"),
        ("grid device", "name\nA\nSmith, John", "row 3, column B: 'John' is under no heading"),
        ("grid device", "name,firewal\nA,d6", "no column 'firewal'. Did you mean firewall?"),
        ("grid device", "name,ram,RAM\nA,1,2", "row 1: The column RAM comes twice"),
        ("grid device", 'name\nA\n"B\nC', "row 3: This is not CSV"),
        ("grid device", "name,ram\nA,1\nB,2\nTotal,3", "row 4: This looks like the sum"),
        ("grid device", "A,1\nB,2", "has no column name"),
        ("grid device", "", "has no column name"),
        ("grid device", "name,ram\n,", "no rows below"),
        ("grid runner", "name,logic\nNyx,1", "has no column instinct"),
        ("add item", "name,a,b,c\nA,1,2,3\nB,1,N/A,x", "row 3, column b: --stat cannot be 'N/A'"),
        ("status", "name\nA", "records nothing"),
        ("grid devise", "name\nA", "Did you mean device"),
        (None, "name\nA", "--each"),
    ],
)
def test_a_mistake_is_located_and_nothing_is_stored(campaign, play, each, text, said):
    with pytest.raises(HeatledgerError) as error:
        play(text, each)
    assert said in str(error.value)
    assert typed(campaign) == []


def test_too_many_rows_are_refused(play):
    with pytest.raises(HeatledgerError, match="more than 10,000 rows"):
        play("name\n" + "A\n" * 10_001)


def test_the_things_of_a_pack_come_in_too(campaign, play):
    campaign.run(f"pack add {quote(str(ROOT / 'tests/support/tiny_pack.toml'))}")
    play("Name;Tier\nCrows;2", "heist gang")
    with pytest.raises(HeatledgerError, match="row 3, column Quick hands: "):
        play("Name,Quick hands,Gang\nPip,3,Crows\nDot,9,Crows", "heist thief")
    play("Name,Quick hands,Gang\nPip,3,Crows", "heist thief")
    assert campaign.get("Pip", "edge") == 5
