#!/bin/sh
# Builds the project, writes the report and prints the alerts that are new or have risen a level.
# It is silent when there are none, so cron sends mail only when someone has to act.
# Exit 0: nothing new. 3: new alerts. Anything else: a step failed, and its output is printed.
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

# An alert is new for one build only, so list the alerts even if the report fails.
quietly report
report_status=$?
quietly alerts --new --exit-code
alerts_status=$?

[ "$report_status" -eq 0 ] || exit "$report_status"
exit "$alerts_status"
