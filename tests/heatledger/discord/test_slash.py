"""Slash commands keep to Discord's limits, and mean what their lines mean."""

import re

import pytest

from heatledger import Campaign
from heatledger.discord import slash
from ledger.kit.params import params_of
from ledger.syntax.parse import read_values
from ledger.syntax.words import quote, split


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    with Campaign.new(tmp_path_factory.mktemp("slash") / "all.campaign") as campaign:
        campaign.batch(["pack add blades", "pack add ironsworn"])
        yield campaign, slash.registered(slash.commands_of(campaign))


def checked_size(part):
    options, choices = part.get("options", []), part.get("choices", [])
    assert re.fullmatch(r"[-_a-z0-9]{1,32}", part["name"])
    assert 1 <= len(part["description"]) <= 100
    assert len(options) == len({option["name"] for option in options}) <= 25
    assert len(choices) <= 25
    assert not (choices and part.get("autocomplete"))
    needed = [option.get("required", False) for option in options]
    assert needed == sorted(needed, reverse=True)
    own = part["name"] + part["description"] + "".join(c["name"] + c["value"] for c in choices)
    return len(own) + sum(map(checked_size, options))


def leaves(commands):
    for command in commands[2:]:
        inner = [option for option in command.get("options", []) if option["type"] == 1]
        for leaf in inner or [command]:
            yield [command["name"], leaf["name"]][: 1 + bool(inner)], leaf


def test_every_game_and_shipped_pack_fits_discords_limits(everything):
    campaign, commands = everything
    assert len(commands) == len({command["name"] for command in commands}) <= 100
    assert max(map(checked_size, commands)) <= 8000
    offered = {slash.model_of(words, campaign.catalog).words for words, _ in leaves(commands)}
    left = {model.words for model in campaign.catalog.models() if not model.needs} - offered
    assert left == set()
    assert not offered & {"backup", "play", "serve", "seat link"}


def test_each_example_means_the_same_as_a_slash_command(everything):
    campaign, commands = everything

    def typed(value):
        return " ".join(map(typed, value)) if isinstance(value, list | tuple) else quote(value)

    for words, leaf in leaves(commands):
        model = slash.model_of(words, campaign.catalog)
        values = read_values(model, split(model.example)[len(model.words.split()) :])[0]
        types = {option["name"]: option["type"] for option in leaf.get("options", [])}
        options = {}
        for param in (param for param in params_of(model) if param.field in values):
            value = values[param.field]
            if param.name not in types:
                more = f" --{param.name} {'' if param.is_flag else typed(value)}"
                options[slash.OTHERS] = options.get(slash.OTHERS, "") + more
            elif slash.takes_words(param):
                options[param.name] = typed(value)
            else:
                options[param.name] = int(value) if types[param.name] == 4 else value
        assert slash.request_of(model, options) == campaign.parse(model.example).request, words


def test_verbs_past_the_hundredth_command_are_left_out_whole():
    verbs = [[{"name": f"v{n}"}] for n in range(97)] + [[{"name": "big"}, {"name": "big-2"}]]
    names = [each["name"] for each in slash.registered([*verbs, [{"name": "do"}], [{"name": "z"}]])]
    assert (len(names), names[-2:]) == (100, ["v96", "z"])
