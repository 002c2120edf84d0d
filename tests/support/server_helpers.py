"""Starts PostgreSQL, MariaDB and a stand-in for S3 on 127.0.0.1, and stops them."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

PASSWORD = "dummy-Pa55word"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def postgres_program(name):
    """Debian keeps them off the path."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    return found or pytest.skip("install PostgreSQL")


@contextmanager
def postgres_server():
    """Yields the URL of a superuser, with its password."""
    initdb, pg_ctl, port = postgres_program("initdb"), postgres_program("pg_ctl"), free_port()
    account = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="vladdb-postgres-") as folder:
        Path(folder, "password").write_text(PASSWORD)
        if account:
            shutil.chown(folder, account)

        def call(*words):
            subprocess.run(words, cwd=folder, user=account, check=True, stdout=subprocess.DEVNULL)

        call(
            initdb,
            "-D",
            "data",
            "-U",
            "vlad",
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        )
        call(pg_ctl, "-D", "data", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F", "start")
        try:
            yield f"postgresql://vlad:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            call(pg_ctl, "-D", "data", "-m", "immediate", "stop")


@contextmanager
def mariadb_server():
    """Yields its port, and a cursor of its superuser."""
    pymysql, port = pytest.importorskip("pymysql"), free_port()
    server = shutil.which("mariadbd", path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip("install MariaDB")
    with tempfile.TemporaryDirectory(prefix="vladdb-mariadb-") as folder:
        options = ["--no-defaults", f"--datadir={folder}/data", *(["--user=root"] if os.geteuid() == 0 else [])]
        setup = ["mariadb-install-db", *options, "--auth-root-authentication-method=normal", "--skip-test-db"]
        subprocess.run(setup, check=True, capture_output=True)
        listening = ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket", "--skip-name-resolve"]
        with subprocess.Popen([server, *options, *listening], stderr=subprocess.DEVNULL) as process:
            try:
                while not Path(folder, "socket").exists():
                    assert process.poll() is None
                    time.sleep(0.1)
                with pymysql.connect(unix_socket=f"{folder}/socket", user="root", autocommit=True) as connection:
                    yield port, connection.cursor()
            finally:
                process.kill()


def connect(url, autocommit=True):
    from adbc_driver_postgresql import dbapi

    return dbapi.connect(url, autocommit=autocommit)


def ask(url, *statements):
    """Run the statements, and return the last one's rows."""
    with connect(url) as connection, connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
        return cursor.fetchall() if cursor.description else []


def load(url, name, table):
    with connect(url) as connection, connection.cursor() as cursor:
        cursor.adbc_ingest(name, table, mode="replace")


@contextmanager
def s3_server():
    """Yields a file system with the bucket `lake`. The environment points every library at it."""
    moto = pytest.importorskip("moto.server")
    from pyarrow.fs import S3FileSystem

    port = free_port()
    endpoint = f"http://127.0.0.1:{port}"
    settings = {
        "ACCESS_KEY_ID": "dummy",
        "SECRET_ACCESS_KEY": PASSWORD,
        "REGION": "us-east-1",
        "ENDPOINT_URL": endpoint,
    }
    settings |= {"EC2_METADATA_DISABLED": "true", "ALLOW_HTTP": "true"}
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")]:
            patch.delenv(name)
        for name, value in settings.items():
            patch.setenv(f"AWS_{name}", value)
        server = moto.ThreadedMotoServer("127.0.0.1", port, verbose=False)
        server.start()
        try:
            store = S3FileSystem(endpoint_override=endpoint, region="us-east-1", allow_bucket_creation=True)
            store.create_dir("lake")
            yield store
        finally:
            server.stop()
