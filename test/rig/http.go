package rig

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Request is a visit. Its target is sent byte for byte.
type Request struct {
	Method, Host, Target, Body string
	Header                     http.Header
}

// Reply is what a server answered.
type Reply struct {
	Status         int
	Location, Body string
	Header         http.Header
}

// A bare transport follows no redirect and parses no Location.
var transport = &http.Transport{MaxIdleConnsPerHost: 128, ResponseHeaderTimeout: 30 * time.Second}

// Send makes one request to an address.
func Send(addr string, request Request) (Reply, error) {
	sent, err := http.NewRequest(cmp.Or(request.Method, http.MethodGet), "http://"+addr, strings.NewReader(request.Body))
	if err != nil {
		return Reply{}, err
	}
	sent.URL = &url.URL{Scheme: "http", Host: addr, Opaque: request.Target}
	sent.Host = request.Host
	if request.Header != nil {
		sent.Header = request.Header
	}
	response, err := transport.RoundTrip(sent)
	if err != nil {
		return Reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return Reply{Status: response.StatusCode, Location: response.Header.Get("Location"), Body: string(body), Header: response.Header}, err
}
