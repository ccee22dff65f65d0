SHELL := bash
.DEFAULT_GOAL := help

TOOLS := .tools/bin
SERVERS := $(addprefix $(TOOLS)/,kube-apiserver redis-server)
WEB_TOOLS := .tools/web/eslint.config.js
SCRIPTS := $(wildcard internal/console/assets/*.js) internal/restapi/swagger-initializer.js
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
TEST_TOOLS := $(SERVERS) $(addprefix $(TOOLS)/,caddy chromium collector helm kube-controller-manager nginx promtool traefik) $(WEB_TOOLS)
FAULT_TOOLS := $(SERVERS) $(addprefix $(TOOLS)/,redis-server-6 redis-server-7 valkey-server kube-controller-manager helm)
IMAGE ?= shortlink:dev
# The commits that were released, oldest first. The fault tests upgrade from each, and test-e2e from the last.
RELEASES := 431cefa 12af06e
LAST_RELEASE := $(lastword $(RELEASES))
RELEASED_IMAGE ?= shortlink:$(LAST_RELEASE)
REDIS_IMAGE ?= docker.io/library/redis:8.8
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
DOWNLOAD_URL ?= https://downloads.example.com/shortlink

# The same settings as in the Dockerfile, so that all builds share one cache.
STATIC := CGO_ENABLED=0 GOFLAGS="$(shell go env GOFLAGS) -trimpath"
# make lint runs all of go vet, so the tests need not run a part of it.
GO_TEST := go test -vet=off -count=1 -timeout 20m

.PHONY: help
help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-16s %s\n", $$1, $$2}' Makefile

.PHONY: demo
demo: build $(SERVERS) ## Run everything on loopback with the samples applied; Ctrl-C stops it
	@$(STATIC) go build -o $(TOOLS)/demo ./hack/demo
	@$(TOOLS)/demo

.PHONY: build
build: ## Build the programs into bin/
	$(STATIC) go build -ldflags '-X shortlink.dev/shortlink/internal/program.version=$(VERSION)' -o bin/ ./cmd/...

.PHONY: image
image: ## Build the container image (IMAGE=shortlink:dev)
	docker build --pull --build-arg VERSION=$(VERSION) -t $(IMAGE) .

.PHONY: release
release: $(TOOLS)/kube-apiserver $(TOOLS)/helm ## Write the chart, install.yaml and the plugin's archives to dist/; see CONTRIBUTING.md
	$(STATIC) VERSION='$(VERSION)' IMAGE='$(IMAGE)' PLATFORMS='$(PLATFORMS)' DOWNLOAD_URL='$(DOWNLOAD_URL)' hack/release.sh

.PHONY: released-image
released-image: .tools/released/$(LAST_RELEASE)/built ## Build the last release's image, from which test-e2e upgrades
	docker build -t $(RELEASED_IMAGE) $(<D)/src

.PHONY: released
released: $(RELEASES:%=.tools/released/%/built)

.tools/released/%/built:
	rm -rf $(@D) && mkdir -p $(@D)/src
	git archive $* | tar -x -C $(@D)/src
	$(STATIC) go build -C $(@D)/src -o ../bin/ ./cmd/manager ./cmd/redirector
	touch $@

.PHONY: test-quick
test-quick: $(SERVERS) ## Run each package's own tests, with no browser, Helm, npm or race detector
	@# These tests mostly wait for servers, so more of them run at once than there are cores.
	$(STATIC) $(GO_TEST) -short -p 4 -parallel 8 ./api/... ./cmd/... ./controllers/... ./internal/... ./redirector/... ./test

.PHONY: test
test: $(TEST_TOOLS) ## Run the unit and acceptance tests, with the race detector
	@# The long property test shares nothing between goroutines, and the detector would make it ten times slower.
	$(STATIC) $(GO_TEST) ./internal/translate
	@# The two longest suites start first, so that the other packages run beside them.
	$(GO_TEST) -race $$(go list ./test/acceptance ./test/console ./... | grep -v /internal/translate$$)

.PHONY: test-faults
test-faults: released $(FAULT_TOOLS) ## Run the fault tests (FOCUS=regexp picks some)
	$(GO_TEST) -race -tags faults ./test/faults -v -ginkgo.no-color -ginkgo.focus '$(FOCUS)'

.PHONY: coverage
coverage: released $(TEST_TOOLS) $(FAULT_TOOLS) ## Measure statement coverage over all suites but test-e2e (SUITES=packages picks some)
	$(STATIC) hack/coverage.sh $(SUITES)

.PHONY: test-large
test-large: $(SERVERS) ## Back up and restore 100,000 entries, with no race detector
	$(STATIC) $(GO_TEST) -tags large ./internal/backup -run 100000

.PHONY: test-gitops
test-gitops: $(SERVERS) $(addprefix $(TOOLS)/,argocd kube-controller-manager) ## Run the tests with a real Argo CD
	$(STATIC) $(GO_TEST) -tags gitops ./test/gitops -v -ginkgo.no-color -ginkgo.focus '$(FOCUS)'

.PHONY: test-e2e
test-e2e: PLATFORMS = $(shell go env GOOS)/$(shell go env GOARCH)
test-e2e: .tools/released/$(LAST_RELEASE)/built release $(TOOLS)/caddy ## Install on the throwaway cluster in E2E_KUBECONFIG, and test it; see docs/guides/install.md
	@test -n '$(E2E_KUBECONFIG)' || { echo "Set E2E_KUBECONFIG to the kubeconfig of a throwaway cluster." >&2; exit 1; }
	$(STATIC) $(GO_TEST) -tags e2e ./test/e2e -v -ginkgo.v -ginkgo.no-color -ginkgo.focus '$(FOCUS)' \
		-cluster '$(abspath $(E2E_KUBECONFIG))' -release $(LAST_RELEASE) -released-image '$(RELEASED_IMAGE)' -redis-image '$(REDIS_IMAGE)'

.PHONY: bench
bench: build $(SERVERS) $(TOOLS)/collector $(addprefix $(TOOLS)/,caddy nginx traefik) ## Measure beside nginx and a bare client; needs wrk (FOCUS=regexp picks parts)
	@$(STATIC) go build -o $(TOOLS)/bench ./hack/bench
	PATH="$$PATH:$(CURDIR)/$(TOOLS)" $(TOOLS)/bench -only '$(FOCUS)'

.PHONY: fuzz
fuzz: ## Run each fuzz target for 30 s
	@# Minimizing is limited, or a target that runs a server spends all its time on the first inputs that it finds.
	@for package in ./internal/link ./redirector ./redirector/table; do \
		for target in $$(go test -list ^Fuzz $$package | grep ^Fuzz); do go test -run '^$$' -fuzz "^$$target$$" -fuzztime 30s -fuzzminimizetime 20x $$package || exit; done; \
	done

.PHONY: lint
lint: $(TOOLS)/golangci-lint $(TOOLS)/actionlint $(WEB_TOOLS) ## Run go vet and golangci-lint, and check the workflow, the browser scripts and their types
	$(TOOLS)/actionlint .github/workflows/*
	.tools/web/node_modules/.bin/eslint --config $(WEB_TOOLS) $(SCRIPTS)
	.tools/web/node_modules/.bin/tsc --noEmit --allowJs --checkJs --strict --target es2022 --module es2022 --lib es2022,dom,dom.iterable $(SCRIPTS)
	$(STATIC) go vet -tags faults,e2e,gitops,large ./...
	@# The cache records absolute paths, so each checkout has its own. With a shared one, findings from
	@# another checkout are reported here, without the nolint directives that excuse them.
	$(STATIC) GOLANGCI_LINT_CACHE=$(CURDIR)/.tools/lint-cache $(TOOLS)/golangci-lint run

.PHONY: generate
generate: $(TOOLS)/controller-gen ## Regenerate the CRDs, RBAC, deep-copy code, the chart's copies and the reference pages, and tidy go.mod
	$(TOOLS)/controller-gen object crd rbac:roleName=shortlink-manager \
		paths='{./api/...,./controllers/...,./internal/durable/...,./cmd/manager/...}' output:crd:artifacts:config=config/crd/bases
	hack/sync-chart.sh
	@# The page of flags comes from the programs' help, and they compile only once the deep-copy code is current.
	$(MAKE) build
	$(STATIC) go run ./hack/reference
	go mod tidy

.PHONY: check-generated
check-generated: ## Fail if make generate changes anything
	@snapshot() { git ls-files -z --cached --others --exclude-standard | xargs -0 cksum 2>/dev/null | sort -k3; }; \
	before=$$(snapshot); $(MAKE) generate || exit; \
	diff <(echo "$$before") <(snapshot) || { echo "These files were out of date: commit what make generate wrote." >&2; exit 1; }

$(TOOLS)/controller-gen: hack/tools/go.mod
	$(STATIC) go build -C hack/tools -o $(CURDIR)/$@ sigs.k8s.io/controller-tools/cmd/controller-gen

$(TOOLS)/collector: $(wildcard hack/collector/*)
	$(STATIC) go build -C hack/collector -o $(CURDIR)/$@ .

$(WEB_TOOLS): $(wildcard hack/web/*)
	mkdir -p $(@D) && cp hack/web/package*.json $(@D) && npm ci --prefix $(@D) --ignore-scripts --no-audit --no-fund
	cp hack/web/eslint.config.js $@

$(TOOLS)/%:
	@hack/install-tool.sh $*
