package publish

import (
	"testing"

	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
)

func TestAnInventoryFindsWhatIsWrongStrayOrMissing(t *testing.T) {
	f := newFixture(t)
	f.load()
	for _, id := range []link.ID{"a/same", "a/changed", "a/lost"} {
		f.Expect(f.apply(id, "")).To(MatchError(ErrPending))
	}
	f.guard.change(func(l *ledger.Ledger) {
		l.RaiseSpent("a/same", 5)
		l.RaiseSpent("a/changed", 5)
	})
	contents := f.guard.takeBacklog().contents
	changed, lost, stray, removed := link.ID("a/changed"), link.ID("a/lost"), link.ID("a/stray"), link.ID("a/removed")
	other := contents.Item(lost.Key(), ledger.Published).Data

	// A scan may bring an item twice.
	inRedis := newInventory(0)
	for range 2 {
		for key := range contents.Digests(ledger.Published) {
			inRedis.Put(contents.Item(key, ledger.Published))
		}
	}
	for _, item := range []link.Item{
		{Key: changed.Key(), Data: other}, {Key: lost.Key()}, {Key: stray.Key(), Data: other},
		{Key: removed.Key(), Data: other}, {Key: removed.Key()},
		{Key: link.ID("a/same").CounterKey(), Data: "6"}, {Key: changed.CounterKey(), Data: "4"},
	} {
		inRedis.Put(item)
	}
	f.Expect(inRedis.Len()).To(Equal(contents.Len()), "one is lost, and one is a stray")
	f.Expect(inRedis.checkOff(contents)).To(ConsistOf(changed.Key(), lost.Key(), changed.CounterKey()))
	f.Expect(inRedis.Len()).To(Equal(1))
	f.Expect(inRedis.has(stray.Key())).To(BeTrue())
}
