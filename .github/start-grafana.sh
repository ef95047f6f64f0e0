#!/usr/bin/env bash
# Starts a Grafana with a Prometheus data source on a Docker network, and prints the variables
# that reach it. Usage: start-grafana.sh VERSION NETWORK ROLE
set -euo pipefail
version=$1 network=$2 role=$3
password=$(openssl rand -hex 16)

{
    docker network inspect "$network" >/dev/null 2>&1 || docker network create "$network"
    docker run --detach --name prometheus --network "$network" prom/prometheus:v3.5.0
    docker run --detach --name grafana --network "$network" \
        --env GF_SECURITY_ADMIN_PASSWORD="$password" \
        --env GF_ANALYTICS_REPORTING_ENABLED=false \
        --env GF_ANALYTICS_CHECK_FOR_UPDATES=false \
        "grafana/grafana:$version"
} >&2
url="http://$(docker inspect --format '{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}' grafana):3000"
curl --fail --silent --show-error --retry 60 --retry-delay 2 --retry-all-errors "$url/api/health" >&2

post() {
    curl --fail-with-body --silent --show-error --user "admin:$password" --json "$2" "$url$1"
}
post /api/datasources \
    '{"name": "Prometheus", "uid": "grafanacloud-prom", "type": "prometheus", "access": "proxy", "url": "http://prometheus:9090"}' >&2
account=$(post /api/serviceaccounts "{\"name\": \"bowline\", \"role\": \"$role\"}" | jq --exit-status .id)
token=$(post "/api/serviceaccounts/$account/tokens" '{"name": "bowline"}' | jq --exit-status --raw-output .key)

echo "GRAFANA_CLOUD_URL=$url"
echo "GRAFANA_CLOUD_API_KEY=$token"
