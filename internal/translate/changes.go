package translate

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/model"
	"shortlink.dev/shortlink/internal/paths"
)

// digestsOf returns the value of status.digests: NAME=HASH for each option that a route has. It is empty for a plain link.
func digestsOf(route *link.Route) string {
	if route == nil || route.Plain() {
		return ""
	}
	var digests []string
	add := func(name string, isSet bool, value string) {
		if isSet {
			digests = append(digests, fmt.Sprintf("%s=%.8x", name, sha256.Sum256([]byte(value))))
		}
	}
	rules, _ := json.Marshal(route.Rules) // They hold only strings and numbers, as do the patterns.
	patterns, _ := json.Marshal(route.Patterns)
	add("addQuery", route.AddQuery != "", route.AddQuery)
	add("disabled", route.Disabled, "")
	add("expiresAt", route.ExpiresAt != 0, fmt.Sprint(route.ExpiresAt))
	add("fallbackURL", route.FallbackURL != "", route.FallbackURL)
	add("forwardQuery", route.ForwardQuery, "")
	add("maxClicks", route.MaxClicks != 0, fmt.Sprint(route.MaxClicks))
	add("passwordHash", route.PasswordHash != "", route.PasswordHash)
	add("patterns", len(route.Patterns) > 0, string(patterns))
	add("queryConflict", route.QueryConflict != "", string(route.QueryConflict))
	add("redirectStatus", route.Status != 0, fmt.Sprint(route.Status))
	add("rules", len(route.Rules) > 0, string(rules))
	add("skipConfirmation", route.SkipConfirmation, "")
	add("startsAt", route.StartsAt != 0, fmt.Sprint(route.StartsAt))
	add("subpathURL", route.SubpathURL != "", route.SubpathURL)
	return strings.Join(digests, " ")
}

// ChangedFields returns the fields of a link's spec that its visitors get differently since an earlier status.
func ChangedFields(old *v1alpha1.ShortLinkStatus, object *v1alpha1.ShortLink) (fields []string) {
	status := &object.Status
	note := func(name string, hasChanged bool) {
		if hasChanged && !slices.Contains(fields, "spec."+name) {
			fields = append(fields, "spec."+name)
		}
	}
	note("url", old.TargetURL != status.TargetURL && object.Spec.TargetRef == nil)
	note("targetRef", old.TargetURL != status.TargetURL && object.Spec.TargetRef != nil)
	if status.TargetURL == "" {
		return fields // It is out of service, so visitors get nothing else either.
	}
	note("domainRef", old.Domain != status.Domain)
	note("code", old.Code != status.Code)
	isRenamed := slugOf(old) != slugOf(status)
	note("slug", isRenamed)
	note("aliases", hasOtherAliases(old, object))
	// A status from an earlier release has no digests, and is rewritten although nothing has changed.
	if old.Digests != "" || !model.StandingOf(&old.Observed, object.Generation).Ready {
		for _, digest := range sets.List(sets.New(strings.Fields(old.Digests)...).SymmetricDifference(sets.New(strings.Fields(status.Digests)...))) {
			name, _, _ := strings.Cut(digest, "=")
			note(name, true)
		}
	}
	return fields
}

// hasOtherAliases reports whether a link has gained or lost an alias since an earlier status. In a domain that ignores hyphens, a
// link also holds each slug without its hyphens. Those spellings are not aliases, unless the spec lists them.
func hasOtherAliases(old *v1alpha1.ShortLinkStatus, object *v1alpha1.ShortLink) bool {
	status := &object.Status
	changed := sets.New(old.Paths...).SymmetricDifference(sets.New(status.Paths...)).Delete(old.Code, status.Code, slugOf(old), slugOf(status))
	isEdited := old.ObservedGeneration != object.Generation
	for _, slug := range slices.Concat(old.Paths, status.Paths) {
		spelling, exists := paths.WithoutHyphens(slug)
		comesWithSlug := slices.Contains(old.Paths, slug) != slices.Contains(status.Paths, slug)
		if exists && (comesWithSlug || !isEdited) && !slices.Contains(object.Spec.Aliases, v1alpha1.Path(spelling)) {
			changed.Delete(spelling)
		}
	}
	return changed.Len() > 0
}

// slugOf returns the slug in a link's short URL, if it has one.
func slugOf(status *v1alpha1.ShortLinkStatus) string {
	if path, _ := link.RequestOf(status.ShortURL); path != status.Code {
		return path
	}
	return ""
}
