package ledger

import (
	"cmp"
	"iter"
	"strings"

	"github.com/tidwall/btree"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// holderIndex has one domain's holders in order.
type holderIndex struct {
	*btree.BTreeG[indexedHolder]
	// hint is where the last search ended. One claim searches for the same path several times.
	hint btree.PathHint
}

// indexedHolder is a Holder as the index keeps it. Most holders are entries whose ID says everything about their path.
// They need no Holder of their own, which would take 112 bytes more, and five more pointers for the garbage collector to follow.
type indexedHolder struct {
	skeleton string
	link     link.ID
	// whole is nil if the ID and the skeleton say everything.
	whole *Holder
}

func indexed(holder Holder) indexedHolder {
	h := indexedHolder{skeleton: holder.skeleton, link: holder.Link}
	if holder.Retired() || holder.Subpaths || holder.skeleton != holder.folded || holder.Path != holder.Link.EntryPath() {
		h.whole = new(holder)
	}
	return h
}

func (h indexedHolder) in(domain string) *Holder {
	if h.whole != nil {
		return h.whole
	}
	return &Holder{Link: h.link, DomainPath: holdingOf(domain, h.link.EntryPath()), skeleton: h.skeleton, folded: h.skeleton}
}

func (h indexedHolder) folded() string {
	if h.whole != nil {
		return h.whole.folded
	}
	return h.skeleton
}

// spelling tells apart the holders of one folded path. A slug's is empty, so it comes first.
func (h indexedHolder) spelling() string {
	var path paths.Path
	if h.whole != nil {
		path = h.whole.Path
	} else {
		path = h.link.EntryPath()
	}
	if path.Exact {
		return path.Text
	}
	return ""
}

func (h indexedHolder) isRetired() bool { return h.whole != nil && h.whole.Retired() }

func isBefore(a, b indexedHolder) bool {
	order := strings.Compare(a.skeleton, b.skeleton)
	if order == 0 {
		order = cmp.Or(strings.Compare(a.folded(), b.folded()), strings.Compare(a.spelling(), b.spelling()))
	}
	return order < 0 || order == 0 && !a.isRetired() && b.isRetired()
}

func (l *Ledger) addHolder(holder Holder) {
	index := l.holders[holder.Domain]
	if index == nil {
		index = &holderIndex{BTreeG: btree.NewBTreeGOptions(isBefore, btree.Options{NoLocks: true})}
		l.holders[holder.Domain] = index
	}
	index.SetHint(indexed(holder), &index.hint)
}

func (l *Ledger) removeHolder(holder Holder) {
	if index := l.holders[holder.Domain]; index != nil {
		index.DeleteHint(indexed(holder), &index.hint)
	}
}

// liveHolder returns who holds a code or slug now, or nil.
func (l *Ledger) liveHolder(domain string, path paths.Path) *Holder {
	return l.liveHolderFor("", domain, path)
}

// liveHolderFor is liveHolder for a link that wants the path. If the link is an entry, the search allocates nothing.
func (l *Ledger) liveHolderFor(id link.ID, domain string, path paths.Path) *Holder {
	if index := l.holders[domain]; index != nil {
		if holder, found := index.GetHint(indexed(newHolder(id, holdingOf(domain, path), nil)), &index.hint); found {
			return holder.in(domain)
		}
	}
	return nil
}

// firstOfSkeleton sorts before every holder with the same skeleton.
var firstOfSkeleton = &Holder{}

// holdersFrom yields a domain's holders in order, from a place in the index and for as long as they are wanted.
func (l *Ledger) holdersFrom(domain, skeleton, folded string, wanted func(indexedHolder) bool) iter.Seq[*Holder] {
	return func(yield func(*Holder) bool) {
		index := l.holders[domain]
		if index == nil {
			return
		}
		first := indexedHolder{skeleton: skeleton}
		if folded == "" {
			first.whole = firstOfSkeleton
		} else if folded != skeleton {
			first.whole = &Holder{folded: folded}
		}
		index.AscendHint(first, func(holder indexedHolder) bool { return wanted(holder) && yield(holder.in(domain)) }, &index.hint)
	}
}
