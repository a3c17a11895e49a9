VERSION  ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
GOLANGCI ?= $(or $(shell command -v golangci-lint),go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0)
NPM_TOOLS = .tools/node_modules/.package-lock.json
# Go leaves testdata out of "./...".
OWN_MODULE    = ./web/e2e/testdata/stack/
ADAPTER       = ./netcode/donburistate
BROWSER_GAMES = $(filter-out $(OWN_MODULE),$(wildcard ./web/e2e/testdata/*/)) ./internal/arithmetic/testdata/orrery
TEST_GAMES    = $(BROWSER_GAMES) ./cmd/hindsight/systemtest/testdata/undrawn ./cmd/hindsight/internal/starter/testdata/race ./cmd/hindsight/internal/vet/testdata/*/

# The demo is compiled into bin/demo, and an overlay puts it in the folder that
# the command embeds. So no build leaves anything in the source tree.
PACK    = go run ./cmd/hindsight/internal/demo/pack
COMPILE = CGO_ENABLED=0 go build -trimpath -overlay bin/demo/overlay.json \
	-ldflags "-s -w -X main.version=$(VERSION)" -o bin/hindsight ./cmd/hindsight

.PHONY: help run build test test-slow lint bench compare soak fuzz dist clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-9s %s\n", $$1, $$2 }' Makefile

run: ## Build, serve and print the link; ARGS="--listen :9000" passes flags
	@echo "Building Hindsight. The first time takes a few minutes."
	@$(PACK) -quick bin/demo
	@$(COMPILE)
	@bin/hindsight serve $(ARGS)

build: ## Write bin/hindsight, static and self-contained
	$(PACK) bin/demo
	$(COMPILE)

test: ## Run the quick tests, with the race detector
	@sh .tools/test.sh

test-slow: ## Run those with the simulator, real processes and real browsers
	@sh .tools/test.sh slow

lint: $(NPM_TOOLS) ## Check the Go, for both targets, and the JavaScript
	$(GOLANGCI) run ./... $(TEST_GAMES)
	GOOS=js GOARCH=wasm $(GOLANGCI) run $$(GOOS=js GOARCH=wasm go list -deps ./wasm ./wasm/examples/... $(BROWSER_GAMES) | sed -n "s|^$$(go list -m)/|./|p")
	cd $(OWN_MODULE) && $(GOLANGCI) run
	cd $(ADAPTER) && $(GOLANGCI) run
	.tools/node_modules/.bin/eslint -c .tools/eslint.config.js .
	.tools/node_modules/.bin/tsc -p .tools
	.tools/node_modules/.bin/tsc -p .tools/compare

bench: ## Run the benchmarks, one package at a time
	go test -p 1 -run '^$$' -bench . -benchmem -timeout 0 ./...
	go test -C $(ADAPTER) -run '^$$' -bench . -benchmem .

compare: $(NPM_TOOLS) ## Run npm's rollback-netcode beside Hindsight, on simulated lines
	go test -C netcode/netsim -run '^TestCompare$$' -compare

soak: ## Run the long tests: the download, 10,000 chaos seeds from SEED, planted bugs
	@sh .tools/soak.sh
	go test ./netcode/netsim -run Chaos -seed $(or $(SEED),1) -seeds 10000 -timeout 0
	go test -C $(ADAPTER) ./orchard -seeds 200 -matches 80 -timeout 0
	go test ./netcode/netsim -run PlantedBugs -plant -v -timeout 0

fuzz: ## Run each fuzz target in turn, for FUZZTIME (a minute by default)
	@sh .tools/fuzz.sh $(or $(FUZZTIME),1m)

dist: ## Write archives for Linux, macOS and Windows to dist/
	$(PACK) bin/demo
	go run ./cmd/hindsight/internal/dist -overlay bin/demo/overlay.json -version $(VERSION) -out dist

clean: ## Remove what the other targets wrote
	rm -rf bin dist .tools/node_modules

$(NPM_TOOLS): .tools/package-lock.json
	npm ci --prefix .tools
