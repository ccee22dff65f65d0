//go:build e2e

package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"strings"

	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

const caddyfile = `{
	admin off
	auto_https off
	persist_config off
	storage file_system %s
}
https://:%d {
	bind 127.0.0.1
	tls %s %s
	reverse_proxy %s
}
`

// visitThroughProxy asks Caddy, with its default buffers, for a link with the longest target.
func visitThroughProxy(namespace string) {
	target := "https://example.org/?q="
	target += strings.Repeat("a", 16384-len(target))
	l := cluster.Publish(namespace, "longest", v1alpha1.ShortLinkSpec{URL: v1alpha1.URL(target)})

	port := rig.FreePort()
	cert, key := parts.NewCertificate()
	config := parts.WriteFile("Caddyfile", fmt.Sprintf(caddyfile, parts.Dir, port, cert, key, service))
	defer parts.Start(rig.Tool("caddy"), "run", "--config", config).Kill()
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(rig.Must(os.ReadFile(cert)))
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}
	request := rig.Must(http.NewRequest(http.MethodGet, "https://"+rig.Loopback(port)+"/"+l.Status.Code, nil))
	request.Host = strings.TrimPrefix(rig.BaseURL, "https://")
	Eventually(transport.RoundTrip, "30s").WithArguments(request).
		Should(And(HaveField("Proto", "HTTP/2.0"), HaveHTTPStatus(http.StatusFound), HaveHTTPHeaderWithValue("Location", target)))
}
