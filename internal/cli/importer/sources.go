package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
)

var errPassword = errors.New("it has a password, and must not come out open")

type shlinkLink struct {
	ShortCode, ShortURL, LongURL, Title, Domain string
	ForwardQuery                                *bool
	HasRedirectRules                            bool
	DeviceLongURLs                              struct{ Android, IOS, Desktop v1alpha1.URL }
	VisitsSummary                               struct{ Total int64 }
	VisitsCount                                 int64
	Meta                                        struct {
		ValidSince, ValidUntil string
		MaxVisits              *int64
	}
}

func (s shlinkLink) fill(row *Row) (err error) {
	host, _ := splitShortLink(s.ShortURL, true)
	row.host, row.paths = cmp.Or(host, s.Domain), []string{s.ShortCode}
	row.spec = v1alpha1.ShortLinkSpec{URL: v1alpha1.URL(s.LongURL), Description: s.Title, ForwardQuery: s.ForwardQuery == nil || *s.ForwardQuery}
	if s.Meta.MaxVisits != nil {
		// The count starts again here, so the link gets the visits that it has left.
		row.spec.MaxClicks = max(0, *s.Meta.MaxVisits-max(s.VisitsSummary.Total, s.VisitsCount))
		row.spec.Disabled = row.spec.MaxClicks == 0
	}
	for _, rule := range []v1alpha1.Rule{
		{Match: v1alpha1.Match{Platform: "Android"}, URL: s.DeviceLongURLs.Android},
		{Match: v1alpha1.Match{Platform: "iOS"}, URL: s.DeviceLongURLs.IOS},
		{Match: v1alpha1.Match{Platform: "Desktop"}, URL: s.DeviceLongURLs.Desktop},
	} {
		if rule.URL != "" {
			row.spec.Rules = append(row.spec.Rules, rule)
		}
	}
	if s.HasRedirectRules {
		row.Note = "it has redirect rules, which the export leaves out: add them to spec.rules"
	}
	if row.spec.StartsAt, err = parseTime(s.Meta.ValidSince); err == nil {
		row.spec.ExpiresAt, err = parseTime(s.Meta.ValidUntil)
	}
	return err
}

type kuttLink struct {
	Address, Target, Description, Domain, Link string
	ExpireIn                                   string `json:"expire_in"`
	Banned, Password                           truth
}

func (k kuttLink) fill(row *Row) (err error) {
	host, _ := splitShortLink(k.Link, true)
	row.host, row.paths = cmp.Or(host, k.Domain), []string{k.Address}
	row.spec = v1alpha1.ShortLinkSpec{URL: v1alpha1.URL(k.Target), Description: k.Description}
	switch {
	case bool(k.Banned):
		return errors.New("it is banned, and must not come out open")
	case bool(k.Password):
		return errPassword
	}
	expiry := k.ExpireIn
	if at, err := time.Parse(time.DateTime, strings.Replace(expiry, "T", " ", 1)); err == nil {
		expiry = at.Format(time.RFC3339) // With no zone, Kutt means UTC.
	}
	row.spec.ExpiresAt, err = parseTime(expiry)
	return err
}

// truth is set by anything but false, 0, null and "": databases write 1, or the password's hash.
type truth bool

func (f *truth) UnmarshalJSON(data []byte) error {
	*f = truth(!slices.Contains(unsetWords, strings.Trim(string(data), `"`)))
	return nil
}

func parseTime(text string) (*metav1.Time, error) {
	if text == "" {
		return nil, nil
	}
	at, err := time.Parse(time.RFC3339, strings.Replace(text, " ", "T", 1))
	if err != nil {
		return nil, fmt.Errorf("the time %.40q is not of the form 2030-06-01T10:00:00Z", text)
	}
	return &metav1.Time{Time: at}, nil
}
