package console

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
)

// localTime is how a browser sends a date and a time. The form says that it is in UTC.
const localTime = "2006-01-02T15:04"

var campaignKeys = []string{"utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content"}

// form is a link as it is typed. Its fields are named as those of the spec.
type form struct{ url.Values }

// faults has a message for each field that cannot be saved. The one for the form as a whole has the empty name.
type faults map[string]string

func (f faults) note(field, message string) {
	if f[field] == "" {
		f[field] = message
	}
}

// MarshalJSON implements json.Marshaler.
func (f faults) MarshalJSON() ([]byte, error) { return json.Marshal(map[string]string(f)) }

func formOf(spec *v1alpha1.ShortLinkSpec) form {
	startsAt, expiresAt := spec.WritableTimes()
	f := form{url.Values{
		"url": {string(spec.URL)}, "slug": {string(spec.Slug)}, "description": {spec.Description},
		"aliases": {joinWords(spec.Aliases, " ")}, "tags": {joinWords(spec.Tags, ", ")},
		"startsAt": {timeText(startsAt)}, "expiresAt": {timeText(expiresAt)},
		"fallbackURL": {string(spec.FallbackURL)}, "subpathURL": {string(spec.SubpathURL)},
	}}
	if spec.MaxClicks != 0 {
		f.Set("maxClicks", strconv.FormatInt(spec.MaxClicks, 10))
	}
	for name, on := range map[string]bool{"forwardQuery": spec.ForwardQuery, "unlisted": spec.Unlisted} {
		if on {
			f.Set(name, "on")
		}
	}
	for _, key := range campaignKeys {
		f.Set(key, spec.AddQuery[key])
	}
	f.addRows(spec)
	return f
}

// text returns a field without the space around it, and with line breaks as they are stored.
func (f form) text(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(f.Get(name), "\r\n", "\n"))
}

// applyTo writes into a spec only the fields that were changed, so that all else stays exactly as it was,
// even what the form cannot show.
func (f form) applyTo(spec *v1alpha1.ShortLinkSpec) faults {
	before := formOf(spec)
	found := faults{}
	ifChanged := func(name string, set func(text string)) {
		if text := f.text(name); text != before.text(name) {
			set(text)
		}
	}
	ifChanged("url", func(text string) { spec.URL, spec.TargetRef = addressOf(text), nil })
	ifChanged("fallbackURL", func(text string) { spec.FallbackURL = addressOf(text) })
	ifChanged("subpathURL", func(text string) { spec.SubpathURL = addressOf(text) })
	ifChanged("description", func(text string) { spec.Description = text })
	ifChanged("aliases", func(text string) {
		spec.Aliases = distinct[v1alpha1.Path](strings.Fields(strings.ReplaceAll(text, ", ", " ")))
	})
	ifChanged("slug", func(text string) { linkclient.Rename(spec, v1alpha1.Path(strings.Trim(text, "/"))) })
	ifChanged("tags", func(text string) { spec.Tags = distinct[v1alpha1.Tag](strings.Split(text, ",")) })
	ifChanged("startsAt", func(text string) { spec.StartsAt = parseTime(text, "startsAt", found) })
	ifChanged("expiresAt", func(text string) { spec.ExpiresAt = parseTime(text, "expiresAt", found) })
	ifChanged("maxClicks", func(text string) { spec.MaxClicks = parseLimit(text, found) })
	ifChanged("forwardQuery", func(text string) { spec.ForwardQuery = text != "" })
	ifChanged("unlisted", func(text string) { spec.Unlisted = text != "" })
	ifChanged("passwordHash", func(text string) { spec.PasswordHash = text })
	ifChanged("removePassword", func(string) { spec.PasswordHash = "" })
	for _, key := range campaignKeys {
		ifChanged(key, func(text string) { setParameter(spec, key, text) })
	}
	f.applyRows(before, spec, found)
	return found
}

func setParameter(spec *v1alpha1.ShortLinkSpec, key, value string) {
	if spec.AddQuery == nil {
		spec.AddQuery = map[string]string{}
	}
	spec.AddQuery[key] = value
	if value == "" {
		delete(spec.AddQuery, key)
	}
}

// bareHost is the start of an address whose scheme was left out.
var bareHost = regexp.MustCompile(`^[\pL\pN-]+(\.[\pL\pN-]+)+(:\d+)?([/?#]|$)`)

func addressOf(text string) v1alpha1.URL {
	if bareHost.MatchString(text) {
		text = "https://" + text
	}
	return v1alpha1.URL(text)
}

func distinct[Word ~string](texts []string) (words []Word) {
	seen := map[string]bool{"": true}
	for _, text := range texts {
		text = strings.TrimSpace(text)
		if !seen[text] {
			seen[text] = true
			words = append(words, Word(text))
		}
	}
	return words
}

func joinWords[Word ~string](words []Word, separator string) string {
	var texts []string
	for _, word := range words {
		texts = append(texts, string(word))
	}
	return strings.Join(texts, separator)
}

func timeText(at *metav1.Time) string {
	if at == nil {
		return ""
	}
	return at.UTC().Format(localTime)
}

func parseTime(text, field string, found faults) *metav1.Time {
	if text == "" {
		return nil
	}
	at, err := time.Parse(localTime, text)
	if err != nil {
		found.note(field, "Give a date and a time, as in 2030-06-01T10:00.")
		return nil
	}
	return &metav1.Time{Time: at}
}

func parseLimit(text string, found faults) int64 {
	limit, err := strconv.ParseInt(text, 10, 64)
	if text != "" && (err != nil || limit < 1) {
		found.note("maxClicks", "Give a whole number from 1, or nothing for no limit.")
		return 0
	}
	return limit
}
