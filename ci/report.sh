#!/usr/bin/env bash
# Runs `gradekit grade` or `gradekit merge`, and adds summary.md and junit.xml to its results.
# Usage: report.sh OUT grade|merge ARGUMENT...
set -euo pipefail
out=$1
shift

# Status 3 means that someone was not graded. The others still have results to report.
status=0
gradekit "$@" --out "$out" || status=$?
((status == 0 || status == 3)) || exit "$status"

gradekit export junit "$out" --output "$out/junit.xml"
gradekit export markdown "$out" --output "$out/summary.md"
if [[ -n ${GITHUB_STEP_SUMMARY:-} ]]; then
  cat "$out/summary.md" >>"$GITHUB_STEP_SUMMARY"
fi
exit "$status"
