package pages

import (
	"net/http"

	"shortlink.dev/shortlink/internal/resolve"
)

// FormMark is a hidden field by which a POST is known to come from one of these forms.
const FormMark = "shortlink-form"

// form is the part of a page that posts to the link's own address.
type form struct {
	Password bool
	// Error is why the last try failed.
	Error string
}

// Mark returns the name of the hidden field.
func (form) Mark() string { return FormMark }

// Form is a page that stands in front of a link. It is the same for every link, and so tells nothing of any.
type Form struct {
	Status int
	Page   []byte
}

func passwordForm(status int, failure string) *Form {
	shown := page{
		Title: "This link needs a password",
		Text:  "Whoever gave you the link should have it.",
		Form:  &form{Password: true, Error: failure},
	}
	return &Form{Status: status, Page: shown.render()}
}

// Forms has the form for each result that asks something of the visitor.
var Forms = [resolve.ResultCount]*Form{
	resolve.Confirm: {Status: http.StatusOK, Page: page{
		Title: "Ready to open this link?",
		Text:  "It can be opened only a limited number of times, and this will use one of them.",
		Form:  &form{},
	}.render()},
	resolve.AskPassword:   passwordForm(http.StatusOK, ""),
	resolve.WrongPassword: passwordForm(http.StatusForbidden, "That is not the password. Capital letters matter."),
	resolve.TooManyGuesses: passwordForm(http.StatusTooManyRequests,
		"Too many wrong passwords have been tried. Wait a little, and try again."),
}
