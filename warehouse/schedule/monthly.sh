#!/bin/sh
# Builds the project, writes the report and prints all that has changed. It goes on printing a change until someone runs
# `vladdb changes --acknowledge`, and is otherwise silent, so cron sends mail only when someone has to act.
# Exit 0: nothing new. 3: changes. Anything else: a step failed, and its output is printed.
set -u
cd "$(dirname "$0")/.." || exit 1

# Runs vladdb, and prints its output only if it does not exit 0.
quietly() {
    output=$("${VLADDB:-vladdb}" "$@" 2>&1) && return
    code=$?
    printf '%s\n' "$output"
    return "$code"
}

quietly build || exit

# List the changes even if the report fails.
quietly report
report_status=$?
quietly changes --exit-code
changes_status=$?

[ "$report_status" -eq 0 ] || exit "$report_status"
exit "$changes_status"
