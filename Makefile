.PHONY: test test-full lint lint-but-clippy dev release bench soak fuzz screenshot generate chromium vsix
.PHONY: dist test-packages test-image up down pi-upgrade fixture

TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
WEB := web/node_modules/.package-lock.json
BENCH := bench/node_modules/.package-lock.json
VSCODE := editors/vscode/node_modules/.package-lock.json
APPS := web/e2e/apps/node_modules/.package-lock.json
# Pi's own types, which the bridge is checked against.
PI := crates/pi/runtime/node_modules/.package-lock.json

test: $(WEB) chromium
	scripts/get-package curl curl
	scripts/get-package jq jq
	scripts/get-package python3 python3
	cargo build --locked --workspace --all-targets
	cargo test --locked --workspace
	cd web && npm test && npm run e2e

test-full: test vsix $(APPS)
	scripts/get-package ssh openssh-client
	scripts/get-package sshd openssh-server
	scripts/get-conda kubernetes kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16
	cargo test --locked --workspace -- --ignored
	scripts/get-package nginx nginx-light
	scripts/get-package tmux tmux
	scripts/get-package systemd-analyze systemd
	scripts/get-conda code-server code-server=4.114.0
	cd web && npm run e2e:full
	$(MAKE) test-packages

lint: lint-but-clippy
	cargo clippy --locked --workspace --all-targets -- -D warnings

lint-but-clippy: $(WEB) $(BENCH) $(VSCODE) $(PI)
	cargo fmt --all --check
	web/node_modules/.bin/biome ci --error-on-warnings
	for project in web web/src/worker web/e2e bridge bench editors/vscode; do web/node_modules/.bin/tsc -p $$project || exit; done

dev: $(WEB)
	scripts/dev

# The binary that is measured and shipped for Linux. crates/piazza/build.rs says why it is linked twice.
release: BUILD = CARGO_PROFILE_RELEASE_STRIP=none cargo build --locked --release -p piazza -p piazza-testkit
release: $(WEB) $(BENCH)
	scripts/get-package valgrind valgrind
	$(BUILD)
	cd bench && npx tsx src/linkOrder.ts > $(TARGET)/link-order.txt
	PIAZZA_LINK_ORDER=$(TARGET)/link-order.txt $(BUILD)
	strip $(TARGET)/release/piazza

bench: release chromium
	scripts/get-package rg ripgrep
	cd bench && npm run bench

soak:
	SOAK_STEPS=$(or $(SOAK_STEPS),1000) cargo test --locked --workspace --test e2e soak:: -- --nocapture

fuzz:
	FUZZ_INPUTS=$(or $(FUZZ_INPUTS),20000) cargo test --locked --workspace fuzzed
	cargo build --locked --workspace
	scripts/fuzz-api

screenshot: $(WEB) chromium
	cargo build --locked --workspace
	cd web && npx playwright test --project=screenshot

vsix: $(WEB) $(VSCODE)
	cd web && npx vite build --config vite.vscode.config.ts --logLevel warn
	cp web/public/artifact.html editors/vscode/dist
	cp web/public/icons/192.png editors/vscode/dist/icon.png
	cp LICENSE editors/vscode
	cd editors/vscode && npm run build && npm run package -- $$(cargo pkgid piazza | sed 's/.*[#@]//')

# PROFILE=dev packs a debug build, BINARY=… one that is built already, and FORMATS=… some of: archive npm deb.
dist:
	node packaging/dist.mjs $(FORMATS)

test-packages: dist $(WEB) chromium
	cargo build --locked -p piazza-testkit
	scripts/get-conda package-tools actionlint docker-compose shellcheck tini
	cd web && npx playwright test --project=packages

test-image: $(WEB) chromium
	docker compose build
	cargo build --locked -p piazza-testkit
	cd web && TEST_IMAGE=piazza npx playwright test first-run

up:
	docker compose up --build --detach --wait
	docker compose exec -T piazza piazza link

down:
	docker compose down

# The tests of what Piazza assumes of Pi: its types, its files, its RPC, its hooks and its services.
pi-upgrade: $(WEB) chromium
	scripts/pin-pi "$(VERSION)"
	$(MAKE) $(PI)
	web/node_modules/.bin/tsc -p bridge
	cargo build --locked --workspace --all-targets
	cargo test --locked --workspace -- --include-ignored $(addsuffix ::,branches children damage examples extension_ui \
		extensions faults gate helper history mcp packages providers queue recovery resources run runtime setup streaming \
		trust usage)
	cd web && npx playwright test first-run providers helpers extension-ui

fixture: $(WEB) chromium
	cargo build --locked --workspace
	cd web && UPDATE_EXPECT=1 npx playwright test formats

generate:
	UPDATE_EXPECT=1 cargo test -p piazza-protocol --test generated

chromium: $(WEB)
	scripts/get-chromium

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts --include=dev --no-audit --no-fund
