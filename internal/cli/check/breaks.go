package check

import (
	"fmt"
	"slices"
	"strings"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/translate"
)

// ledgerBefore is the state of the ledger after the previous files are applied.
type ledgerBefore struct {
	links   map[link.ID]*link.Record
	domains map[string]*link.Domain
	members map[link.ID][]link.ID
}

// compare reports each path that used to work and would now break or lead to another link's target.
func (r *rehearsal) compare(f *Files, before ledgerBefore) {
	for _, id := range r.Against.order {
		old := before.links[id]
		if old == nil || !r.open(old) {
			continue
		}
		l, stays := f.links[id]
		if !stays {
			l = r.Against.links[id]
		}
		for held := range old.Holdings() {
			subject := fmt.Sprintf("the path /%s", held.Text)
			if strings.HasPrefix(held.Text, translate.StandInCode) {
				subject = "its generated code"
				if stays && l.object != nil && l.object.Spec.Code != "" && r.ledger.Record(id).Domain == old.Domain {
					f.note(l.place, "spec.code", "spec.code must be the link's present status.code, or that code breaks")
					continue
				}
				if successor := r.ledger.Record(old.MovedTo); successor != nil && !strings.HasPrefix(successor.Code, translate.StandInCode) {
					f.note(l.place, "spec", "%s must pin this link's status.code, or that code breaks", old.MovedTo)
					continue
				}
				subject += ", if anyone has it,"
			}
			if harm := r.harm(id, old, held); harm != "" {
				f.fail(l.place, "spec", "%s in the domain %q would %s", subject, held.Domain, harm)
			}
		}
	}
	for _, id := range r.Against.setOrder {
		r.compareSet(f, id, before)
	}
	for name, old := range before.domains {
		if d := f.domains[name]; d.object != nil {
			for _, host := range old.Hosts {
				if !slices.Contains(r.ledger.Domain(name).Hosts, host) && !strings.HasSuffix(host, translate.StandInHost) {
					f.fail(d.place, "spec", "every short URL on the host %s would break: keep it in additionalHosts", host)
				}
			}
		}
	}
}

// open reports whether a link redirects now or will do so later. A record without a route counts as open: its targetRef names
// an object that is not in the files.
func (r *rehearsal) open(record *link.Record) bool {
	if record.Route == nil {
		return true
	}
	phase := record.Route.PhaseAt(r.Now.Unix(), 0)
	return phase == link.Active || phase == link.Scheduled || record.Route.FallbackURL != ""
}

// harm describes what the change would do to a path. It returns "" if visitors would notice no difference.
func (r *rehearsal) harm(id link.ID, old *link.Record, held link.DomainPath) string {
	holder, found := r.ledger.Find(held.Domain, held.Text)
	if !found.Held || found.Retired {
		return r.breakage(id, held)
	}
	if found.View == paths.Patterned {
		if location, _ := link.Expand(found.Location, found.Captures); old.Route != nil && location == old.Route.URL && !old.Subpaths {
			return ""
		}
		return "lead elsewhere, since a pattern takes it"
	}
	successor := holder.Link
	now := r.ledger.Record(successor)
	own := r.ledger.Record(id)
	handedOver := successor == id || successor == old.MovedTo || own != nil && successor == own.MovedTo
	if !handedOver && (old.Route == nil || now.Route == nil || old.Route.URL != now.Route.URL) {
		return fmt.Sprintf("lead elsewhere, since %s takes it", successor.Public())
	}
	return r.harmInPlace(old, now, held)
}

// breakage describes why a path that no link holds any more would break.
func (r *rehearsal) breakage(id link.ID, held link.DomainPath) string {
	switch own := r.ledger.Record(id); {
	case own == nil && id.IsEntry():
		return "break, since its entry is gone"
	case own == nil:
		return "break, since the link is deleted or renamed"
	case own.Domain != held.Domain:
		return "break, since the link moves to another domain"
	}
	return "break: keep it in spec.aliases"
}

// harmInPlace describes what the change would do to a path that keeps its link or its target, or returns "".
func (r *rehearsal) harmInPlace(old, now *link.Record, held link.DomainPath) string {
	switch {
	case !held.Exact && !now.Holds(held.Path):
		return "work only in this spelling, since it becomes a code"
	case old.Subpaths && !now.Subpaths:
		return "no longer answer for the paths below it, since subpathURL and patterns are gone"
	case old.Route != nil && slices.ContainsFunc(old.Route.Patterns, func(p link.Pattern) bool { return !r.stillMatches(now, p.Pattern) }):
		return "no longer answer as before for some paths below it, since one of its patterns is gone"
	case !r.open(now):
		return "answer 410, since the link is disabled or expired and has no fallbackURL"
	case r.isIn(old, link.Active) && r.isIn(now, link.Scheduled):
		return "answer 404 until spec.startsAt"
	}
	return ""
}

func (r *rehearsal) isIn(record *link.Record, phase link.Phase) bool {
	return record.Route != nil && record.Route.PhaseAt(r.Now.Unix(), 0) == phase
}
