import pytest

from heatledger import Refused, StorageError
from heatledger.app.context import Caller
from heatledger.app.execute import execute
from heatledger.app.seats.links import SeatLinks
from ledger.kit.commands import Create
from ledger.kit.params import params_of
from ledger.kit.rights import rights_of
from tests.support.catalog import catalog
from tests.support.moves.packs import HEIST
from tests.support.players_eyes import exported
from tests.support.table import fresh_table

FORBIDDEN = """
    grid intrude Rook Door -a 1 | grid reboot Door | grid damage Door 1 | grid grant Nyx Door 5
    grid equip Nyx Door | grid repair Slate | grid watch Nyx hm | grid device New | track add New
    grid intrude Nyx Door --authorized | grid intrude Nyx Door -a 1 --defender Rook
    grid intrude Nyx Door -a 1 --hits 5 | grid intrude Nyx Door -a 1 --firewall 1
    grid intrude Nyx Door -a 1 --roll 1 | grid intrude Nyx Door -a 1 --hot d6=6
    roll d6 --faces 6 | roll d6 --by Rook | roll d6 --by Nobody --guest | roll d6 --secret
    note x --label y | note x --to Bo | wait 1m | round | scene X | undo | redo | reroll
    retcon 3 --drop --reason x | retcon 3 --drop --reason x --apply | hide Nyx | reveal Vault
    adjust Nyx heat 0 --reason x | edit Nyx --logic 99 | rename Nyx N | retire Door
    rule set seats.dice table | seat add Eve --gm | seat edit Ana --gm | seat remove Bo
    seat link Ana | seat link Bo --renew | session end | session renew | dispute settle 1 x
    call Bo "roll d6" | call gm "wait 1d" | call gm reroll --by Bo | pack add blades | pack list
    query "SELECT 1" | export html -o x.html | export html --gm | export jsonl --gm | play x.play
    backup x.campaign | verify | rebuild | post --dry-run | recap --gm | dispute show 1 --gm
    refuse grid purge Nyx | --as Bo roll d6
"""


def test_a_player_is_refused_all_that_is_the_gms(ana, campaign, refusal):
    before = campaign.get("campaign", "entries")
    for line in filter(str.strip, FORBIDDEN.replace("\n", "|").split("|")):
        assert refusal(ana, line).code == "not-allowed", line
    assert campaign.get("campaign", "entries") == before


def test_rights_name_real_fields_and_never_what_is_the_gms():
    for model in catalog.models():
        if rights := rights_of(model):
            fields = {param.field for param in params_of(model)}
            assert (rights.gives | rights.rolls | rights.told) - {"note"} <= fields, model.words
            assert not {"secret", "label", "gm", "output"} & (rights.gives | rights.rolls)
            assert not issubclass(model, Create)


def test_a_player_acts_and_every_view_says_who(ana, campaign):
    receipt = ana.do("grid intrude Nyx Door -a 2 --mod 15 --hardline")
    assert receipt.number is None and all(die.draw for die in receipt.dice)
    assert str(receipt).startswith(f"{receipt.id}: Nyx")
    for line in ("track down Rations", "grid reboot Slate", "session salt owl", "roll d6 --by nyx"):
        assert ana.do(line).seat == "Ana"
    ana.do(f"dispute open {receipt.id} Really?")
    campaign.do("seat edit Ana --name Anna")
    assert ana.do("note Hello").seat == "Anna"
    byline = "by Ana, who chose hardline, mod 15"
    for line in ("log", "log --players", "dispute show 1", "export markdown", "export html"):
        assert byline in str(campaign.run(line)), line
    assert "by Ana" in str(ana.run("why Rations value"))
    assert '"Ana","hardline, mod 15"' in str(campaign.run("export csv"))
    sql = "SELECT seat, chosen FROM entries WHERE chosen NOT NULL"
    assert campaign.run(f'query "{sql}"').answer.rows == [["Ana", "hardline, mod 15"]]


def test_under_the_house_rule_players_type_only_their_own_dice(ana, table, refusal):
    table.play("""
        chrome hacker Ines --hacking 2 --deck field
        chrome system Tower --like office
        seat edit Ana --plays Nyx --plays Ines
        --as Ana chrome enter Ines Tower
        refuse --as Ana chrome check Ines success
        rule set seats.dice table
        --as Ana chrome check Ines success
        --as Ana grid intrude Nyx Door -a 1 --roll 3 --die 2 --hot d6=6
        --as Ana expect Ines layer 1
    """)
    for more in ("--firewall 1", "--defense 1", "--hits 3", "--defender-roll 99"):
        assert refusal(ana, f"grid intrude Nyx Door -a 1 {more}").code == "not-allowed"


