package mirror

import (
	"context"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/resolve"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/test/rig"
)

const tableKey = "{test}:table"

// fixture is a real Redis and a mirror that moves only when it is told to.
type fixture struct {
	*WithT
	*Mirror
	ctx    context.Context
	redis  *rig.Redis
	writer *store.Writer
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	parts := rig.New("")
	t.Cleanup(parts.Close)
	f := &fixture{WithT: NewWithT(t), ctx: t.Context(), redis: parts.StartRedis()}
	f.Mirror = New(rig.Must(store.Open(f.redis.URL(), "test")), prometheus.NewCounter(prometheus.CounterOpts{Name: "errors"}))
	t.Cleanup(func() { _ = f.store.Close() })
	return f
}

func record(name, target string, needs ...link.Feature) link.Item {
	r := link.Record{Domain: link.DefaultDomain, Code: name, Route: &link.Route{URL: "https://example.org/" + target, Needs: needs}}
	return link.Item{Key: link.NewID("a", name).Key(), Data: r.Encode()}
}

// begin starts an epoch with the default domain and some items.
func (f *fixture) begin(epoch uint64, items ...link.Item) {
	f.writer = rig.Must(f.store.Begin(f.ctx, epoch, "owner"))
	domain := link.Domain{BaseURL: "https://s.example.com"}
	f.write(append(items, link.Item{Key: link.DomainKey(link.DefaultDomain), Data: domain.Encode()})...)
}

func (f *fixture) publish(epoch uint64, items ...link.Item) {
	f.begin(epoch, items...)
	rig.Check(f.writer.Seal(f.ctx, len(items)+1))
}

func (f *fixture) write(items ...link.Item) { rig.Check(f.writer.Write(f.ctx, items)) }

// answerAfterStep returns where a path leads after the mirror's next step, or else the kind of the answer.
func (f *fixture) answerAfterStep(path string) string {
	_ = f.step(f.ctx) // A step that fails must leave the table as it was.
	if !f.Ready() {
		return "not ready"
	}
	found := f.table.Load().Find(resolve.Address{Path: []byte(path)})
	answer := resolve.Decide(resolve.Plain(path, ""), &found.Selection, time.Now)
	if answer.Location == "" {
		return answer.Result.String()
	}
	return answer.Location[len("https://example.org/"):]
}

func TestItStartsOnlyFromASealedTableOfItsFormat(t *testing.T) {
	f := newFixture(t)
	f.redis.Do("HSET", tableKey, "format", "1", "epoch", "1", "revision", "2", "sealed", "1")
	f.Expect(f.answerAfterStep("x")).To(Equal("not ready"))
	f.begin(2, record("x", "1"))
	f.Expect(f.answerAfterStep("x")).To(Equal("not ready"))
	rig.Check(f.writer.Seal(f.ctx, 2))
	f.Expect(f.answerAfterStep("x")).To(Equal("1"))
}

func TestItFollowsAcknowledgesAndLoadsAgainAfterAGap(t *testing.T) {
	f := newFixture(t)
	f.publish(1, record("x", "1"))
	f.Expect(f.answerAfterStep("x")).To(Equal("1"))
	f.write(record("x", "2"))
	f.Expect(f.answerAfterStep("x")).To(Equal("2"))
	f.Expect(f.redis.Do("HGET", "{test}:followers", f.name)).To(Equal(f.writer.Position().String()))

	f.write(record("missed", "3"))
	f.write(record("x", "4"))
	f.redis.Do("XTRIM", "{test}:changes", "MAXLEN", "1")
	f.Expect(f.answerAfterStep("missed")).To(Equal("3"))
}

func TestItEntersANewEpochWithoutALoadIfLittleHasChanged(t *testing.T) {
	f := newFixture(t)
	f.publish(1, record("x", "1"), record("gone", "1"))
	f.Expect(f.answerAfterStep("x")).To(Equal("1"))
	loaded := f.table.Load()

	f.begin(2, record("x", "2"))
	f.write(link.Item{Key: record("gone", "").Key}, record("x", "3"))
	f.Expect(f.answerAfterStep("x")).To(Equal("1"), "the epoch is not sealed yet")
	rig.Check(f.writer.Seal(f.ctx, 2))
	f.write(record("later", "4"))
	f.Expect(f.answerAfterStep("x")).To(Equal("3"))
	f.Expect(f.answerAfterStep("later")).To(Equal("4"))
	f.Expect(f.answerAfterStep("gone")).To(Equal("not_found"))
	f.Expect(f.table.Load()).To(BeIdenticalTo(loaded))
	f.Expect(f.Version().Head.WholeAt()).To(Equal(f.writer.Position()))
}

