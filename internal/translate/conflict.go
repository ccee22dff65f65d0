package translate

import (
	"fmt"
	"slices"
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/paths"
)

// maxConflictsNamed keeps the message short.
const maxConflictsNamed = 3

func conflictProblem(book *ledger.Ledger, conflicts []ledger.Conflict) *Problem {
	var causes []string
	for _, conflict := range conflicts[:min(len(conflicts), maxConflictsNamed)] {
		causes = append(causes, describeConflict(book, conflict))
	}
	if len(conflicts) > maxConflictsNamed {
		causes = append(causes, "Further paths are taken too.")
	}
	return Stalled(v1alpha1.ReasonPathConflict, "%s Choose another, or leave it: the link gets the path once it is free.", strings.Join(causes, " "))
}

func describeConflict(book *ledger.Ledger, conflict ledger.Conflict) string {
	subject := fmt.Sprintf("The slug %q", conflict.Path.Text)
	if conflict.Path.Exact {
		subject = fmt.Sprintf("The code %q", conflict.Path.Text)
	}
	if conflict.ReservedFor != "" {
		return fmt.Sprintf("%s is reserved for the namespace %s by the domain.", subject, conflict.ReservedFor)
	}
	if conflict.Held.Text != conflict.Path.Text {
		subject += fmt.Sprintf(" would take visitors from %q, which", conflict.Held.Text)
	}
	switch {
	case conflict.Held.Retired():
		return fmt.Sprintf("%s was retired by %s, and is kept for that namespace until the domain's retention ends.", subject, conflict.Holder)
	case book.Orphaned(conflict.Holder):
		return fmt.Sprintf("%s is held by %s, a link from an earlier cluster that has not been applied to this one.", subject, conflict.Holder)
	}
	return fmt.Sprintf("%s is held by %s.", subject, conflict.Holder)
}

// fieldOf returns the field that asks for a path.
func fieldOf(spec *v1alpha1.ShortLinkSpec, path paths.Path) string {
	if path.Exact {
		return "spec.code"
	}
	if i := slices.Index(spec.Aliases, v1alpha1.Path(path.Text)); i >= 0 {
		return fmt.Sprintf("spec.aliases[%d]", i)
	}
	return "spec.slug"
}