def test_a_packs_rights(ana, table, refusal):
    table.play(f"""
        pack add {HEIST}
        pack add blades
        heist ring Owls --noise 5
        adjust Owls fame 2 --reason known
        heist burglar Pip --ring Owls
        blades clock Plot
        seat edit Ana --plays Pip --plays Plot
        rule set seats.dice table
        --as Ana heist try Pip climb --faces 6
    """)
    # The last face would go to the trigger that takes the ring's loot.
    assert "not a player's" in str(refusal(ana, "heist try Pip climb --faces 1,1,1"))
    for line in ("feast Owls", "table trouble", "ring New"):
        assert refusal(ana, f"heist {line}").code == "not-allowed"
    assert refusal(ana, "blades scheme Plot").code == "not-allowed"


def test_rights_follow_the_seat_as_it_is_now(ana, campaign, refusal):
    campaign.do("seat edit Ana --gm")
    assert ana.do("wait 1m").number and campaign.log(last=1)[0].seat == "Ana"
    assert "Vault" in str(ana.run("status"))
    campaign.do("seat edit Ana --no-gm --plays none")
    assert refusal(ana, "grid reboot Nyx").code == "not-allowed"
    following = ana.follow(timeout=0)
    campaign.batch(["seat remove Ana", "seat add Ana --plays Nyx"])
    assert refusal(ana, "status").code == "unknown-seat"
    with pytest.raises(Refused, match="no longer"):
        next(following)


def test_a_request_id_belongs_to_its_seat(ana, bo, campaign):
    first, other = ana.do("roll d100", "1"), bo.do("roll d100", "1")
    campaign.batch(["undo", "undo"])
    again = ana.do("roll d100", "1")
    assert first.id == again.id != other.id and again.repeat and again.number is None
    assert again.watch == ["Already recorded, and not again.", "It is now marked: undone."]


def test_what_a_seat_plays_leaves_backstage_unless_it_is_hidden(table):
    table.play("""
        grid device Slate
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --deck Slate
        track add Curse --secret
        track add Later
        seat add Ana --plays Nyx --plays Curse
    """)
    ana = table.campaign.seat("Ana")
    assert {card.name for card in ana.status().things} == {"Nyx", "Slate"}
    assert "Curse" not in str(ana.run("seat list")) + str(ana.run("log"))
    table.play("undo\nrefuse seat add Bo --secret")
    assert not table.campaign.status(players=True).things


def test_a_link_is_withdrawn_at_once_and_is_in_no_archive(ana, campaign):
    links = SeatLinks(campaign)
    old = str(campaign.run("seat link Ana")).split("/")[-2]
    assert links.seat_of(old).name == "Ana" and old in str(campaign.run("seat link ana"))
    links.serve_at("https://table.example/")
    url = str(campaign.run("seat link Ana --renew"))
    new = url.split("/")[-2]
    assert url == f"https://table.example/seat/{new}/"
    assert links.seat_of(new) and not links.seat_of(old) and not links.seat_of("")
    assert new not in exported(campaign, "jsonl", gm=True) + repr(campaign.run("seat link Ana"))
    campaign.run("seat link Ana --withdraw")
    assert not links.seat_of(new)
    last = links.token(campaign.history.state.seat("Ana"))
    campaign.batch(["seat remove Ana", "seat add Ana"])
    assert not links.seat_of(last)


def test_a_player_gets_no_path_from_a_storage_error(campaign, tmp_path):
    campaign.do("seat add Ana")
    request = campaign.parse("roll d6").request
    (tmp_path / "test.campaign").unlink()
    with pytest.raises(StorageError) as error:
        execute(campaign, request, Caller("page", seat="Ana"))
    assert "test.campaign" not in str(error.value)


def test_a_play_export_keeps_seats_whispers_and_open_calls(ana, campaign):
    campaign.batch(['call Ana "roll d6"', "note psst --to Ana", "reveal Vault --to Ana"])
    ana.do("answer")
    campaign.batch(['call Ana "roll d8"', "note oops --to Ana --label oops", "hide --entry oops"])
    with fresh_table() as copy:
        copy.play(str(campaign.run("export play --gm")))
        seat = copy.campaign.seat("Ana")
        assert [call.line for call in seat.run("calls").answer] == ["roll d8"]
        log = str(seat.run("log"))
        assert "psst" in log and "oops" not in log and "Vault" in str(seat.run("status"))


def test_the_command_line_and_the_shell(ana, campaign, heatledger):
    campaign.do("hide Rations value")
    refused = heatledger("--as", "Ana", "track", "down", "Rations", 9, status=1).stderr
    assert refused.endswith("That cannot be done now.\nThe GM has been told why.\n")
    lines = "intrude Door -a 1\nVault\nundo\nhelp\n"
    done = heatledger("--as", "Ana", "shell", input=lines, status=2)
    assert "assumed Nyx" in done.stdout and "retcon" not in done.stdout
    assert "Only the GM" in done.stderr and "no command 'Vault'" in done.stderr
    heatledger("--as", "Ana", "serve", status=1)
