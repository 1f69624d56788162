.PHONY: build test lint race bench bench-peers cluster dist

build:
	CGO_ENABLED=0 go build -o approachsim ./cmd/approachsim

test:
	go test ./...

lint:
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	go tool staticcheck ./...

race:
	go test -race ./...

bench:
	go test -run '^$$' -bench . -benchtime 1x ./bench
	go test -p 1 -run '^$$' -bench . ./cmd/... ./pkg/... ./internal/...

bench-peers: build
	bench/peers/run.sh

cluster: build
	testdata/cluster/check.sh

dist:
	release/dist.sh
