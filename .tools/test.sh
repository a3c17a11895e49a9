#!/bin/sh
# Runs the tests of `make test`, or with "slow" those of `make test-slow`. It fetches what
# the browser tests need where it can, and says what had to be left out.
set -u
part=${1:-quick}

have_chromium() {
	for name in "${CHROMIUM:-}" chromium chromium-browser google-chrome google-chrome-stable; do
		command -v "$name" >/dev/null 2>&1 && return 0
	done
	return 1
}

install_chromium() {
	command -v apt-get >/dev/null 2>&1 && grep -qs '^ID=debian' /etc/os-release || return 1
	as_root=
	[ "$(id -u)" = 0 ] || as_root="sudo -n"
	$as_root true 2>/dev/null || return 1
	echo "Installing Debian's chromium for the browser tests."
	$as_root apt-get update -qq && $as_root apt-get install -y -qq --no-install-recommends chromium
}

# Tests that use the network run where the module proxy is out of reach.
go mod download && go -C web/e2e/testdata/stack list -deps >/dev/null && go -C netcode/donburistate list -deps ./... >/dev/null || exit

# The race detector needs cgo. As with a missing program, CI does not do without.
race=-race
[ "$(go env CGO_ENABLED)" = 1 ] || [ "${CI:-}" = true ] || race=

# Each package runs once. These have no goroutines, or only start other programs,
# and the race detector would slow them for nothing. Any other package gets it.
plain=$(go list ./engine/... ./netcode ./netcode/internal/... ./netcode/referee ./netcode/ui \
	./internal/signalling/docket ./internal/signalling/hub ./internal/signalling/proto ./internal/signalling/scram \
	./wasm/examples/... ./cmd/hindsight/internal/vet | grep -v /rtc$) || exit
slow=$(go list ./netcode/netsim ./cmd/hindsight/systemtest ./cmd/hindsight ./web/e2e) || exit
concurrent=$(go list ./... | grep -vxF -e "$plain" -e "$slow") || exit

# `make lint` runs vet. A server that a test starts must die of a race, or nobody would hear of it.
export GORACE="halt_on_error=1 atexit_sleep_ms=0"
status=0
run() { go test "$@" -vet=off -timeout 30m || status=1; }

if [ "$part" = quick ]; then
	run $plain
	run $race $concurrent
	if command -v node >/dev/null 2>&1; then
		PATH="$PATH:$(go env GOROOT)/lib/wasm" GOOS=js GOARCH=wasm go test -vet=off ./netcode/internal/rtc ./internal/signalling/scram ./internal/arithmetic || status=1
	fi
	programs="node pg_ctlcluster pgbouncer"
	echo "The simulator, real processes and real browsers are in \`make test-slow\`."
else
	have_chromium || install_chromium
	if [ ! -d .tools/node_modules ] && command -v npm >/dev/null 2>&1; then
		npm ci --prefix .tools
	fi
	# The browsers play in real time, so they get the machine to themselves.
	run -count 1 ./web/e2e
	run ./netcode/netsim ./cmd/hindsight/systemtest
	run -C netcode/donburistate ./...
	run $race ./cmd/hindsight
	programs="node firefox-esr WebKitWebDriver nft nginx turnserver pg_ctlcluster pgbouncer strace pebble Xvfb xdotool qemu-aarch64-static"
	if ! have_chromium; then
		echo "LEFT OUT: the browser tests. Install Chromium or Chrome, or set CHROMIUM to its path."
	elif [ ! -d .tools/node_modules ]; then
		echo "LEFT OUT: the accessibility and QR code checks. Install Node.js and npm."
	fi
fi

[ -n "$race" ] || echo "LEFT OUT: the race detector. Install a C compiler."
for program in $programs; do
	command -v "$program" >/dev/null 2>&1 ||
		echo "LEFT OUT: the tests that need $program. .ci/run lists the Debian packages."
done
exit $status
