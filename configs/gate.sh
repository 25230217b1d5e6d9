#!/bin/sh
# A CI gate: fit what a config names, then require its `checks`.
# Usage: gate.sh [CONFIG [RESULTS]]. It exits as `bounds check` does, and leaves RESULTS/junit.xml.
set -u
config=${1:-$(dirname "$0")/gate.yaml}
results=${2:-results/gate}

rm -f "$results/junit.xml"  # the verdict of an earlier build must not outlive this one

# After a failed run (exit 3) the check goes on, so that the JUnit file names the failure.
bounds run "$config" --output "$results" --quiet
status=$?
[ "$status" -eq 0 ] || [ "$status" -eq 3 ] || exit "$status"

bounds check "$results" -o "$results/junit.xml"
status=$?
case $status in
  0) echo "Release: every check is proven." ;;
  1) echo "Stop: a check is proven to fail." ;;
  4) echo "Stop: the data cannot tell yet. Label more rows." ;;
  *) echo "Stop: the checks could not be judged." ;;
esac
exit "$status"
