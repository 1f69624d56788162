#!/usr/bin/env bash
# Builds dist/: an archive for each platform, with one static binary, the committed
# manual and examples, and the licences of the libraries in the binary.
set -euo pipefail
cd "$(dirname "$0")/.."
version=$(git describe --tags --always --dirty)
platforms=${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64}
temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT

print_licences() {
	{
		echo "Go $(go env GOROOT)"
		go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/approachsim | sort -u
	} | while read -r module module_directory; do
		printf '\n==== %s\n\n' "$module"
		find "$module_directory" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' \) -exec cat {} +
	done
}

rm -rf dist
mkdir dist
for platform in $platforms; do
	export CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/}
	name=approachsim-$version-$GOOS-$GOARCH binary=$temp_directory/approachsim format=tar.gz
	if [ "$GOOS" = windows ]; then
		binary=$binary.exe format=zip
	fi
	go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$binary" ./cmd/approachsim
	print_licences >"$temp_directory/THIRD-PARTY.txt"
	git archive --output "dist/$name.$format" --prefix "$name/" --add-file "$binary" --add-file "$temp_directory/THIRD-PARTY.txt" \
		HEAD README.md CHANGELOG.md docs examples 'scenarios/*.yaml'
	echo "dist/$name.$format"
done
