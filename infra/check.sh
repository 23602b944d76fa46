#!/usr/bin/env bash
# Checks the chart, the alerts, the dashboard's queries and the compose file. It runs no container.
# Needs helm, promtool, docker-compose, kubectl, kube-apiserver, etcd and openssl.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
servers=()
trap 'for pid in "${servers[@]}"; do kill -KILL "$pid"; wait "$pid"; done 2>/dev/null || true; rm -rf "$work"' EXIT

free_port() {
  node -e 'import("@proctor/testkit/free-port").then(async (m) => console.log(`${await m.freePort()}`))'
}

# A real API server, on loopback and with no nodes, judges the manifests.
etcd_url=http://127.0.0.1:$(free_port)
api_port=$(free_port)
token=$(openssl rand -hex 16)
echo "$token,check,check,system:masters" >"$work/tokens"
openssl genrsa -out "$work/key" 2048 2>/dev/null
etcd --data-dir "$work/etcd" --unsafe-no-fsync --listen-peer-urls "http://127.0.0.1:$(free_port)" \
  --listen-client-urls "$etcd_url" --advertise-client-urls "$etcd_url" >"$work/etcd.log" 2>&1 &
servers+=($!)
kube-apiserver --etcd-servers "$etcd_url" --bind-address 127.0.0.1 --secure-port "$api_port" \
  --advertise-address 127.0.0.1 --endpoint-reconciler-type none --cert-dir "$work" \
  --token-auth-file "$work/tokens" --service-cluster-ip-range 10.0.0.0/24 \
  --service-account-issuer check --service-account-key-file "$work/key" \
  --service-account-signing-key-file "$work/key" >"$work/api.log" 2>&1 &
servers+=($!)
kube() {
  kubectl --kubeconfig /dev/null --cache-dir "$work/cache" --server "https://127.0.0.1:$api_port" \
    --certificate-authority "$work/apiserver.crt" --token "$token" "$@"
}

PROCTOR_SECRET=check POSTGRES_PASSWORD=check docker-compose --file ../docker-compose.yml config --quiet

promtool check rules helm/proctor/files/alerts.yaml
promtool test rules alerts.test.yaml
node -e '
  const rules = require("./helm/proctor/files/dashboard.json").panels
    .flatMap(({ targets }) => targets)
    .map(({ expr }, index) => ({ record: `panel_${index}`, expr: expr.replaceAll("$__rate_interval", "5m") }));
  console.log(JSON.stringify({ groups: [{ name: "dashboard", rules }] }));
' >"$work/dashboard.yaml"
promtool check rules "$work/dashboard.yaml"

export KUBECONFIG=/dev/null
helm lint --strict helm/proctor --values helm/example-values.yaml

for _ in $(seq 120); do kube get --raw /readyz >/dev/null 2>&1 && break || sleep 0.5; done
kube create namespace check || { tail "$work/api.log"; exit 1; }
kube label namespace check pod-security.kubernetes.io/warn=restricted
# The Prometheus Operator's two kinds are unknown to a bare API server.
helm template proctor helm/proctor --namespace check --values helm/example-values.yaml \
  --set monitoring.prometheus=false |
  kube apply --dry-run=server --validate=strict --warnings-as-errors --filename -
