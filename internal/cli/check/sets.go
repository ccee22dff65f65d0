package check

import (
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/validation"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/model"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/problem"
	"shortlink.dev/shortlink/internal/translate"
)

// maxObjectBytes is etcd's default limit on the size of an object.
const maxObjectBytes = 1536 << 10

func (r *rehearsal) applySet(f *Files, domains *translate.Domains, d declared[v1alpha1.ShortLinkSet]) *translate.SetOutcome {
	s := translate.Set{Object: d.object}
	s.NamespaceLabels = r.labelsOf(f, d.place, d.object.Namespace, s.DomainName())
	return domains.ApplySet(r.ledger, s, r.Now, func([]link.ID) {})
}

// letGo detaches the entries of a deleted set, so that another set can take them over.
func (r *rehearsal) letGo(set link.ID) {
	name, _ := set.Set()
	for _, member := range r.ledger.Members(set) {
		r.ledger.LetGo(member, name)
	}
}

func (r *rehearsal) retireLoose() {
	for _, set := range r.ledger.Sets() {
		if name, _ := set.Set(); name == "" {
			for _, member := range r.ledger.Members(set) {
				r.ledger.RetireLoose(member, r.Now)
			}
		}
	}
}

func (f *Files) reportSet(d declared[v1alpha1.ShortLinkSet], outcome *translate.SetOutcome) {
	faults := &faultList{report: &f.report, at: d.place}
	defer faults.close()
	if barred := outcome.Barred; barred != nil {
		// A domain's problem is reported at the domain.
		if barred.Reason != v1alpha1.ReasonDomainNotReady {
			faults.add("spec.domainRef", "%s", problem.ForManifests.Explain(*barred))
		}
		return
	}
	var patterns []placedPattern
	for i, entry := range outcome.Entries {
		written := &d.object.Spec.Links[i]
		field := fmt.Sprintf("spec.links[%d]", i)
		if entry.Problem != nil {
			found := model.ProblemInSet(d.object, i, *entry.Problem)
			faults.add(found.Field, "%.60s: %s", found.Path, problem.ForManifests.Explain(found))
		}
		patterns = appendPattern(patterns, field+".pattern", written.Pattern)
		var below []placedPattern
		for j, pattern := range written.Patterns {
			below = appendPattern(below, fmt.Sprintf("%s.patterns[%d].pattern", field, j), pattern.Pattern)
		}
		reportShadows(faults, below)
	}
	reportShadows(faults, patterns)
	encoded, _ := json.Marshal(d.object.Spec) // It came from JSON.
	if len(encoded) > maxObjectBytes {
		faults.add("spec.links",
			"it has %d KiB, and a cluster stores at most %d in one object: split it", len(encoded)>>10, maxObjectBytes>>10)
	} else if len(encoded) > validation.TotalAnnotationSizeLimitB {
		f.note(d.place, "spec.links", "a set of more than 256 KiB needs kubectl apply --server-side")
	}
}

func isCatchAll(entry v1alpha1.Entry) bool {
	return entry.Pattern != "" && paths.PrefixOf(entry.Pattern).IsRoot() || model.IsForRoot(&entry)
}

func (f *Files) reportLinkPatterns(d declared[v1alpha1.ShortLink]) {
	faults := &faultList{report: &f.report, at: d.place}
	defer faults.close()
	var patterns []placedPattern
	for i, pattern := range d.object.Spec.Patterns {
		patterns = appendPattern(patterns, fmt.Sprintf("spec.patterns[%d].pattern", i), pattern.Pattern)
	}
	reportShadows(faults, patterns)
}

// placedPattern is a pattern, and the field that has it.
type placedPattern struct {
	field string
	*paths.Pattern
}

// appendPattern parses a pattern and appends it. It skips an invalid pattern.
func appendPattern(patterns []placedPattern, field, text string) []placedPattern {
	if pattern, err := paths.ParsePattern(text); err == nil {
		return append(patterns, placedPattern{field, pattern})
	}
	return patterns
}

func reportShadows(faults *faultList, patterns []placedPattern) {
	var earlier paths.PatternList
	for _, pattern := range patterns {
		if i := earlier.Shadowing(pattern.Pattern); i >= 0 {
			faults.add(pattern.field,
				"the pattern %s is never used, since %s comes before it and matches all that it does", pattern.Pattern, patterns[i].Pattern)
		}
		earlier.Add(pattern.Pattern)
	}
}

// compareSet is like compare, but for the entries of a set in the previous files.
func (r *rehearsal) compareSet(f *Files, set link.ID, before ledgerBefore) {
	d, stays := f.sets[set]
	if !stays {
		d = r.Against.sets[set]
	}
	faults := &faultList{report: &f.report, at: d.place}
	defer faults.close()
	name, _ := set.Set()
	for _, id := range before.members[set] {
		old := before.links[id]
		for held := range old.Holdings() {
			if held.IsPrefix() {
				r.comparePrefix(faults, name, held, old, r.ledger.Record(id))
			} else if harm := r.harm(id, old, held); harm != "" && r.open(old) {
				faults.add("spec", "the path /%s in the domain %q would %s", held.Text, held.Domain, harm)
			}
		}
	}
}

func (r *rehearsal) comparePrefix(faults *faultList, set string, held link.DomainPath, old, now *link.Record) {
	if old.Route == nil {
		return
	}
	for _, pattern := range old.Route.Patterns {
		if pattern.Set == set && r.open(&link.Record{Route: pattern.Route}) && !r.stillMatches(now, pattern.Pattern) {
			faults.add("spec",
				"the pattern %s in the domain %q is gone, so the paths that it matched would break or lead elsewhere",
				pattern.Pattern, held.Domain)
		}
	}
}

// stillMatches reports whether a record has an open pattern that matches everything that the old pattern matched. The record
// may be nil.
func (r *rehearsal) stillMatches(now *link.Record, old *paths.Pattern) bool {
	return now != nil && now.Route != nil && slices.ContainsFunc(now.Route.Patterns, func(p link.Pattern) bool {
		return p.Pattern.Shadows(old) && r.open(&link.Record{Route: p.Route})
	})
}
