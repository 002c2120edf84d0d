"""The manual's examples run on the demo, its links lead somewhere, and its dictionary is current."""

import re
import runpy
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
import tomli_w
from helpers import run

from vladdb.cli.commands import app

ROOT = Path(__file__).parents[2]
PAGES = [
    ROOT / "README.md",
    ROOT / "sql" / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("warehouse/**/README.md")),
]


def examples(language):
    return [
        pytest.param(code, id=f"{page.parent.name}/{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8")))
    ]


@pytest.fixture
def in_demo(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(demo.folder, tmp_path / "demo"))


@pytest.mark.parametrize("code", examples("sql"))
def test_sql_runs(demo, code):
    assert demo.sql(code).num_columns


def test_the_readme_shows_what_its_query_gives(demo):
    query, shown = re.search(r"(?s)```sql\n(.*?)```\s+```text\n(.*?)```", PAGES[0].read_text("utf-8")).groups()
    found = demo.sql(query)
    rows = [[str(value) for value in row.values()] for row in found.to_pylist()]
    assert [line.split() for line in shown.splitlines()] == [found.column_names, *rows]


def test_every_command_and_option_is_listed():
    table = [line for line in (ROOT / "docs" / "commands.md").read_text("utf-8").splitlines() if line.startswith("|")]
    for name, command in app.commands.items():
        (row,) = [line for line in table if re.search(rf"`{name}[` ]", line.split("|")[1])]
        options = {option for parameter in command.params for option in parameter.opts if option.startswith("--")}
        assert options - {"--format"} <= set(re.findall(r"--[\w-]+", row))


@pytest.mark.slow
@pytest.mark.parametrize("code", examples("python"))
def test_python_runs(in_demo, code):
    names = {}
    exec(code, names)
    assert "results" in names


@pytest.mark.slow
def test_commands_run(in_demo):
    for line in dict.fromkeys(line for block in examples("sh") for line in block.values[0].splitlines()):
        program, *arguments = shlex.split(
            re.sub(r"\$\(cat (\S+)\)", lambda file: Path(file[1]).read_text(), line), True
        )
        assert program == "vladdb"
        assert run(*arguments).output


def merged(base, extra):
    both = isinstance(base, dict) and isinstance(extra, dict)
    return base | {key: merged(base.get(key), value) for key, value in extra.items()} if both else extra


@pytest.mark.slow
@pytest.mark.parametrize("code", examples("toml"))
def test_settings_pass_a_check(in_demo, code):
    settings, example = tomllib.loads(Path("vladdb.toml").read_text("utf-8")), tomllib.loads(code)
    shown = example.get("indicators", ["stroke_mortality"])
    settings["indicators"] = {name: keys for name, keys in settings["indicators"].items() if name in shown}
    Path("vladdb.toml").write_text(tomli_w.dumps(merged(settings, example)), "utf-8")
    assert "0 rejected" in run("check").output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.stem}")
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_dictionary_is_that_of_the_results(demo):
    writer = runpy.run_path(str(ROOT / "docs" / "write_tables.py"))
    assert writer["PAGE"].read_text("utf-8") == writer["dictionary"](demo)
