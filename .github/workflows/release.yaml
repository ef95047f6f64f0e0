# A tag vX.Y.Z publishes the binaries, the image, the chart and install.yaml.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  ci:
    uses: ./.github/workflows/ci.yaml

  version:
    runs-on: ubuntu-24.04
    outputs:
      version: ${{ steps.names.outputs.version }}
      image: ${{ steps.names.outputs.image }}
    steps:
      - uses: actions/checkout@v4
      - id: names
        name: Check that the tag, the crate and the chart agree
        run: |
          version="${GITHUB_REF_NAME#v}"
          grep -Fx "version = \"$version\"" Cargo.toml
          grep -Fx "version: $version" charts/bowline/Chart.yaml
          grep -Fx "appVersion: $version" charts/bowline/Chart.yaml
          echo "version=$version" >> "$GITHUB_OUTPUT"
          echo "image=ghcr.io/${GITHUB_REPOSITORY,,}" >> "$GITHUB_OUTPUT"

  binaries:
    needs: [ci, version]
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, target: x86_64-unknown-linux-musl}
          - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl}
          - {runner: macos-15, target: x86_64-apple-darwin}
          - {runner: macos-15, target: aarch64-apple-darwin}
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >> "$GITHUB_ENV"
      - run: cargo build --locked --release --package bowline --target "$TARGET"
      - name: Pack the binary
        run: tar -czf "bowline-$TARGET.tar.gz" LICENSE -C "target/$TARGET/release" bowline
      - uses: actions/upload-artifact@v4
        with:
          name: bowline-${{ matrix.target }}
          path: bowline-*.tar.gz

  images:
    needs: [ci, version]
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, arch: amd64}
          - {runner: ubuntu-24.04-arm, arch: arm64}
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write
    env:
      TAG: ${{ needs.version.outputs.image }}:${{ needs.version.outputs.version }}-${{ matrix.arch }}
    steps:
      - uses: actions/checkout@v4
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - run: docker build --tag "$TAG" --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
      - run: docker push "$TAG"

  publish:
    needs: [version, binaries, images]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      VERSION: ${{ needs.version.outputs.version }}
      IMAGE: ${{ needs.version.outputs.image }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - uses: azure/setup-helm@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Publish one image for both architectures
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker buildx imagetools create --tag "$IMAGE:$VERSION" "$IMAGE:$VERSION-amd64" "$IMAGE:$VERSION-arm64"
      - name: Point the chart and install.yaml at it
        run: |
          sed -i "s|repository: bowline$|repository: $IMAGE|" charts/bowline/values.yaml
          sed "s|image: \"\?bowline:$VERSION\"\?$|image: $IMAGE:$VERSION|" deploy/install.yaml > dist/install.yaml
          grep -F "$IMAGE" charts/bowline/values.yaml
          grep -F "$IMAGE" dist/install.yaml
      - name: Pack the chart
        run: helm package charts/bowline --destination dist
      - name: Write the checksums
        run: |
          (cd dist && sha256sum -- *) > SHA256SUMS
          mv SHA256SUMS dist
      - name: Publish the chart
        run: |
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          helm push "dist/bowline-$VERSION.tgz" "oci://${IMAGE%/*}/charts"
      - name: Publish the release
        working-directory: dist
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- *
