package translate

import (
	"cmp"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// setPlan is what a set declares, sorted into records.
type setPlan struct {
	// entries have their identities, or else a problem.
	entries []EntryOutcome
	// first has the first entry of each record, and of each pattern.
	first map[link.ID]int
	// prefixOf has the prefix of each entry with a pattern, and prefixes the same by their keys.
	prefixOf map[int]*prefixPlan
	prefixes map[string]*prefixPlan
	// tierBelow is the highest tier so far at or below each prefix.
	tierBelow map[string]int
}

// prefixPlan is a set's patterns that have the same leading literal segments. They share a record.
type prefixPlan struct {
	id      link.ID
	path    paths.Path
	members []plannedPattern
}

type plannedPattern struct{ index, tier int }

func planSet(object *v1alpha1.ShortLinkSet, domain string) *setPlan {
	entries := object.Spec.Links
	plan := &setPlan{
		entries:   make([]EntryOutcome, len(entries)),
		first:     make(map[link.ID]int, len(entries)),
		prefixOf:  map[int]*prefixPlan{},
		prefixes:  map[string]*prefixPlan{},
		tierBelow: map[string]int{},
	}
	for i := range entries {
		entry := &entries[i]
		id, path, problem := identify(object.Namespace, domain, entry)
		if first, declared := plan.first[id]; declared && problem == nil {
			problem = Stalled(v1alpha1.ReasonInvalidEntry,
				"Entry %d of the set, counted from 0, has this path too. Remove one of them.", first)
		}
		if problem != nil {
			plan.entries[i] = EntryOutcome{Problem: problem, EntryState: EntryState{Lacks: 1<<len(entryPaths(entry)) - 1}}
			continue
		}
		plan.entries[i].ID, plan.first[id] = id, i
		if entry.Pattern != "" {
			plan.addPattern(i, link.EntryID(object.Namespace, domain, path), path)
		}
	}
	return plan
}

// identify returns an entry's identity, and the path that this follows from: the first that can be used.
func identify(namespace, domain string, entry *v1alpha1.Entry) (link.ID, paths.Path, *Problem) {
	declared := entryPaths(entry)
	switch {
	case entry.Pattern != "" && (entry.Code != "" || entry.Slug != ""), entry.Name() == "":
		return "", paths.Path{}, Stalled(v1alpha1.ReasonInvalidEntry,
			"An entry needs a code, a slug or both, or else a pattern. Correct it.")
	case entry.Pattern != "" && len(entry.Pattern) > 4*paths.MaxPatternLength:
		_, err := paths.ParsePattern(entry.Pattern)
		return "", paths.Path{}, invalidPattern("spec.pattern", err)
	case entry.Pattern != "":
		return link.PatternID(namespace, domain, entry.Pattern), declared[0], nil
	}
	var problem *Problem
	for _, path := range declared {
		err := paths.Check(path.Text)
		if err == nil {
			return link.EntryID(namespace, domain, path), path, nil
		}
		problem = cmp.Or(problem, invalidPath(path.Text, err))
	}
	return "", paths.Path{}, problem
}

func (p *setPlan) addPattern(index int, id link.ID, path paths.Path) {
	key := path.Key()
	if p.prefixes[key] == nil {
		p.prefixes[key], p.first[id] = &prefixPlan{id: id, path: path}, index
	}
	// A pattern's tier is above those of earlier ones with shorter prefixes, and not below those with longer ones.
	tier := p.tierBelow[key]
	for above := range paths.PrefixesAbove(key) {
		if earlier := p.prefixes[above]; earlier != nil {
			tier = max(tier, earlier.members[len(earlier.members)-1].tier+1)
		}
	}
	p.tierBelow[key] = tier
	for above := range paths.PrefixesAbove(key) {
		p.tierBelow[above] = max(p.tierBelow[above], tier)
	}
	prefix := p.prefixes[key]
	prefix.members = append(prefix.members, plannedPattern{index, tier})
	p.prefixOf[index] = prefix
}

func invalidPath(path string, err error) *Problem {
	return Stalled(v1alpha1.ReasonInvalidEntry, "The path %.60q cannot be used: %v.", path, err)
}

func invalidPattern(field string, err error) *Problem {
	return Stalled(v1alpha1.ReasonInvalidPattern, "%s cannot be used: %.400v. Correct it.", field, err).at(field)
}
