"""Neither a folder's name nor the console's encoding changes anything."""

import os
from pathlib import Path

import pytest
from helpers import command, rows, run, write_project

import vladdb

pytestmark = pytest.mark.slow

EPISODES = "episode_id,hospital,discharged,died\n" + "".join(
    f"{number},{hospital},2024-01-{number + 1:02},{int(number % 3 == 0)}\n"
    for number, hospital in enumerate(["Taupō", "Łódź"] * 10)
)
INDICATOR = '[indicators."Taupō"]\noutcome.kind = "in_hospital_death"\n'


@pytest.mark.skipif(os.name == "nt", reason="Windows forbids some of these characters")
def test_any_folder_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "-a, 'b' \"c\" [1] {x} $HOME %s %20 #?* é;k=v "
    folder = write_project(Path(name), f'[inputs]\nepisodes = "e.sql"\n{INDICATOR}', e=EPISODES)
    (folder / "e.sql").write_text("from read_csv('e*.csv')")
    for words in ("build", "build", "report"):
        run(words, "--", name)
    with vladdb.open(name) as results:
        assert rows(results, "select cases, events, (select count(*) from runs) from indicators") == [(20, 7, 2)]
    assert (folder / "build" / "report" / "index.html").exists()
    assert os.listdir() == [name]  # noqa: PTH208


def test_output_is_utf8_whatever_the_console(tmp_path):
    write_project(tmp_path, f'[inputs]\nepisodes = "e.csv"\n{INDICATOR}', e=EPISODES)
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = command("check", tmp_path, env=windows)
    assert (done.returncode, "Taupō" in done.stdout) == (0, True)
    assert "Łódź has no vladdb.toml" in command("check", tmp_path / "Łódź", env=windows).stderr
