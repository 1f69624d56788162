#!/bin/sh
# Gates a build on the expectations of some scenarios.
#
#   usage: gate.sh SCENARIO...
#
# Each SCENARIO is played with run, or with compare if it has a sweep. Its result,
# JUnit file and Markdown report are written to the directory REPORTS (default:
# reports), and the report is appended to the GitHub job summary. The exit status is
# the maximum of approachsim's: 0 passed, 1 failed, 2 invalid input, 3 incomplete.
set -u
: "${1:?usage: gate.sh SCENARIO...}"
output_directory=${REPORTS:-reports}
mkdir -p "$output_directory" || exit 3

max_status=0 scenario_index=0
for scenario; do
	scenario_index=$((scenario_index + 1))
	output_prefix=$output_directory/$scenario_index-$(basename "$scenario" .yaml)
	rm -f "$output_prefix.json" "$output_prefix.xml" "$output_prefix.md"
	command=run
	if grep -Eq '^vary *:|"vary" *:' "$scenario"; then command=compare; fi
	approachsim "$command" "$scenario" --output "$output_prefix.json" --junit "$output_prefix.xml"
	status=$?
	if [ -f "$output_prefix.json" ]; then
		approachsim report "$output_prefix.json" --output "$output_prefix.md" 2>/dev/null
		cat "$output_prefix.md" >>"${GITHUB_STEP_SUMMARY:-/dev/null}"
	fi
	if [ "$status" = 0 ]; then echo "passed  $scenario"; else echo "FAILED  $scenario"; fi
	if [ "$status" -gt "$max_status" ]; then max_status=$status; fi
done
exit "$max_status"
