#!/usr/bin/env bash
# Puts bowline on PATH, and promtool if there are tests, unless they are there already.
set -euo pipefail

bin="$RUNNER_TEMP/bowline-bin"
mkdir -p "$bin"
echo "$bin" >> "$GITHUB_PATH"
cd "$(mktemp -d)"

case "$(uname -s)-$(uname -m)" in
    Linux-x86_64) target=x86_64-unknown-linux-musl platform=linux-amd64 ;;
    Linux-aarch64) target=aarch64-unknown-linux-musl platform=linux-arm64 ;;
    Darwin-x86_64) target=x86_64-apple-darwin platform=darwin-amd64 ;;
    Darwin-arm64) target=aarch64-apple-darwin platform=darwin-arm64 ;;
    *) echo "::error::Bowline has no release for this runner; use Linux or macOS" && exit 1 ;;
esac

if ! command -v bowline >/dev/null; then
    gh release download "$VERSION" --repo "$REPOSITORY" --pattern "bowline-$target.tar.gz" --pattern SHA256SUMS
    shasum -a 256 --check --ignore-missing SHA256SUMS
    tar -xzf "bowline-$target.tar.gz" -C "$bin" bowline
fi
if [ -n "$INPUT_TESTS" ] && ! command -v promtool >/dev/null; then
    gh release download --repo prometheus/prometheus --pattern "prometheus-*.$platform.tar.gz" --pattern sha256sums.txt
    shasum -a 256 --check --ignore-missing sha256sums.txt
    tar -xzf prometheus-*.tar.gz
    mv prometheus-*/promtool "$bin"
fi
