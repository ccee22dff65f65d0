package resolve

import (
	"crypto/sha256"

	"shortlink.dev/shortlink/internal/link"
)

// maxSeedAgentBytes is how much of a User-Agent goes into the seed of a split.
const maxSeedAgentBytes = 384

// byRules returns the address and the name of the first rule that matches, or else those of the main target.
func byRules(r *Request, sel *Selection, visitor Visitor) (location, name string) {
	visit := link.RuleInput{Platform: visitor.Platform, Headers: r.Headers, Query: string(r.Query), Country: r.Country, Crawler: visitor.Kind == Crawler}
	isSeeded := false
	for i := range sel.Route.Rules {
		rule := &sel.Route.Rules[i]
		if rule.Percent != nil && !isSeeded {
			seedSplit(&visit, r, sel.Link)
			isSeeded = true
		}
		if rule.Matches(&visit) {
			return rule.URL, sel.Route.RuleName(i)
		}
	}
	return sel.Location, link.MainRule
}

// seedSplit keeps a visitor on one side of an A/B split, if the request has anything to recognise them by. The seed
// depends only on the request and the link, so all redirectors agree. Changing it moves visitors in running splits.
func seedSplit(visit *link.RuleInput, r *Request, id link.ID) {
	switch {
	case r.Client.IsValid():
		address := r.Client.As16()
		text := append(make([]byte, 0, 768), address[:]...)
		text = append(append(text, id...), 0)
		visit.Seed(sha256.Sum256(append(text, r.UserAgent[:min(len(r.UserAgent), maxSeedAgentBytes)]...)))
	case r.Form.Nonce != "":
		// A form that is sent twice must get the same side both times.
		visit.Seed(sha256.Sum256([]byte(r.Form.Nonce)))
	}
}
