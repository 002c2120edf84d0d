"""`python -m vladdb` is the same as `vladdb`."""

from vladdb.cli import main

main()
