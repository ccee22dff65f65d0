package pages

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"net/http"
	"slices"

	"shortlink.dev/shortlink/internal/resolve"
)

// FormMark names the hidden field that identifies a POST from one of these forms. Its value is a nonce.
const FormMark = "shortlink-form"

const (
	nonceBytes = 16
	// noncePlaceholder marks where the nonce goes in a rendered page.
	noncePlaceholder = "NONCE-PLACEHOLDER"
)

// IsNonce reports whether a value of the hidden field has the length of a nonce. A script that sends a constant such as 1
// must spend a click each time.
func IsNonce(value []byte) bool { return len(value) == hex.EncodedLen(nonceBytes) }

// form is the part of a page that posts to the link's own address.
type form struct {
	Password bool
	// Error is why the last try failed.
	Error string
}

// Mark returns the name of the hidden field.
func (form) Mark() string { return FormMark }

// Nonce returns the placeholder for the hidden field's value.
func (form) Nonce() string { return noncePlaceholder }

// FormPage is a page that a visitor must submit before the redirect. Apart from its nonce it is the same for every link, so it reveals
// nothing about the link.
type FormPage struct {
	Status int
	// The page is rendered once, and kept as the parts before and after the nonce.
	before, after []byte
}

func newForm(status int, shown page) *FormPage {
	before, after, _ := bytes.Cut(shown.render(), []byte(noncePlaceholder))
	return &FormPage{Status: status, before: before, after: after}
}

// Page returns the page with a new nonce.
func (f *FormPage) Page() []byte {
	var nonce [nonceBytes]byte
	_, _ = rand.Read(nonce[:]) // It never fails.
	return slices.Concat(f.before, hex.AppendEncode(nil, nonce[:]), f.after)
}

func passwordForm(status int, failure string) *FormPage {
	return newForm(status, page{
		Title: "This link needs a password",
		Text:  "Whoever gave you the link should have it.",
		Form:  &form{Password: true, Error: failure},
	})
}

// Forms has the form for each result that asks something of the visitor.
var Forms = [resolve.ResultCount]*FormPage{
	resolve.Confirm: newForm(http.StatusOK, page{
		Title: "Ready to open this link?",
		Text:  "It can be opened only a limited number of times, and this will use one of them.",
		Form:  &form{},
	}),
	resolve.AskPassword:   passwordForm(http.StatusOK, ""),
	resolve.WrongPassword: passwordForm(http.StatusForbidden, "That is not the password. Capital letters matter."),
	resolve.TooManyGuesses: passwordForm(http.StatusTooManyRequests,
		"Too many wrong passwords have been tried. Wait a little, and try again."),
}
