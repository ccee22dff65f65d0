//go:build e2e

package e2e

import (
	"fmt"
	"net/http"

	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/test/rig"
)

func shortenThroughAPI(namespace string) {
	port := rig.FreePort()
	forward := cluster.Kubectl("-n", system, "port-forward", "service/shortlink-api", fmt.Sprint(port, ":80"))
	defer parts.Start(forward.Path, forward.Args[1:]...).Kill()
	call := rig.Request{
		Method: http.MethodPost, Target: "/api/v1/shorten", Body: fmt.Sprintf(`{"url": "https://example.org/by-api", "namespace": %q}`, namespace),
		Header: http.Header{"Authorization": {"Bearer " + cluster.NewToken(namespace, "get", "create", "delete")}},
	}
	Eventually(rig.Send, "30s").WithArguments(rig.Loopback(port), call).Should(HaveField("Status", http.StatusCreated))
	expectAllServed(cluster.Links(namespace))
}
