package redirector

import (
	"context"
	"fmt"
	"net/http"

	"shortlink.dev/shortlink/redirector/mirror"
	"shortlink.dev/shortlink/redirector/snapshot"
)

// snapshots saves the redirector's table to a file and shares it with peers. Without a shared key it does nothing.
type snapshots struct {
	// key and file may be nil.
	key     *snapshot.SharedKey
	file    *snapshot.File
	sources []mirror.Source
}

func newSnapshots(options Options, redisPrefix string) (s snapshots, err error) {
	if options.SharedKey == "" {
		return s, nil
	}
	s.key = new(snapshot.NewSharedKey(options.SharedKey, redisPrefix))
	if options.SnapshotFile != "" {
		if s.file, err = snapshot.NewFile(options.SnapshotFile, *s.key); err != nil {
			return s, fmt.Errorf("--snapshot-file: %w", err)
		}
		s.sources = append(s.sources, s.file)
	}
	if len(options.Peers) > 0 {
		peers, err := snapshot.NewPeers(options.Peers, *s.key)
		if err != nil {
			return s, fmt.Errorf("--peers: %w", err)
		}
		s.sources = append(s.sources, peers)
	}
	return s, nil
}

func (s snapshots) serve(admin *http.ServeMux, links *mirror.Mirror) {
	if s.key != nil {
		snapshot.Serve(admin, *s.key, links)
	}
}

// keepFile returns after the last write, once the context has ended.
func (s snapshots) keepFile(ctx context.Context, links *mirror.Mirror) {
	if s.file != nil {
		s.file.Keep(ctx, links)
	}
}
