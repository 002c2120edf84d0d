"""A small synthetic project with awkward names, and a browser that notes whatever a page should not do."""

import base64
import csv
import html
import io
import json
import re
import shutil
from contextlib import contextmanager
from datetime import date, timedelta

import pytest
from helpers import build_project

MARKUP, FORMULA = "</script><b>", "=1+1"
# Each hospital's identifier, name, cases, and how many cases pass between two deaths. The expected risk averages 10%.
HOSPITALS = [
    (MARKUP, f"{MARKUP}<img src=x> General", 150, 3),
    (FORMULA, FORMULA, 150, 4),
    ("ALDER", "Alder Infirmary", 300, 300),
    ("BIRCH", "Clínica Birch", 200, 10),
    ("birch", "Cedar Cottage", 3, 10),
]
TOML = """
    label = "Synthetic </style><b> data"
    [inputs]
    episodes = "episodes.csv"
    hospitals = "hospitals.csv"
    [responses]
    level_3 = "Call the <b>director</b>."
    [indicators.deaths]
    title = "Deaths <b>in</b> hospital"
    outcome.kind = "in_hospital_death"
    risk.expected = "risk"
"""
WARDS = """
    [indicators.by_ward]
    outcome.kind = "in_hospital_death"
    risk.expected = "risk"
    monitor.unit = "ward"
    profile.unit_types = ["hospital", "ward"]
"""


def episode_id(hospital, case):
    """Each starts as a formula does, and none occurs in a page by accident."""
    return f"@EP{[row[0] for row in HOSPITALS].index(hospital)}-{case:05}"


def build_awkward(folder, hospitals=HOSPITALS, more_toml=""):
    episodes = [
        (
            episode_id(code, case),
            code,
            f"W{case % 2}",
            date(2020, 1, 1) + timedelta(days=case * 360 // cases),
            int(case % gap == 0),
            (0.05, 0.15, 0.12, 0.08, 0.1, 0.11, 0.09)[case % 7],
        )
        for code, _, cases, gap in hospitals
        for case in range(1, cases + 1)
    ]
    return build_project(
        folder,
        TOML + more_toml,
        episodes=_csv(["episode_id", "hospital", "ward", "discharged", "died", "risk"], episodes),
        hospitals=_csv(["hospital", "name"], [row[:2] for row in hospitals]),
    )


def _csv(header, rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def words(path):
    """A page's text, without its scripts, styles and tags."""
    page = re.sub(r"<(script|style)\b.*?</\1>", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


def everything(path):
    """All that a unit's file holds: its markup, with its charts' data and its CSV files decoded."""
    page = path.read_text(encoding="utf-8")
    data = [json.loads(text) for text in re.findall('<script type="application/json">(.*?)</script>', page)]
    sheets = [base64.b64decode(text).decode() for text in re.findall('base64,([^"]*)"', page)]
    return "\n".join([html.unescape(page), json.dumps(data, ensure_ascii=False), *sheets])


@contextmanager
def chromium():
    path = shutil.which("chromium")
    if not path:
        pytest.skip("needs Debian's chromium: apt-get install chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as browser:
        yield browser


@contextmanager
def watched(browser, **options):
    """An offline page. Leaving fails on any console message, script error, missing file or network request."""
    faults = []
    usual = {"offline": True, "viewport": {"width": 1280, "height": 800}, "timezone_id": "Etc/GMT+11"}
    with browser.new_context(**usual | options) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
        yield page
    assert faults == []


def show(page, path=None):
    """Open a file, or stay on the page, and wait for every chart."""
    if path:
        page.goto(path.as_uri())
    page.wait_for_load_state()
    page.wait_for_function("!document.querySelector('figure:not([data-drawn], details:not([open]) *)')")
