"""The few things that a reader does, in Chromium and in Firefox alike."""

import base64
import io
import shutil
import time
from contextlib import contextmanager

import pytest
from pypdf import PdfReader
from report_helpers import chromium, watched

DRAWN = "document.readyState == 'complete' && !document.querySelector('figure:not([data-drawn])')"


class Reader:
    def open(self, path, width=1280):
        self.go(path.as_uri(), width)
        self.until(DRAWN)

    def follow(self, link):
        before = self.read("location.pathname")
        self.click(link)
        self.until(f"location.pathname != {before!r} && {DRAWN}")

    def texts(self, selector):
        """Of the elements that are shown."""
        shown = f"[...document.querySelectorAll({selector!r})].filter(one => one.checkVisibility())"
        return [" ".join(text.split()) for text in self.read(f"{shown}.map(one => one.textContent)")]

    def tap(self, selector, beside=0):
        """With a finger, `beside` pixels to the right of an element's middle."""
        self.read(f"document.querySelector({selector!r}).scrollIntoView({{block: 'center'}})")
        box = self.read(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        self.touch(round(box["x"] + box["width"] / 2 + beside), round(box["y"] + box["height"] / 2))

    def printed(self):
        """Each A4 page's text, without the spaces, which depend on where lines break."""
        return ["".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(self.pdf())).pages]


class InChromium(Reader):
    def __init__(self, page):
        self.page = page
        self.click, self.back, self.touch = page.click, page.go_back, page.touchscreen.tap

    def go(self, url, width):
        self.page.set_viewport_size({"width": width, "height": 800})
        self.page.goto("about:blank")
        self.page.goto(url)

    def read(self, expression):
        return self.page.evaluate(expression)

    def until(self, expression):
        return self.page.wait_for_function(expression).json_value()

    def type(self, selector, text):
        self.page.fill(selector, text)

    def pdf(self):
        return self.page.pdf(prefer_css_page_size=True)


class InFirefox(Reader):
    def __init__(self, driver):
        self.driver = driver
        self.back = driver.go_back

    def go(self, url, width):
        self.driver.set_window_rect(width=width, height=880)
        self.driver.navigate("about:blank")
        self.driver.navigate(url)

    def read(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def until(self, expression):
        """The expression's value, once it is truthy."""
        for _ in range(1200):
            if value := self.read(expression):
                return value
            time.sleep(0.1)
        pytest.fail(f"never true: {expression}")

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def type(self, selector, text):
        self.driver.find_element("css selector", selector).send_keys(text)

    def touch(self, x, y):
        finger = self.driver.actions.sequence("pointer", "finger", {"pointerType": "touch"})
        finger.pointer_move(x, y).pointer_down().pointer_up().perform()

    def pdf(self):
        # The driver has no method for this command.
        a4 = {"page": {"width": 21, "height": 29.7}, "shrinkToFit": False}
        return base64.b64decode(self.driver._send_message("WebDriver:Print", a4, key="value"))


@contextmanager
def in_chromium(_folder):
    with chromium() as browser, watched(browser, has_touch=True) as page:
        yield InChromium(page)


@contextmanager
def in_firefox(folder):
    """Playwright needs a Firefox of its own, so Mozilla's driver runs Debian's, on a free port."""
    path = shutil.which("firefox-esr")
    if not path:
        pytest.skip("needs Debian's Firefox: apt-get install firefox-esr")
    from marionette_driver.marionette import Marionette

    driver = Marionette(bin=path, port=0, headless=True, workspace=str(folder), gecko_log=str(folder / "firefox.log"))
    try:
        driver.start_session()
        yield InFirefox(driver)
    finally:
        driver.cleanup()
