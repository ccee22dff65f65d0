package backup

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"shortlink.dev/shortlink/internal/durable"
)

// writer writes the lines of a file.
type writer struct {
	packer *gzip.Writer
	lines  *json.Encoder
	counts Counts
}

func newWriter(out io.Writer, header Header) (*writer, error) {
	packer := gzip.NewWriter(out)
	w := &writer{packer: packer, lines: json.NewEncoder(packer)}
	w.lines.SetEscapeHTML(false)
	return w, w.lines.Encode(header)
}

func (w *writer) add(k kind, object []byte) error {
	w.counts.add(k)
	return w.lines.Encode(line{Kind: k, Object: object})
}

func (w *writer) finish(state durable.LeaderState) error {
	saved := managerState{Owner: state.Owner, Key: state.Key, Epoch: state.Epoch, Ceilings: state.Ceilings}
	if err := w.lines.Encode(line{Trailer: &trailer{Counts: w.counts, State: saved}}); err != nil {
		return err
	}
	return w.packer.Close()
}

// replaceFile writes a file that only its owner may read. An existing file stays as it is until the new one is complete.
func replaceFile(path string, fill func(io.Writer) error) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file, so a backup cannot replace it", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".shortlink-backup-*") // Its mode is 0600.
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	defer func() { _ = os.Remove(file.Name()) }()
	buffered := bufio.NewWriter(file)
	if err := fill(buffered); err != nil {
		_ = file.Close()
		return err
	}
	if err := cmp.Or(buffered.Flush(), file.Sync(), file.Close()); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return os.Rename(file.Name(), path)
}
