package ledger

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"shortlink.dev/shortlink/internal/link"
)

// sweepLimit is the most paths that one call of Sweep frees, so that it is always quick.
const sweepLimit = 2000

func comparePaths(a, b *link.Retired) int {
	if a.Exact != b.Exact {
		if a.Exact {
			return 1
		}
		return -1
	}
	return cmp.Or(strings.Compare(a.Domain, b.Domain), strings.Compare(a.Text, b.Text))
}

func compareByLink(a, b *link.Retired) int {
	if a.Link != b.Link {
		return cmp.Compare(a.Link, b.Link)
	}
	return comparePaths(a, b)
}

func compareByAge(a, b *link.Retired) int {
	return cmp.Or(strings.Compare(a.Domain, b.Domain), cmp.Compare(a.At, b.At), comparePaths(a, b))
}

// retiredBy yields a link's retired paths: the slugs, and then the codes.
func (l *Ledger) retiredBy(id link.ID) iter.Seq[*link.Retired] {
	return l.retiredFrom(&link.Retired{Link: id})
}

func (l *Ledger) retiredFrom(first *link.Retired) iter.Seq[*link.Retired] {
	return func(yield func(*link.Retired) bool) {
		l.retiredByLink.Ascend(first, func(retired *link.Retired) bool { return retired.Link == first.Link && yield(retired) })
	}
}

// lastRetiredCode returns the code that a link gave up last, or nil.
func (l *Ledger) lastRetiredCode(id link.ID) (last *link.Retired) {
	firstCode := &link.Retired{Link: id}
	firstCode.Exact = true
	for retired := range l.retiredFrom(firstCode) {
		if last == nil || retired.At > last.At {
			last = retired
		}
	}
	return last
}

// RememberedCode returns the code that a name has, or last had.
func (l *Ledger) RememberedCode(id link.ID) string {
	if record := l.Record(id); record != nil && record.Code != "" {
		return record.Code
	}
	if last := l.lastRetiredCode(id); last != nil {
		return last.Text
	}
	return ""
}

// Retire records that a link was deleted. Its paths stay its namespace's, and so does any grant that it made.
func (l *Ledger) Retire(id link.ID, now time.Time) {
	record := l.Record(id)
	if record == nil {
		return
	}
	delete(l.blockedPins, id)
	l.replace(id, nil, now)
	for _, retired := range slices.Collect(l.retiredBy(id)) {
		if retired.MovedTo != record.MovedTo {
			granted := *retired
			granted.MovedTo = record.MovedTo
			l.putRetired(&granted)
		}
	}
	l.dropCounterIfForgotten(id)
}

// retireUncovered retires as much of a path as its link's live paths do not answer for. It reports whether that was anything.
func (l *Ledger) retireUncovered(given link.Retired, live []link.DomainPath, now time.Time) bool {
	id, held := given.Link, given.DomainPath
	for _, cover := range live {
		if cover.Domain != held.Domain || !cover.Includes(held.Path) {
			continue
		}
		if cover.Subpaths || !held.Subpaths {
			return false
		}
		held.Path = cover.Path // Only the subpaths are retired. Lookup finds the live path first.
	}
	retired := &given
	retired.DomainPath, retired.At = held, now.Unix()
	if earlier, found := l.retired.Get(held.RetiredKey().Name); found {
		retired.Subpaths = retired.Subpaths || earlier.Subpaths
	}
	if last := l.lastRetiredCode(id); held.Exact && last != nil {
		retired.At = max(retired.At, last.At+1) // The time says which code was the last.
	}
	l.putRetired(retired)
	return true
}

func (l *Ledger) putRetired(retired *link.Retired) {
	key := retired.RetiredKey()
	l.removeRetired(key)
	l.retired.Set(key.Name, retired)
	l.addHolder(newHolder(retired.Link, retired.DomainPath, retired))
	l.retiredByLink.Set(retired)
	l.retiredByAge.Set(retired)
	l.unclicked.Set(retired)
	l.retiredInDomain[retired.Domain]++
	l.retiredInNamespace[retired.Link.Namespace()]++
	l.noteChange(key, retired.Link)
}

func (l *Ledger) removeRetired(key link.Key) {
	retired, found := l.retired.Delete(key.Name)
	if !found {
		return
	}
	l.removeHolder(newHolder(retired.Link, retired.DomainPath, retired))
	l.retiredByLink.Delete(retired)
	l.retiredByAge.Delete(retired)
	l.unclicked.Delete(retired)
	l.clicked.Delete(retired)
	l.retiredInDomain[retired.Domain]--
	l.retiredInNamespace[retired.Link.Namespace()]--
	l.noteChange(key, retired.Link)
}

func (l *Ledger) free(retired *link.Retired, kind TransferKind) {
	l.removeRetired(retired.RetiredKey())
	l.dropCounterIfForgotten(retired.Link)
	l.noteTransfer(Transfer{Kind: kind, Link: retired.Link, DomainPath: retired.DomainPath})
}

// Release frees a retired path, unless it has been taken or retired anew since the administrator saw it.
func (l *Ledger) Release(seen *link.Retired) {
	if retired, found := l.retired.Get(seen.RetiredKey().Name); found && retired.Link == seen.Link && retired.At == seen.At {
		l.free(retired, Released)
	}
}

// Sweep frees retired paths whose retention has passed.
func (l *Ledger) Sweep(now time.Time) {
	var lapsed []*link.Retired
	for name, domain := range l.Domains() {
		l.retiredByAge.Ascend(&link.Retired{DomainPath: link.DomainPath{Domain: name}}, func(retired *link.Retired) bool {
			until, limited := domain.KeepsUntil(retired)
			if retired.Domain != name || !limited || now.Before(until) || len(lapsed) == sweepLimit {
				return false
			}
			lapsed = append(lapsed, retired)
			return true
		})
	}
	for _, retired := range lapsed {
		l.free(retired, Lapsed)
	}
}
