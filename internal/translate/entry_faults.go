package translate

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/paths"
)

// maxQueryText is the most characters in a key or value of addQuery, as the CRD of ShortLink has it.
const maxQueryText = 256

// dropFaults takes out of an entry what the API server would refuse in a ShortLink, and returns the first such
// problem. Addresses are checked as they are read.
func dropFaults(spec *v1alpha1.ShortLinkSpec) (first *Problem) {
	isFaulty := func(path v1alpha1.Path) bool {
		err := paths.Check(string(path))
		if err != nil && first == nil {
			first = invalidPath(string(path), err)
		}
		return err != nil
	}
	for _, path := range []*v1alpha1.Path{&spec.Code, &spec.Slug} {
		if *path != "" && isFaulty(*path) {
			*path = ""
		}
	}
	spec.Aliases = slices.DeleteFunc(spec.Aliases, isFaulty)
	for key, value := range spec.AddQuery {
		if key == "" || isLongerThan(key, maxQueryText) || isLongerThan(value, maxQueryText) {
			spec.AddQuery = nil
			return cmp.Or(first, Stalled(v1alpha1.ReasonInvalidEntry,
				"In spec.addQuery, each key must have 1 to %d characters, and each value at most %[1]d.", maxQueryText))
		}
	}
	if spec.StartsAt != nil && spec.ExpiresAt != nil && !spec.StartsAt.Before(spec.ExpiresAt) {
		return cmp.Or(first, Stalled(v1alpha1.ReasonInvalidEntry,
			"spec.startsAt must be before spec.expiresAt. Correct it.").at("spec.startsAt"))
	}
	return first
}

func isLongerThan(text string, characters int) bool {
	return len(text) > characters && (len(text) > characters*utf8.UTFMax || utf8.RuneCountInString(text) > characters)
}
