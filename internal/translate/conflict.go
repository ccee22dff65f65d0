package translate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// maxConflictsNamed keeps the message short.
const maxConflictsNamed = 3

func conflictProblem(book *ledger.Ledger, want ledger.Want, conflicts []ledger.Conflict) *Problem {
	var causes []string
	for _, conflict := range conflicts[:min(len(conflicts), maxConflictsNamed)] {
		causes = append(causes, DescribeConflict(book, conflict))
	}
	if len(conflicts) > maxConflictsNamed {
		causes = append(causes, "Further paths are taken too.")
	}
	remedy := "Choose another" + mayWait + "."
	if holder := conflicts[0].Holder; holder != nil && canHandOver(holder, want.ID) {
		remedy += mayHandOver
	}
	return Stalled(v1alpha1.ReasonPathConflict, "%s %s", strings.Join(causes, " "), remedy)
}

// canHandOver reports whether spec.movedTo is the way for a link to get a path: only ShortLinks can give or take one so.
func canHandOver(holder *ledger.Holder, to link.ID) bool {
	return !holder.Retired() && holder.Link.Namespace() != to.Namespace() && !holder.Link.IsEntry() && !to.IsEntry()
}

// DescribeConflict says in a sentence what is in the way of a path.
func DescribeConflict(book *ledger.Ledger, conflict ledger.Conflict) string {
	subject := fmt.Sprintf("The slug %q", conflict.Path.Text)
	if conflict.Path.Exact {
		subject = fmt.Sprintf("The code %q", conflict.Path.Text)
	} else if conflict.Path.IsPrefix() {
		subject = fmt.Sprintf("The pattern's start %q", conflict.Path.Text)
	}
	holder := conflict.Holder
	switch {
	case holder == nil && conflict.ReservedFor == "":
		return fmt.Sprintf("%s lies in %s, which is the host's own unless the domain reserves it for a namespace.", subject, link.WellKnown)
	case holder == nil:
		return fmt.Sprintf("%s is reserved for the namespace %s by the domain.", subject, conflict.ReservedFor)
	case isSecret(conflict):
		subject += ", with its subpaths, would take visitors from a path below it, which"
	case holder.Text != conflict.Path.Text:
		subject += fmt.Sprintf(" would take visitors from %q, which", holder.Text)
	}
	switch {
	case holder.Retired():
		return fmt.Sprintf("%s was retired by %s, and is kept for that namespace %s.",
			subject, holderName(book, holder.Link), describeRetention(book, holder.Retirement))
	case book.Orphaned(holder.Link):
		return fmt.Sprintf("%s is held by %s, a link from an earlier cluster that has not been applied to this one.",
			subject, holderName(book, holder.Link))
	}
	return fmt.Sprintf("%s is held by %s.", subject, holderName(book, holder.Link))
}

func holderName(book *ledger.Ledger, id link.ID) string {
	if !id.IsEntry() {
		return string(id)
	}
	if record := book.Record(id); record != nil && len(record.Sets) > 0 {
		return fmt.Sprintf("the set %s/%s", id.Namespace(), record.Sets[0])
	}
	return "a set in " + id.Namespace()
}

// isSecret reports whether naming the holder's path would give away a working link that the claimant did not know.
func isSecret(conflict ledger.Conflict) bool {
	return !conflict.Holder.Retired() && paths.Depth(conflict.Holder.Text) > paths.Depth(conflict.Path.Text)
}

func describeRetention(book *ledger.Ledger, retired *link.Retired) string {
	release := fmt.Sprintf("an administrator runs: kubectl shortlink release --domain %s %s", retired.Domain, shellWord(retired.Text))
	if until, limited := book.Domain(retired.Domain).KeepsUntil(retired); limited {
		return fmt.Sprintf("until %s, or until %s", until.Format(time.RFC3339), release)
	}
	return "until " + release
}

var plainWord = regexp.MustCompile(`^[\w/][\w/.-]*$`)

// shellWord quotes a path, since another team chose it and an administrator will paste it.
func shellWord(path string) string {
	if plainWord.MatchString(path) {
		return path
	}
	return "-- '" + strings.ReplaceAll(path, "'", `'\''`) + "'"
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
