package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"shortlink.dev/shortlink/redirector/mirror"
	"shortlink.dev/shortlink/redirector/table"
)

const (
	// After a write, wait restFactor times its duration before the next one, within these bounds. A change then reaches the disk
	// within a minute, and a large table that keeps changing uses only a small share of a core.
	minWriteInterval = 2 * time.Second
	maxWriteInterval = 40 * time.Second
	restFactor       = 50
	// An unchanged table is written again after this many intervals, so that the age recorded in the file stays roughly correct.
	refreshFactor = 10
	// A temporary file of this age was left by a process that was killed.
	leftoverAge = time.Minute
)

var (
	fileWrites = promauto.NewCounter(prometheus.CounterOpts{
		Name: "shortlink_redirector_snapshot_writes_total", Help: "Snapshots that were written to the file.",
	})
	fileFailures = promauto.NewCounter(prometheus.CounterOpts{
		Name: "shortlink_redirector_snapshot_write_failures_total", Help: "Failed attempts to write the snapshot file.",
	})
)

// File is a snapshot on disk. It is a mirror.Source.
type File struct {
	path string
	key  SharedKey
	// saved is the version that this process last wrote.
	saved     mirror.Version
	isFailing bool
}

// NewFile fails if the file could never be written.
func NewFile(path string, key SharedKey) (*File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return nil, err
	}
	return &File{path: path, key: key}, nil
}

// Offers implements mirror.Source.
func (f *File) Offers(context.Context) ([]mirror.Offer, error) {
	version, err := f.version()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	return []mirror.Offer{{Version: version, From: f.path, Load: f.load}}, nil
}

func (f *File) version() (mirror.Version, error) {
	file, err := os.Open(f.path)
	if err != nil {
		return mirror.Version{}, err
	}
	defer func() { _ = file.Close() }()
	version, _, err := f.key.open(file)
	return version, err
}

func (f *File) load(context.Context) (*table.Table, mirror.Version, error) {
	file, err := os.Open(f.path)
	if err != nil {
		return nil, mirror.Version{}, err
	}
	defer func() { _ = file.Close() }()
	return f.key.read(file)
}

// Keep writes the table whenever it has changed, and once more when the context ends.
func (f *File) Keep(ctx context.Context, t TableKeeper) {
	for interval := minWriteInterval; ; {
		select {
		case <-ctx.Done():
			f.saveIfDue(t, 0)
			return
		case <-time.After(interval):
		}
		if started := time.Now(); f.saveIfDue(t, refreshFactor*interval) {
			interval = min(max(restFactor*time.Since(started), minWriteInterval), maxWriteInterval)
		}
	}
}

// saveIfDue writes the table if it has changed, or if it was confirmed more than refresh later than the saved version. It reports
// whether it tried to write.
func (f *File) saveIfDue(t TableKeeper, refresh time.Duration) bool {
	version := t.Version()
	if !t.Ready() || version.Head.Position == f.saved.Head.Position && version.ConfirmedAt.Sub(f.saved.ConfirmedAt) <= refresh {
		return false
	}
	err := f.save(t)
	if err != nil {
		fileFailures.Inc()
	}
	if err != nil && !f.isFailing {
		slog.Error("cannot write the snapshot file", "file", f.path, "error", err)
	}
	f.isFailing = err != nil
	return true
}

// save replaces the file atomically, unless another redirector that shares it has put a newer table there.
func (f *File) save(t TableKeeper) error {
	image, version := t.Capture()
	if present, err := f.version(); err == nil && present.Head.Owner == version.Head.Owner && present.Head.WholeAt().After(version.Head.WholeAt()) {
		f.saved = version
		return nil
	}
	f.removeLeftovers()
	pending, err := renameio.NewPendingFile(f.path, renameio.WithTempDir(filepath.Dir(f.path)), renameio.WithPermissions(0o600))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if err := f.key.write(pending, version, image); err != nil {
		return err
	}
	if err := pending.CloseAtomicallyReplace(); err != nil {
		return err
	}
	f.saved = version
	fileWrites.Inc()
	return nil
}

// removeLeftovers deletes old temporary files, so that a crash loop cannot fill the disk. renameio names them with a dot, the
// file's own name and a number.
func (f *File) removeLeftovers() {
	directory, name := filepath.Split(f.path)
	entries, _ := os.ReadDir(cmp.Or(directory, ".")) // The write that follows reports a bad directory.
	for _, entry := range entries {
		number, isTemporary := strings.CutPrefix(entry.Name(), "."+name)
		if _, err := strconv.ParseUint(number, 10, 64); !isTemporary || err != nil {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > leftoverAge {
			_ = os.Remove(filepath.Join(directory, entry.Name()))
		}
	}
}
