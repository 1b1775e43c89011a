"""Words, lines and durations, and writing a command out again."""

from contextlib import suppress

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from heatledger import BadUsage, HeatledgerError
from ledger import limits
from ledger.kit.clock.gametime import parse_duration, show_duration
from ledger.kit.params import params_of
from ledger.syntax import words as words_module
from ledger.syntax.render import render
from ledger.syntax.words import BadLine, Quoted, quote, split, split_lines, split_unfinished
from tests.support.catalog import catalog

thorough = settings(max_examples=300)
SYNTAX = st.text("\"“”„#-–—=\\' \t\n\u00a0,ab1", max_size=14)
OPTION_LIKE = st.sampled_from(["--", "--json", "--secret", "--note", "-r", "–secret", "--help"])
TEXT = SYNTAX | OPTION_LIKE | st.text(max_size=20)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('a "b c" d', ["a", "b c", "d"]),
        ("a “b c” „d e“ ”f g”", ["a", "b c", "d e", "f g"]),
        ('“b c"', ["b c"]),
        ("O'Brien 'a b'", ["O'Brien", "'a", "b'"]),
        (r'C:\new "a\" b\ c', ["C:\\new", "a\\", "b\\", "c"]),
        ('"say ""hi"""', ['say "hi"']),
        ("“say ““hi”” now”", ['say "hi" now']),
        ('"say “hi”"', ["say “hi”"]),
        ('"" a', ["", "a"]),
        ('--note="a b"', ["--note=a b"]),
        ('a # b "c', ["a"]),
        ('a#b "#c" "d"#e', ["a#b", "#c", "d#e"]),
        ("a\tb\u00a0c\u3000d\u202fe", ["a", "b", "c", "d", "e"]),
        ('"a\u00a0b\tc"', ["a\u00a0b\tc"]),
    ],
)
def test_a_line_splits_into_words(line, words):
    assert split(line) == words


def test_a_quoted_word_is_never_an_option():
    assert type(split('"--secret"')[0]) is Quoted
    note = catalog.parse('note "--secret"').request
    assert (note.text, note.secret) == ("--secret", False)


def test_a_straight_quote_closed_by_a_curly_one_is_explained():
    with pytest.raises(BadUsage, match="not with ”"):
        split('status "Main Door”')


def lines_of(text):
    return [f"{line}\n" for line in text.split("\n")]


def test_commands_keep_the_number_of_their_first_line():
    text = 'a\n\nb "c\n# no comment\nd" “e\nf”\ng'
    assert list(split_lines(lines_of(text))) == [
        (1, ["a"]),
        (3, ["b", "c\n# no comment\nd", "e\nf"]),
        (7, ["g"]),
    ]


@thorough
@given(st.lists(SYNTAX, max_size=5).map("\n".join))
def test_line_by_line_gives_the_words_of_the_whole_text(text):
    try:
        whole = split(text)
    except BadUsage:
        with pytest.raises(BadLine):
            list(split_lines(lines_of(text)))
    else:
        assert [word for _, words in split_lines(lines_of(text)) for word in words] == whole


@thorough
@given(st.lists(TEXT, max_size=4))
def test_quoting_then_splitting_gives_the_words_back(words):
    assert split(" ".join(map(quote, words))) == words


@thorough
@given(SYNTAX)
def test_an_unfinished_line_has_the_words_of_a_finished_one(text):
    if line := split_unfinished(text):
        assert split(text[: line.start]) == line.words


@pytest.mark.parametrize("line", ['" "\n', "“ “ “\n", "\n", '""\n', "# “\n"])
def test_text_held_by_an_open_quote_is_not_read_again_at_each_line(monkeypatch, line):
    read = []
    monkeypatch.setattr(words_module, "split", lambda text: read.append(len(text)) or split(text))
    with suppress(BadLine):
        list(split_lines(['note "\n', *[line] * 5_000]))
    assert sum(read) < 5 * 5_000 * len(line)