func TestItLoadsANewEpochUnlessTheSealHasEveryChange(t *testing.T) {
	for name, publishX := range map[string]func(f *fixture){
		"it missed the last write": func(f *fixture) {
			f.write(record("x", "new"))
			f.begin(2)
		},
		"an earlier repair was interrupted": func(f *fixture) {
			f.begin(2, record("x", "new"))
			f.begin(3)
		},
		"the repair wrote too much": func(f *fixture) {
			f.begin(2, record("x", "new"))
			f.write(slices.Repeat([]link.Item{record("y", "1")}, 500)...)
		},
		"Redis was emptied": func(f *fixture) {
			f.redis.Do("FLUSHALL")
			f.begin(2, record("x", "new"), record("y", "1"))
		},
		"its table lacks an item": func(f *fixture) {
			f.redis.Do("HSET", tableKey, "l:a/x", record("x", "new").Data)
			f.table.Load().Put(link.Item{Key: record("x", "").Key})
			f.begin(2)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.publish(1, record("x", "old"), record("y", "1"))
			f.Expect(f.answerAfterStep("x")).To(Equal("old"))
			loaded := f.table.Load()
			publishX(f)
			rig.Check(f.writer.Seal(f.ctx, 3))
			f.Expect(f.answerAfterStep("x")).To(Equal("new"))
			f.Expect(f.table.Load()).NotTo(BeIdenticalTo(loaded))
		})
	}
}

func TestItNeverGoesBack(t *testing.T) {
	f := newFixture(t)
	f.publish(5, record("x", "new"))
	f.Expect(f.answerAfterStep("x")).To(Equal("new"))
	f.redis.Do("FLUSHALL")
	f.Expect(f.answerAfterStep("x")).To(Equal("new"))
	f.publish(4, record("x", "old"))
	f.Expect(f.answerAfterStep("x")).To(Equal("new"))
	f.begin(6, record("x", "unsealed"))
	f.Expect(f.answerAfterStep("x")).To(Equal("new"))
}

func TestADamagedOrMissingItemKeepsItsLastValueAndIsReported(t *testing.T) {
	for _, damage := range [][]string{{"HSET", tableKey, "l:a/x", "{"}, {"HDEL", tableKey, "l:a/x"}} {
		t.Run(damage[0], func(t *testing.T) {
			f := newFixture(t)
			f.publish(1, record("x", "1"))
			f.Expect(f.answerAfterStep("x")).To(Equal("1"))
			f.write(record("x", "missed")) // The mirror has to load the next epoch.
			f.publish(2, record("x", "2"))
			f.redis.Do(damage...)
			f.Expect(f.answerAfterStep("x")).To(Equal("1"))
			f.Expect(f.store.DamageReported(f.ctx)).To(BeTrue())
		})
	}
}

func TestWhatALaterReleaseAddsIsNeitherServedNorTakenForDamage(t *testing.T) {
	f := newFixture(t)
	f.publish(1, record("x", "1", "a later feature"), link.Item{Key: link.Key{Kind: "z:", Name: "later"}, Data: "{}"})
	f.Expect(f.answerAfterStep("x")).To(Equal("unavailable"))
	f.Expect(f.store.DamageReported(f.ctx)).To(BeFalse())
}

func TestAMissWaitsWhileTheTableIsBehind(t *testing.T) {
	f := newFixture(t)
	f.publish(1)
	rig.Check(f.step(f.ctx)) // A table that is just loaded is not trusted until the next look at Redis.
	f.write(record("late", "1"))
	held := make(chan bool)
	go func() {
		found, _ := f.Find(resolve.Address{Path: []byte("late")})
		held <- found.Held
	}()
	f.Consistently(held).ShouldNot(Receive())
	rig.Check(f.step(f.ctx))
	f.Expect(<-held).To(BeTrue())
}
