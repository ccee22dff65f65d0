#!/usr/bin/env bash
# Writes to dist/ all that a release consists of, but for the image. It publishes nothing.
#
#   VERSION       a tag such as v1.2.3; anything else makes a version below 0.0.1
#   IMAGE         the image that the chart and install.yaml name, as repository:tag
#   DOWNLOAD_URL  where the krew manifest says that the archives are
#   PLATFORMS     those to build the plugin for
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$PWD/.tools/bin
dist=$PWD/dist
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

version=${VERSION#v}
[[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || version=0.0.0-g${version//[^0-9A-Za-z]/-}
repository=${IMAGE%:*}
tag=${IMAGE##*:}

checksum() { (cd "$dist" && if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi); }

package_chart() {
  cp -R config/chart "$scratch/chart"
  sed -e "s|^  repository: \"\"$|  repository: \"$repository\"|" -e "s|^  tag: dev$|  tag: \"$tag\"|" config/chart/values.yaml >"$scratch/chart/values.yaml"
  "$tools/helm" package "$scratch/chart" --version "$version" --app-version "$tag" --destination "$dist" >/dev/null
}

write_install_yaml() {
  cp -R config "$scratch/config"
  cat >"$scratch/kustomization.yaml" <<EOF
resources: [config/default]
images: [{name: shortlink, newName: "$repository", newTag: "$tag"}]
labels: [{pairs: {app.kubernetes.io/version: "$version"}}]
# The installer names the default domain, by creating the ShortLinkDomain "default".
patches:
- patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: shortlink-manager, namespace: shortlink-system}
    spec: {template: {spec: {containers: [{name: manager, env: [{name: SHORTLINK_BASE_URL, \$patch: delete}]}]}}}
EOF
  "$tools/kubectl" kustomize "$scratch" >"$dist/install.yaml"
}

# archive_plugin OS ARCH also prints the platform's part of the krew manifest.
archive_plugin() {
  local folder=$scratch/$1-$2 program=kubectl-shortlink archive=kubectl-shortlink_${version}_$1_$2
  [[ $1 != windows ]] || program+=.exe
  GOOS=$1 GOARCH=$2 go build -ldflags "-s -w -X shortlink.dev/shortlink/internal/program.version=v$version" -o "$folder/$program" ./cmd/kubectl-shortlink
  cp LICENSE "$folder"
  if [[ $1 == windows ]]; then
    archive+=.zip
    (cd "$folder" && zip -q "$dist/$archive" "$program" LICENSE)
  else
    archive+=.tar.gz
    tar -czf "$dist/$archive" -C "$folder" "$program" LICENSE
  fi
  cat <<EOF
  - selector:
      matchLabels: {os: $1, arch: $2}
    uri: $DOWNLOAD_URL/$archive
    sha256: "$(checksum "$archive" | cut -d ' ' -f 1)"
    bin: $program
EOF
}

archive_plugins() {
  cat <<EOF
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: shortlink
spec:
  version: v$version
  shortDescription: Make, find, move and check short links
  description: |
    Works with the ShortLinks of the shortlink operator. It also imports other
    shorteners' exports and checks manifests, with no cluster.
  platforms:
EOF
  for platform in $PLATFORMS; do archive_plugin "${platform%/*}" "${platform#*/}"; done
}

rm -rf "$dist" && mkdir "$dist"
package_chart
write_install_yaml
archive_plugins >"$dist/shortlink.yaml"
(cd "$dist" && checksum -- *) >"$scratch/checksums.txt"
mv "$scratch/checksums.txt" "$dist"
ls "$dist"
