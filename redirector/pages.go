package redirector

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"net/http"
)

var (
	//go:embed pages/page.html
	pageSource string
	//go:embed pages/page.css
	pageStyle string

	pageTemplate = template.Must(template.New("page").Parse(pageSource))
	styleHash    = sha256.Sum256([]byte(pageStyle))

	contentSecurityPolicy = "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(styleHash[:]) +
		"'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

// page fills the one template that all pages share.
type page struct {
	Title, Text string
	// Retry offers to ask for the same address again.
	Retry   bool
	Preview *preview
}

// Style returns the sheet that the policy's hash allows.
func (page) Style() template.CSS { return template.CSS(pageStyle) }

func (p page) render() []byte {
	var html bytes.Buffer
	if err := pageTemplate.Execute(&html, p); err != nil {
		panic(err)
	}
	return html.Bytes()
}

// notice is an answer that is the same for every visitor.
type notice struct {
	status     int
	page, json []byte
}

func newNotice(status int, message, title, text string) *notice {
	return &notice{status: status, page: page{Title: title, Text: text}.render(), json: fmt.Appendf(nil, `{"error": %q}`+"\n", message)}
}

// neutralPage stands in for a link with MaxClicks when the visit is no click. A browser may show it if it had prefetched it.
var neutralPage = page{Title: "A shared link", Text: "Open it in a browser to continue.", Retry: true}.render()

var notices = [resultCount]*notice{
	notFound: newNotice(http.StatusNotFound, "Short URL not found",
		"Link not found", "There is no link at this address. Check it for typing mistakes: capital letters can matter."),
	gone: newNotice(http.StatusGone, "Short URL is no longer available",
		"This link has ended", "It has expired or was withdrawn. Whoever gave it to you may have a new one."),
	wrongMethod: newNotice(http.StatusMethodNotAllowed, "Method not allowed",
		"This link can only be opened", "Forms and uploads cannot be sent to it."),
	unavailable: newNotice(http.StatusServiceUnavailable, "Temporarily unavailable",
		"Try again in a moment", "This link cannot be opened just now."),
}
