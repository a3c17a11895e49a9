#!/bin/sh
# `make fuzz`: runs every fuzz target for the time given. Go takes one at a time.
set -u

status=0
for package in $(go list -f '{{.Dir}}' ./...); do
	for target in $(cat "$package"/*_test.go 2>/dev/null | sed -n 's/^func \(Fuzz[A-Za-z0-9]*\)(.*/\1/p'); do
		echo "$target in ${package#"$PWD"/}"
		# Left to itself, Go spends up to a minute shrinking each new input.
		go test "$package" -run '^$' -fuzz "^$target\$" -fuzztime "$1" -fuzzminimizetime 1s || status=1
	done
done
exit $status
