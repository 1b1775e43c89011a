"""A GM at the console, who uses only what a page shows: labels, buttons and the keyboard."""

import re

from playwright.sync_api import expect


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


class GM:
    def __init__(self, page):
        self.page = page
        self.sheet = page.get_by_role("dialog")
        self.answer = page.locator("#answer")
        self.bar = page.get_by_role("combobox", name="Command")

    def press(self, button, within=None):
        name = re.compile(r"^Undo \d") if button == "Undo" else button
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def keys(self, text):
        """As fast as the browser takes them."""
        for index, part in enumerate(text.split("\t")):
            if index:
                self.page.keyboard.press("Tab")
            self.page.keyboard.type(part)

    def presses(self, state):
        return self.answer.locator(f".{state}")

    def sees(self, entry):
        expect(self.page.locator("#timeline")).to_have_attribute("max", str(entry))

    def fill(self, *ticked, **fields):
        form = self.sheet.locator("form")
        for label in ticked:
            form.get_by_label(label, exact=True).check()
        for field, text in fields.items():
            control = form.get_by_label(re.compile(f"^{field} ?$", re.IGNORECASE))
            if control.evaluate("control => control.tagName") == "SELECT":
                control.select_option(text)
            else:
                control.fill(str(text))

    def record(self, *ticked, **fields):
        self.fill(*ticked, **fields)
        self.recorded(lambda: self.press("Record", self.sheet))

    def recorded(self, act):
        number = int(self.page.locator("#timeline").get_attribute("max")) + 1
        act()
        expect(self.answer.locator(f".receipt[data-number='{number}']")).to_be_visible()
        self.sees(number)

    def add(self, command, *ticked, **fields):
        self.press("Add…")
        self.sheet.locator("button", has=self.page.get_by_text(command, exact=True)).click()
        self.record(*ticked, **fields)

    def act(self, name, action, *ticked, **fields):
        self.press(action, card(self.page, name))
        self.record(*ticked, **fields)

    def type(self, line):
        self.bar.fill(line)
        self.page.keyboard.press("Enter")
