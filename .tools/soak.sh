#!/bin/sh
# The part of `make soak` that testenv.Soak marks.
set -u

# The tests run where the module proxy is out of reach.
go mod download && go -C web/e2e/testdata/stack list -deps >/dev/null || exit

packages=$(grep -rl --include '*_test.go' '^func TestSoak' . | xargs -n 1 dirname | sort -u)
SOAK=true go test -p 1 -count 1 -timeout 0 -run '^TestSoak' -v $packages
