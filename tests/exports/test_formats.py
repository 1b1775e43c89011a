"""Users' text stays text, in every readable format."""

import json
import re
from html.parser import HTMLParser

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from exports.discord import BETWEEN_MESSAGES
from exports.shared.chat import Discord, length, messages
from exports.shared.document import Heading, Item, Items, Paragraph, Text
from exports.shared.markup import Markdown
from ledger.syntax.words import quote

AWKWARD = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "[[Keep]] ![x](https://example.com) [[/r 1d6]]",
    "@everyone <@&1> ||x|| ` @UUID[Actor.x]",
    "# *a* _b_ ~~c~~ \\ &amp; 1. - %%d%% ==e==",
]
PIECES = [*"\\`*_[]()<>|~#$^&%=-+:.!@ \n\t1a😀", "&amp;", "    ", "1. ", "---", "://"]
texts = st.lists(st.sampled_from(PIECES), min_size=1).map("".join).filter(str.strip)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def rendered(markdown):
    return Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))


@pytest.fixture
def awkward(table):
    table.play(f"edit campaign --title {quote(AWKWARD[0])}\nsession start {quote(AWKWARD[1])}")
    for text in map(quote, AWKWARD):
        table.play(f"track add {text}\ntrack up {text} --note {text}\nnote {text}")


@given(texts, st.sampled_from(["plain", "strong", "aside", "struck"]))
@example("a\n===", "plain")
@example("a\n\n    code\n1) b\n+ c", "plain")
@example("a|b\n:-|-", "plain")
def test_markdown_shows_any_text_as_it_was_typed(text, style):
    line = [Text(text, style)]
    for block in (Paragraph([line], "narration"), Items([Item([line])]), Heading(2, text)):
        page = rendered(Markdown().text([block]))
        assert page.text.split() == text.split()
        assert page.tags <= {"blockquote", "p", "br", "ul", "li", "h2", "strong", "em", "s"}


@given(texts, st.integers(1, 2500))
@example("@", 2500)
@example("😀", 2500)
def test_discord_messages_fit_and_lose_nothing(text, times):
    text = (text * times)[:6000]
    item = Item([[Text(text, "strong"), Text(text)], [Text("abcd2345", "code")]])
    sent = ["\n".join(lines) for lines in messages(Discord().lines([Items([item])]))]
    assert max(map(length, sent)) <= 2000
    assert "".join(sent).count("1") == 2 * text.count("1")


def test_markdown_log_holds_no_markup_of_users(awkward, export):
    page = rendered(export("markdown"))
    assert all(page.text.count(text) >= 3 for text in AWKWARD)
    assert not page.tags & {"script", "img", "a", "table"} and not page.attributes


def test_html_log_holds_no_markup_of_users_and_needs_no_network(awkward, export):
    page = Page(export("html"))
    assert all(page.text.count(text) >= 3 for text in AWKWARD)
    assert "svg" in page.tags and not page.tags & {"script", "img", "link", "a"}
    assert not page.attributes & {"src", "href", "onerror"}


def test_discord_pings_nobody_and_hides_nothing(awkward, export):
    log = export("discord")
    assert not re.search(r"@everyone|<@|\|\|", log.replace("\\<", ""))
    assert "@\u200beveryone \\<@\u200b&1\\> \\|\\|x\\|\\| \\`" in log


def test_a_huge_roll_with_a_long_note_takes_several_messages(table, export):
    table.play(f"roll 500d100 --note {'x' * 2100}\nnote {quote('a' + chr(10) * 2 + '---')}")
    sent = export("discord", detail="full").split(BETWEEN_MESSAGES)
    assert len(sent) > 2 and all(0 < length(message) <= 2000 for message in sent)
    assert "".join(sent).count("x") >= 2100


def test_a_discord_heading_stays_with_its_section():
    lines = ["x" * 1980, "", "## Run", "", "y" * 100]
    assert list(messages(lines)) == [lines[:1], lines[1:]]


def test_a_dispute_page_is_safe_to_paste(table):
    table.play('roll d6 --label die\ndispute open die "@everyone ||look||"')
    assert "@\u200beveryone \\|\\|look\\|\\|" in str(table.campaign.run("dispute show 1"))


def test_foundry_gets_a_journal_entry_with_a_page_for_each_session(awkward, table, export):
    table.play("session end\nsession start Two")
    journal = json.loads(export("foundry"))
    assert journal["name"] == AWKWARD[0] and journal["_stats"] == {"coreVersion": "11.315"}
    pages = journal["pages"]
    assert [page["name"][:9] for page in pages] == ["Session 1", "Session 2"]
    assert [page["sort"] for page in pages] == sorted({page["sort"] for page in pages})
    assert {(page["type"], page["text"]["format"]) for page in pages} == {("text", 1)}
    page = Page(pages[0]["text"]["content"])
    assert not page.tags & {"script", "img"} and not re.search(r"\[\[|@UUID|://", page.text)
    assert all(text in page.text.replace("\u200b", "") for text in AWKWARD)
