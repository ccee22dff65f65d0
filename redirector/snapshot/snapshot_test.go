package snapshot

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/resolve"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/redirector/mirror"
	"shortlink.dev/shortlink/redirector/table"
	"shortlink.dev/shortlink/test/rig"
)

var key = NewSharedKey(strings.Repeat("k", 32), "shortlink")

// fixedTable has one link, whose target names its revision.
type fixedTable struct {
	*table.Table
	version mirror.Version
}

func tableAt(revision uint64) fixedTable {
	t := table.New(nil)
	domain := link.Domain{BaseURL: "https://s.example.com"}
	record := link.Record{Domain: link.DefaultDomain, Code: "s3cretCode", Route: &link.Route{URL: fmt.Sprint("https://example.org/", revision)}}
	t.Put(link.Item{Key: link.DomainKey(link.DefaultDomain), Data: domain.Encode()})
	t.Put(link.Item{Key: link.NewID("a", "b").Key(), Data: record.Encode()})
	head := store.Head{Position: link.Position{Epoch: 1, Revision: revision}, SealedEpoch: 1, Owner: "owner"}
	return fixedTable{t, mirror.Version{Head: head, ConfirmedAt: time.Unix(1_900_000_000, 0).UTC()}}
}

func (fixedTable) Ready() bool                               { return true }
func (t fixedTable) Version() mirror.Version                 { return t.version }
func (t fixedTable) Capture() (*table.Image, mirror.Version) { return t.Table.Capture(), t.version }

func targetIn(t *table.Table) string {
	return t.Find(resolve.Address{Path: []byte("s3cretCode")}).Location
}

// load returns the target in the one table that a source offers.
func load(g *WithT, source mirror.Source) string {
	offers := rig.Must(source.Offers(context.Background()))
	g.Expect(offers).To(HaveLen(1))
	loaded, version, err := offers[0].Load(context.Background())
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(version).To(Equal(offers[0].Version))
	return targetIn(loaded)
}

func TestRejectsEveryChangedOrMissingByteAndEveryOtherKey(t *testing.T) {
	g := NewWithT(t)
	var written bytes.Buffer
	image, version := tableAt(5).Capture()
	g.Expect(key.write(&written, version, image)).To(Succeed())
	whole := written.Bytes()
	g.Expect(written.String()).NotTo(Or(ContainSubstring("s3cret"), ContainSubstring("example")))
	loaded, read, err := key.read(bytes.NewReader(whole))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(read).To(Equal(version))
	g.Expect(targetIn(loaded)).To(Equal("https://example.org/5"))

	expectRejected := func(k SharedKey, data []byte) {
		loaded, _, err := k.read(bytes.NewReader(data))
		g.Expect(err).To(Or(MatchError(errDamaged), MatchError(errFormat)))
		g.Expect(loaded).To(BeNil())
	}
	for i := range whole {
		changed := slices.Clone(whole)
		changed[i] ^= 1
		expectRejected(key, changed)
		expectRejected(key, whole[:i])
	}
	expectRejected(NewSharedKey(strings.Repeat("x", 32), "shortlink"), whole)
	expectRejected(NewSharedKey(strings.Repeat("k", 32), "another-prefix"), whole)
}

func TestTheFileIsPrivateAndNeverGoesBack(t *testing.T) {
	g, directory := NewWithT(t), t.TempDir()
	path := filepath.Join(directory, "table")
	leftover, other := filepath.Join(directory, ".table123"), filepath.Join(directory, ".table.bak")
	for _, name := range []string{leftover, other} {
		g.Expect(os.WriteFile(name, nil, 0o600)).To(Succeed())
		g.Expect(os.Chtimes(name, time.Time{}, time.Now().Add(-time.Hour))).To(Succeed())
	}
	file := rig.Must(NewFile(path, key))
	g.Expect(file.Offers(t.Context())).To(BeEmpty())

	// A redirector that is told to stop at once still writes its file.
	stopped, stop := context.WithCancel(t.Context())
	stop()
	file.Keep(stopped, tableAt(5))
	g.Expect(load(g, file)).To(Equal("https://example.org/5"))
	g.Expect(rig.Must(os.Stat(path)).Mode().Perm()).To(BeEquivalentTo(0o600))
	g.Expect(filepath.Glob(filepath.Join(directory, "*"))).To(ConsistOf(path, other))

	rig.Must(NewFile(path, key)).Keep(stopped, tableAt(4))
	g.Expect(load(g, file)).To(Equal("https://example.org/5"))
	rig.Must(NewFile(path, key)).Keep(stopped, tableAt(6))
	g.Expect(load(g, file)).To(Equal("https://example.org/6"))

	g.Expect(NewFile(directory, key)).Error().To(MatchError(ContainSubstring("not a regular file")))
	g.Expect(NewFile(filepath.Join(directory, "missing", "table"), key)).Error().To(MatchError(fs.ErrNotExist))
}

// heldTable makes each transfer wait.
type heldTable struct {
	fixedTable
	started, release chan struct{}
}

func (t heldTable) Capture() (*table.Image, mirror.Version) {
	t.started <- struct{}{}
	<-t.release
	return t.fixedTable.Capture()
}

func startPeer(t *testing.T, served TableKeeper) string {
	routes := http.NewServeMux()
	Serve(routes, key, served)
	peer := httptest.NewServer(routes)
	t.Cleanup(peer.Close)
	return peer.Listener.Addr().String()
}

func TestAPeerServesOnlyHoldersOfTheKey(t *testing.T) {
	g, peer := NewWithT(t), startPeer(t, tableAt(5))
	g.Expect(load(g, rig.Must(NewPeers([]string{rig.Loopback(rig.FreePort()), peer}, key)))).To(Equal("https://example.org/5"))
	for _, path := range []string{tablePath, versionPath} {
		g.Expect(rig.Send(peer, rig.Request{Target: path})).To(HaveField("Status", http.StatusUnauthorized))
	}
	offers, err := rig.Must(NewPeers([]string{peer}, NewSharedKey(strings.Repeat("x", 32), "shortlink"))).Offers(t.Context())
	g.Expect(offers).To(BeEmpty())
	g.Expect(err).To(MatchError(ContainSubstring("another --shared-key")))
	g.Expect(NewPeers([]string{"peers.example"}, key)).Error().To(MatchError(ContainSubstring("HOST:PORT")))
}

func TestAPeerSendsOnlyAFewSnapshotsAtOnceAndQueuesTheRest(t *testing.T) {
	const starting = maxTransfers + 3
	g, held := NewWithT(t), heldTable{tableAt(5), make(chan struct{}, starting), make(chan struct{})}
	peers := rig.Must(NewPeers([]string{startPeer(t, held)}, key))
	targets := make(chan string, starting)
	for range starting {
		go func() { targets <- load(g, peers) }()
	}
	g.Eventually(held.started, "30s").Should(HaveLen(maxTransfers))
	g.Consistently(held.started, "200ms").Should(HaveLen(maxTransfers))
	close(held.release)
	for range starting {
		g.Expect(<-targets).To(Equal("https://example.org/5"))
	}
}
