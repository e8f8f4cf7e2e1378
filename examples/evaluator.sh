#!/bin/sh
# Where would a private model stand? It ran six of the demo's benchmarks, so run `benchstitch demo` first.
# On Epoch's data, run `benchstitch build`, drop --store, and use its benchmarks' names.
set -eu
benchstitch place "$(dirname "$0")/evaluator-scores.csv" --store benchstitch-demo
