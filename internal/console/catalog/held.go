package catalog

import (
	"iter"
	"slices"

	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/lookup"
	"shortlink.dev/shortlink/internal/paths"
)

// FootprintsNear returns the items in a domain that hold a path at, above or below any of the asked paths, which may be
// percent-encoded. If except names a set, its entries are left out. Permissions are not checked, so no page may show the
// result.
func (c *Catalog) FootprintsNear(domain string, asked []string, except link.ID) (footprints []lookup.Footprint) {
	if len(asked) == 0 {
		return nil
	}
	isNear := nearTo(asked)
	c.mu.RLock()
	defer c.mu.RUnlock()
	for it := range c.all() {
		if !slices.ContainsFunc(it.held, isNear) || it.Home().Domain != domain {
			continue
		}
		_, record := it.ID.Pattern()
		footprint := lookup.Footprint{ReportedPaths: ledger.ReportedPaths{ID: record, Domain: domain, Subpaths: it.subpaths}}
		for _, held := range it.held {
			footprint.Paths = append(footprint.Paths, held.Path)
		}
		if it.Entry != "" {
			footprint.Set = it.Name
		}
		if record != "" && (it.Entry == "" || link.SetID(it.Home().Namespace, it.Name) != except) {
			footprints = append(footprints, footprint)
		}
	}
	return footprints
}

// nearTo returns a function that reports whether a held path is at, above or below any of the asked paths. Its cost does not
// depend on the number of asked paths, because an upload asks about thousands at once.
func nearTo(asked []string) func(heldPath) bool {
	// isAsked maps the skeleton of each asked path to true, and the skeletons of their parent paths to false.
	isAsked := map[string]bool{}
	add := func(skeleton string) {
		isAsked[skeleton] = true
		for upper := range pathsAbove(skeleton) {
			if _, isKnown := isAsked[upper]; !isKnown {
				isAsked[upper] = false
			}
		}
	}
	for _, path := range asked {
		for reading := range (paths.Dialect{}).Readings([]byte(path)) {
			if reading.View != paths.Subpath && reading.View != paths.Patterned {
				add(skeletonOf(string(reading.Key)))
			}
		}
		add(skeletonOf(path))
	}
	return func(held heldPath) bool {
		for upper := range pathsAbove(held.skeleton) {
			if isAsked[upper] {
				return true
			}
		}
		_, isAtOrAbove := isAsked[held.skeleton]
		return isAtOrAbove
	}
}

// pathsAbove yields a and a/b for a/b/c.
func pathsAbove(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(path) {
			if path[i] == '/' && !yield(path[:i]) {
				return
			}
		}
	}
}
