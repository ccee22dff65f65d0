package pages

import (
	"crypto/sha256"
	"encoding/base64"
	"regexp"
	"strings"
	"testing"

	"shortlink.dev/shortlink/internal/resolve"
)

// A browser silently ignores a style sheet that the policy does not list, and shows the page unstyled.
func TestThePolicyAllowsTheStyleOfEachKindOfPage(t *testing.T) {
	inlineStyle := regexp.MustCompile(`(?s)<style>(.+)</style>`)
	for _, c := range []struct {
		name, policy, rule string
		page               []byte
	}{
		{"a notice", SecurityPolicy, "main{", Notices[resolve.NotFound].Page},
		{"a form", FormPolicy, "#password{", Forms[resolve.AskPassword].Page()},
		{"a preview", SecurityPolicy, ".target{", page{Preview: &preview{}}.render()},
	} {
		style := inlineStyle.FindSubmatch(c.page)[1]
		hash := sha256.Sum256(style)
		if !strings.Contains(c.policy, "'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"'") {
			t.Errorf("the policy of %s does not allow its style sheet: %s", c.name, c.policy)
		}
		if !strings.Contains(string(style), c.rule) {
			t.Errorf("the style sheet of %s lacks the rule %s", c.name, c.rule)
		}
	}
}
