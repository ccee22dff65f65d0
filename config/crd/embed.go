// Package crd holds the generated CRDs, for programs that check manifests with no cluster.
package crd

import _ "embed"

var (
	// ShortLink is that kind's CRD, as YAML.
	//go:embed bases/shortlink.dev_shortlinks.yaml
	ShortLink []byte
	// ShortLinkSet is that kind's CRD, as YAML.
	//go:embed bases/shortlink.dev_shortlinksets.yaml
	ShortLinkSet []byte
	// ShortLinkDomain is that kind's CRD, as YAML.
	//go:embed bases/shortlink.dev_shortlinkdomains.yaml
	ShortLinkDomain []byte
)
