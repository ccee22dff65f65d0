package rig

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"

	"k8s.io/client-go/rest"
)

const anonymousKubeconfig = `{apiVersion: v1, kind: Config, current-context: c,
  contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: %q}}]}`

// StartStandInAPIServer serves a handler on loopback, and returns the path of a kubeconfig that points to it.
func (r *Rig) StartStandInAPIServer(handler http.Handler) (kubeconfig string) {
	server := httptest.NewServer(handler)
	r.Defer(func() {
		server.CloseClientConnections() // Otherwise Close waits for open watches.
		server.Close()
	})
	return r.WriteFile("kubeconfig-"+Must(url.Parse(server.URL)).Port(), fmt.Sprintf(anonymousKubeconfig, server.URL))
}

// StartStallingProxy starts a proxy to the API server, and returns the path of its kubeconfig. A watch of ShortLinks through it stalls
// for good at the first event that contains the text, so the client's cache stays behind. All other calls work.
func (r *Rig) StartStallingProxy(cluster *Cluster, text string) (kubeconfig string) {
	proxy := httputil.NewSingleHostReverseProxy(Must(url.Parse(cluster.Config.Host)))
	proxy.Transport = Must(rest.TransportFor(cluster.Config))
	proxy.ModifyResponse = func(response *http.Response) error {
		request := response.Request
		if strings.HasSuffix(request.URL.Path, "/shortlinks") && request.URL.Query().Has("watch") {
			response.Body = stallingBody{ReadCloser: response.Body, text: []byte(text), ended: request.Context().Done()}
		}
		return nil
	}
	return r.StartStandInAPIServer(proxy)
}

type stallingBody struct {
	io.ReadCloser
	text  []byte
	ended <-chan struct{}
}

func (b stallingBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	if bytes.Contains(buffer[:n], b.text) {
		<-b.ended
		return 0, context.Canceled
	}
	return n, err
}
