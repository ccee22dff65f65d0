package resolve

import (
	"bytes"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// MaxAddressBytes limits a request's path and query, as most servers do.
const MaxAddressBytes = 8 << 10

// Request is an HTTP request, independent of the server that received it.
type Request struct {
	Method, Host []byte
	// Path and Query are as sent, without the leading / and ?.
	Path, Query []byte
	UserAgent   []byte
	// Client is the visitor's IP address. It is the zero value if it is not known.
	Client netip.Addr
	// Country is the visitor's, as a two-letter code in either case. It is empty if it is not known.
	Country []byte
	// ForSite is true if a proxy asks about a request to a live site. The answer is then either a redirect or Passed.
	ForSite bool
	// Prefetch is true if a browser is fetching ahead of a click that may never come.
	Prefetch bool
	Headers  link.Headers
	// Form is set for a POST.
	Form Form
	// Classify reads the User-Agent.
	Classify func(userAgent []byte) Visitor
}

// Address is the part of a request that decides which link answers.
type Address struct {
	Host, Path, Query []byte
	ForSite           bool
}

// Address returns the part of the request that decides which link answers.
func (r *Request) Address() Address {
	return Address{Host: r.Host, Path: r.Path, Query: r.Query, ForSite: r.ForSite}
}

// Dialect returns the settings with which a domain matches this address. The domain may be nil.
func (a *Address) Dialect(domain *link.Domain) paths.Dialect {
	dialect := domain.Reads()
	dialect.AsWritten = a.ForSite
	return dialect
}

// Form holds the parsed body of a POST.
type Form struct {
	HasBody bool
	// Ours is true if the body has the hidden field that the redirector's own forms send.
	Ours bool
	// Nonce is the value of that field. It differs for each page load, so it identifies a form that is sent twice.
	// It is empty if the sender did not get it from one of our pages.
	Nonce    string
	Password []byte
}

// Visitor is what can be learned from a User-Agent header.
type Visitor struct {
	Platform link.Platform
	Kind     VisitorKind
}

// VisitorKind is the kind of client that seems to have sent a request.
type VisitorKind uint8

// The kinds.
const (
	Browser VisitorKind = iota
	// Tool is an HTTP library or a command line.
	Tool
	Crawler
	// Unknown means that the User-Agent is missing, or that the server was too busy to classify it.
	Unknown
)

// Plain returns a GET request with no headers, as a script would send it. The path is as sent, without its leading slash.
func Plain(path, query string) *Request {
	return &Request{
		Method:   []byte(http.MethodGet),
		Path:     []byte(path),
		Query:    []byte(query),
		Headers:  noHeaders{},
		Classify: func([]byte) Visitor { return Visitor{Kind: Tool} },
	}
}

type noHeaders struct{}

func (noHeaders) Peek(string) []byte { return nil }

func (r *Request) isGetOrHead() bool {
	return string(r.Method) == http.MethodGet || string(r.Method) == http.MethodHead
}

// IsMiss reports whether a person has asked a domain for a path that no link has or had.
func (r *Request) IsMiss(sel *Selection, result Result) bool {
	return (result == NotFound || result == DivertedByDomain) && !sel.Held && !sel.WellKnown && sel.Domain != nil &&
		string(r.Method) == http.MethodGet && !r.Prefetch && r.Classify(r.UserAgent).Kind != Crawler
}

func (r *Request) isTooLong() bool {
	return len(r.Path)+len(r.Query) > MaxAddressBytes || len(r.Query) > link.MaxParameters && bytes.Count(r.Query, []byte("&")) >= link.MaxParameters
}

// isFromGo reports whether the go command asks where a module's source is.
func (r *Request) isFromGo() bool {
	return slices.Contains(strings.Split(string(r.Query), "&"), "go-get=1")
}
