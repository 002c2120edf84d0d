"""Takes URLs apart, and keeps their passwords out of messages."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, unquote_plus, urlsplit

from vladdb.errors import VladdbError

STORAGE = ("s3", "gs", "abfs", "abfss")
_IN_A_FILE = ("sqlite", "duckdb")
_SCHEME = r"([A-Za-z]\w+)(?:\+\w+)?://"
_SECRET_KEY = r"\w*(?:pass|pwd|secret|token|key|credential)\w*"
EXTRAS = (
    "bigquery",
    "databricks",
    "delta",
    "mssql",
    "mysql",
    "odbc",
    "oracle",
    "postgres",
    "pyspark",
    "snowflake",
    "sqlite",
)


def scheme(text: str) -> str | None:
    """As Ibis names its backends, so without SQLAlchemy's +driver. A path has none."""
    match = re.match(_SCHEME, text)
    return match[1].lower().replace("postgresql", "postgres").replace("mariadb", "mysql") if match else None


def checked(url: str) -> str:
    """Raises a ValueError, which quotes nothing, where a driver could take part of the password for a host."""
    if not scheme(url):
        raise ValueError("is not a URL. Write one such as postgresql://user@host/database or duckdb:///file.duckdb.")
    try:
        parts = urlsplit(url)
        sound = parts.port != 0 and "@" not in parts.path + parts.query and not parts.fragment
    except ValueError:
        sound = False
    if not sound and scheme(url) not in _IN_A_FILE:
        raise ValueError(
            "has a port that is no number, or a sign out of place. In a user's name or a password, write %40 for @, "
            "%2F for /, %3F for ?, %23 for # and %5B for [."
        )
    if scheme(url) in _IN_A_FILE and re.search(rf"(?i)://[^/]*@|[?;&]{_SECRET_KEY}=", url):
        raise ValueError("holds a password or a token, and a file takes none. Write only its path after ///.")
    return url


def file_of(url: str, folder: Path) -> Path:
    """As in Ibis and SQLAlchemy, sqlite:///pas.db is relative, and a fourth slash begins a full path."""
    return folder / url.split("://", 1)[1].removeprefix("/")


def shown(url: str) -> str:
    """A checked URL, without its password and its options."""
    if scheme(url) in _IN_A_FILE:
        return url
    url = re.sub(r"(?i)(://[^:/]*?)(?::|%3A)[^/]*@", r"\1@", url)
    return re.split(rf"(?i)[?;]|\W{_SECRET_KEY}=", url)[0]


def masked(text: str) -> str:
    """Whatever in any text has the place of a password."""
    text = re.sub(r"(://[^:/]*:).*@", r"\1***@", text)
    return re.sub(rf"""(?i)({_SECRET_KEY}(?:=|": ))(?:"(?:\\.|[^"])*"|[^&;\s"]+)""", r"\1***", text)


def is_secret(key: str) -> bool:
    return bool(re.fullmatch(_SECRET_KEY, key, re.IGNORECASE))


@contextmanager
def explained(what: str, remedy: str, url: str = "") -> Iterator[None]:
    """Turn a driver's failure into a VladdbError with its words, less the URL's secrets. Drivers share no class."""
    try:
        yield
    except VladdbError:
        raise
    except Exception as error:
        said = _without_secrets(str(error) or type(error).__name__, url)
        # What follows a blank line or LINE 1: is the query again, or a trace.
        said = " ".join(re.split(r"\n\n|\nLINE \d+:", said.strip())[0].split())
        said = re.sub(r"^([A-Z_]+: )?(\[libpq\] )?", "", said)[:500]
        raise VladdbError(f"{what}: {said}{'' if said.endswith(('.', '?')) else '.'} {remedy}") from None


def _without_secrets(said: str, url: str) -> str:
    # A password with a bare & runs on into what a driver takes for options, and quotes.
    rest = "".join(re.findall(rf"(?is){_SECRET_KEY}=(.*)", url))
    said = re.sub(r'"([^"]*)"', lambda quoted: '"***"' if quoted[1] and quoted[1] in rest else quoted[0], said)
    secrets = re.findall(r"(?i)://[^:/]*?(?::|%3A)([^/]*)@", url)
    secrets += re.findall(rf"(?i){_SECRET_KEY}=([^&;]*)", url)
    forms = {form for secret in secrets if secret for form in (secret, unquote(secret), unquote_plus(secret))}
    for form in sorted(forms, key=len, reverse=True):
        # To blank a short one within other words would spell it out.
        said = re.sub(rf"(?<![a-z]){re.escape(form)}(?![a-z])" if len(form) < 6 else re.escape(form), "***", said)
    return said


@contextmanager
def needing(driver: str, where: str) -> Iterator[None]:
    """Name the extra that installs what the block cannot import."""
    try:
        yield
    except ImportError as error:
        extra = f"{'vladdb' if driver in EXTRAS else 'ibis-framework'}[{driver}]"
        extra += ", and on Linux unixODBC" * (driver in ("odbc", "mssql"))
        cause = str(error.__cause__ or error).strip().splitlines()[0]
        raise VladdbError(f"{where}: its driver cannot be loaded ({cause}). Install the extra {extra}.") from None


@contextmanager
def connecting(where: str, url: str) -> Iterator[None]:
    remedy = "Check that the server is up, and the URL's host, port, database, user and password."
    with explained(f"{where}: cannot connect to {shown(url)}", remedy, url), needing(str(scheme(url)), where):
        yield


def settings(url: str, user: str = "user", host: str = "host", path: Sequence[str] = ("database",)) -> dict[str, Any]:
    """A URL's parts and options, under a driver's names for them. A + is a plus sign in all of them."""
    parts = urlsplit(url)
    named = {user: parts.username, "password": parts.password, host: parts.hostname}
    named |= dict(zip(path, parts.path.removeprefix("/").split("/"), strict=False))
    found: dict[str, Any] = {name: unquote(value) for name, value in named.items() if value}
    return found | ({"port": parts.port} if parts.port else {}) | dict(parse_qsl(parts.query.replace("+", "%2B")))
