#!/usr/bin/env bash
# Copies into the chart what has its source elsewhere in config/. Helm cannot read outside a chart.
set -euo pipefail
cd "$(dirname "$0")/../config"

copy() {
  echo "# Copied by make generate from config/${1%/*}. Do not edit."
  for file; do
    echo ---
    sed -e '1{/^---$/d;}' -e 's/namespace: shortlink-system/namespace: {{ .Release.Namespace }}/' "$file"
  done
}

# They are templates, since Helm never upgrades a crds/ folder.
copy crd/bases/*.yaml >chart/templates/crds.yaml
copy rbac/{role,manager_binding,user_roles}.yaml >chart/templates/rbac.yaml
copy monitoring/alerts.yaml >chart/files/alerts.yaml
