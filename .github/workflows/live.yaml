# What the tests can only imitate: real Grafana releases, and the image in a cluster with a kubelet.
name: Live

on:
  push:
    branches: [main]
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: live-${{ github.ref }}

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  grafana:
    strategy:
      fail-fast: false
      matrix:
        version: ["10.4.0", "11.1.0", "11.6.0", "12.1.0", "12.4.0", "13.0.1"]
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      VERSION: ${{ matrix.version }}
      # The least role that works on that release.
      ROLE: ${{ startsWith(matrix.version, '10.') && 'Admin' || 'Editor' }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - uses: mamba-org/setup-micromamba@v2
      - id: grafana
        run: .github/start-grafana.sh "$VERSION" grafana "$ROLE" >> "$GITHUB_ENV"
      # SLOs exist only in Grafana Cloud.
      - run: "cargo xtask test --live conformance::grafana::rule:: conformance::grafana::dashboard::"
      - if: ${{ !cancelled() && steps.grafana.outcome == 'success' }}
        run: target/debug/bowline doctor --no-cluster --backends grafana --write-test
      - if: failure()
        run: docker logs --tail 300 grafana

  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: azure/setup-helm@v4
      - uses: helm/kind-action@v1
        with:
          cluster_name: bowline
      - run: docker build --tag bowline:live .
      - run: kind load docker-image bowline:live --name bowline
      - run: .github/start-grafana.sh 12.4.0 kind Editor >> "$GITHUB_ENV"
      - name: Install the chart
        run: |
          kubectl create namespace bowline-system
          kubectl label namespace bowline-system pod-security.kubernetes.io/enforce=restricted
          helm install bowline charts/bowline -n bowline-system --wait \
            --set clusterId=kind --set image.tag=live --set image.pullPolicy=Never \
            --set grafana.url="$GRAFANA_CLOUD_URL" --set grafana.token="$GRAFANA_CLOUD_API_KEY"
      - name: Keep a rule and a dashboard
        run: |
          kubectl apply -f examples/grafana/alert-rule.yaml -f examples/grafana/dashboard.yaml
          kubectl wait --for=condition=Ready --timeout=2m grafanaalertrule/high-error-rate grafanadashboard/payments
      - name: Check the install, the webhook included
        run: |
          docker cp "$(docker create bowline:live):/usr/local/bin/bowline" "$RUNNER_TEMP/bowline"
          "$RUNNER_TEMP/bowline" doctor
          kubectl -n bowline-system exec deploy/bowline -- bowline sweep
      - name: Delete them after a rollout
        run: |
          kubectl -n bowline-system rollout restart deployment/bowline
          kubectl -n bowline-system rollout status deployment/bowline --timeout=3m
          kubectl delete --timeout=2m -f examples/grafana/alert-rule.yaml -f examples/grafana/dashboard.yaml
          curl --fail --silent --show-error --oauth2-bearer "$GRAFANA_CLOUD_API_KEY" \
            "$GRAFANA_CLOUD_URL/api/v1/provisioning/alert-rules" | jq --exit-status 'length == 0'
          helm uninstall bowline -n bowline-system --wait
      - if: failure()
        run: |
          kubectl get bowline,events --all-namespaces
          kubectl -n bowline-system logs --selector app.kubernetes.io/name=bowline --tail 200
