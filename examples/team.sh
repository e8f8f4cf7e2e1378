#!/bin/sh
# An index and a site from a team's own benchmark suite. The names and scores are invented.
set -eu
benchstitch build "$(dirname "$0")/team-scores.csv" --store team-data --anchor "Acorn 1=100" --anchor "Acorn 3=200"
benchstitch board --store team-data
benchstitch site --store team-data --out team-site --title "Our index"