@pytest.mark.parametrize("piece", ["„", '"', '"" ', "“", " ", "#", "a ", "-", "9", "1d", "--x "])
@pytest.mark.parametrize("start", ["wait ", "edit Nyx ", "grid device "])
def test_the_longest_line_gets_an_answer(start, piece):
    line = (start + piece * limits.LINE_LENGTH)[: limits.LINE_LENGTH]
    with suppress(BadUsage):
        assert catalog.parse(line).request.words == " ".join(start.split()[: 1 + ("grid" in start)])
    with pytest.raises(BadUsage, match="longer than 250,000"):
        catalog.parse(line + "x")


def test_a_quote_that_is_never_closed_stops_the_reading_at_the_limit():
    endless = iter(lambda: "wait 1d" * 20 + "\n", None)
    with pytest.raises(BadLine, match="never closed") as error:
        list(split_lines(line for part in (["\n", 'note "oops\n'], endless) for line in part))
    assert error.value.number == 2


FORMS = [form for form in catalog.models() if form.words != "campaign"]


@st.composite
def mangled_examples(draw):
    """An example with some of its words replaced or added."""
    form = draw(st.sampled_from(FORMS))
    words, own = split(form.example), len(form.words.split())
    options = [f"--{param.name}" for param in params_of(form) if not param.positional]
    word = TEXT | TEXT.map(Quoted) | st.integers().map(str) | st.sampled_from([*options, "d6"])
    for _ in range(draw(st.integers(1, 3))):
        place = draw(st.integers(own, len(words)))
        words[place : place + draw(st.integers(0, 1))] = draw(st.lists(word, max_size=2))
    return words


@settings(max_examples=800)
@given(mangled_examples())
def test_any_words_give_a_command_that_renders_to_itself_or_a_short_error(words):
    try:
        form = catalog.parse(words).request
    except HeatledgerError as error:
        assert 0 < len(str(error)) < 600
    else:
        assert catalog.parse(render(form)).request == form


@thorough
@given(
    st.sampled_from(
        [
            ["note", None],
            ["note", "x", "--note", None, "--label", None],
            ["rename", None, None],
            ["grid", "watch", None, None],
            ["edit", None, "--effect", None],
            ["retcon", None, "--with", None, "--reason", None, "--supply", None, None],
        ]
    ),
    st.lists(TEXT.filter(str.strip), min_size=5, max_size=5),
)
def test_render_then_parse_keeps_any_text(template, texts):
    try:
        form = catalog.parse([word or Quoted(texts.pop()) for word in template]).request
    except BadUsage:
        assume(False)
    assert catalog.parse(render(form)).request == form


def test_borrowed_options_stay_options_when_rendered():
    for line in ["reroll -r 12", 'edit Spike --effect="a b" --no-lasting']:
        assert render(catalog.parse(line).request) == line


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90s", 90), ("5min", 300), ("3d", 259_200), ("1w", 604_800), ("1d 2h", 93_600)],
)
def test_durations(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize(
    "text", ["5", "h", "1.5h", "1,5h", "-5m", "0s", "5M", "1h30", "1 2h", "9999w"]
)
def test_what_is_no_duration_is_refused(text):
    with pytest.raises(BadUsage, match="duration"):
        catalog.parse(["wait", text])


@thorough
@given(st.integers(1, limits.DURATION))
def test_a_shown_duration_reads_back(seconds):
    assert parse_duration(show_duration(seconds)) == seconds


@thorough
@given(st.text("0123456789٣²wdhmsWİ .,-+e", max_size=16))
def test_any_duration_is_refused_or_within_the_limit(text):
    with suppress(BadUsage):
        assert 0 < catalog.parse(["wait", Quoted(text)]).request.duration <= limits.DURATION


@pytest.mark.parametrize("line", ["redo 3", "log 20", "session end now"])
def test_a_spare_word_is_blamed_on_missing_quotes_only_after_text(campaign, line):
    with pytest.raises(BadUsage, match="no place for") as refusal:
        campaign.run(line)
    assert "quotes" not in str(refusal.value)
    with pytest.raises(BadUsage, match="double quotes"):
        campaign.run("track add Doom Clock")
