"""Practise as a student does, under either host."""

import re

from playwright.sync_api import expect

WAIT = {"timeout": 120_000}
# An instructor's own kind, whose answer a test can work out from what it reads.
OWN_KIND = """
from coursekit import exercises

def share(a, b):
    return -a / b

exercises.add(exercises.Drawn(
    solution=share, draw=lambda rng: {"a": rng.randint(1, 900), "b": 7}, lesson="mine",
    title="A share", text="Divide minus {a} by {b}.", asks=["x"], explanation="It is {answer}.",
    section="What's a share?", mistakes=[exercises.Mistake({"-a": "a"}, "Mind the sign.", "sign")],
))
"""


class Student:
    def __init__(self, page):
        self.page, self.root = page, page.locator(".ck-practice:visible")
        self.reply, self.asked = self.root.locator("[aria-live]"), self.root.locator(".ck-asked")
        self.asked.wait_for(**WAIT)

    def settle(self):
        expect(self.root).to_have_attribute("aria-busy", "false", **WAIT)

    def enter(self, text=""):
        self.page.keyboard.press("ControlOrMeta+a") if text else None
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")
        self.settle()

    def press(self, name):
        self.root.get_by_role("button", name=name).click()
        self.settle()

    def fraction(self):
        return "/".join(re.search(r"minus (\d+) by (\d+)", self.asked.inner_text()).groups())

    def ideas(self):
        return self.root.locator(".ck-practice-ideas").text_content()

    def miss_and_mend(self):
        self.root.get_by_role("textbox", name="x =").click()
        self.enter("half")
        assert "Type a number" in self.reply.inner_text() and "not asked yet" in self.ideas()
        self.enter(self.fraction())
        assert "Mind the sign." in self.reply.inner_text()
        self.enter(f"-{self.fraction()}")
        assert "Correct." in self.reply.inner_text() and "missed: reread it" in self.ideas()
        expect(self.root.get_by_role("button", name="Next question")).to_be_focused()
        self.enter()
        assert "Question 2" in self.asked.inner_text() and not self.reply.inner_text()
