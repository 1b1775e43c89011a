import re

import pytest
from click.testing import CliRunner

from heatledger.cli import cli
from ledger.kit.params import params_of
from ledger.syntax.render import render
from tests.support.catalog import catalog

FORMS = [form for form in catalog.models() if form.words != "campaign"]


def help_of(*words):
    result = CliRunner().invoke(cli, [*words, "--help"], prog_name="heatledger")
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.words)
def test_the_example_parses_and_help_shows_it_with_every_option(form):
    example = catalog.parse(form.example).request
    assert type(example) is form
    assert catalog.parse(render(example)).request == example
    text = help_of(*form.words.split())
    assert f"Example:\n  heatledger {form.example}\n" in text
    for param in params_of(form):
        assert (param.metavar if param.positional else f"--{param.name}") in text


def test_help_after_a_half_typed_line_is_the_commands_help():
    assert help_of("GRID", "Intrude", "Nyx", "--bogus", "-a") == help_of("grid", "intrude")


def test_a_family_lists_its_commands():
    listed = re.findall(r"(?m)^  ([\w-]+)  ", help_of("session"))
    assert listed == [form.words.split()[1] for form in catalog.models("session")]


def test_the_first_screen_lists_every_command_once_in_its_section():
    text = help_of()
    sections = text[text.index("\nStart:") :]
    assert sorted(re.findall(r"(?m)^  ([\w-]+)  ", sections)) == catalog.verbs
    assert re.search(r"\nGames:\n(  .*\n)*  grid  ", sections)
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("words", [[], ["grid", "purge"]])
def test_help_is_also_a_word(words):
    result = CliRunner().invoke(cli, ["help", *words], prog_name="heatledger")
    assert result.output == help_of(*words)
