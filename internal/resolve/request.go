package resolve

import (
	"net/http"

	"shortlink.dev/shortlink/internal/link"
)

// Request is a visit, with nothing of the server that took it.
type Request struct {
	Method, Host []byte
	// Path and Query are as sent, without the leading / and ?.
	Path, Query []byte
	UserAgent   []byte
	// Prefetch is true if a browser is fetching ahead of a click that may never come.
	Prefetch bool
	Headers  link.Headers
	// Classify reads the User-Agent. With thorough set, it must not cut corners under load.
	Classify func(userAgent []byte, thorough bool) Visitor
}

// Visitor is what a User-Agent tells.
type Visitor struct {
	Platform link.Platform
	Crawler  bool
}

// Plain returns the GET of a program that sends no header. The path is as sent, without its leading slash.
func Plain(path, query string) *Request {
	return &Request{
		Method: []byte(http.MethodGet), Path: []byte(path), Query: []byte(query), Headers: noHeaders{},
		Classify: func([]byte, bool) Visitor { return Visitor{} },
	}
}

type noHeaders struct{}

func (noHeaders) Peek(string) []byte { return nil }

func (r *Request) reads() bool {
	return string(r.Method) == http.MethodGet || string(r.Method) == http.MethodHead
}
