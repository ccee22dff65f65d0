package backup

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"shortlink.dev/shortlink/internal/durable"
)

var errNotABackup = errors.New("it is not a file that kubectl shortlink backup wrote, or it was unpacked or converted since")

// File is a backup that has been read to its end and found whole.
type File struct {
	Header
	Counts Counts

	state  durable.LeaderState
	source io.ReadSeeker
}

// Open checks all of a backup. The source is read again by a restore, so that it never has to fit in memory.
func Open(source io.ReadSeeker) (*File, error) {
	f := &File{source: source}
	var last *trailer
	err := f.scan(func(l line) error {
		switch {
		case last != nil:
			return damaged(errors.New("it goes on after its last line"))
		case l.Trailer != nil:
			last = l.Trailer
		case !f.Counts.add(l.Kind) || len(l.Object) == 0:
			return damaged(errors.New("a line has no object of a known kind"))
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case last == nil:
		return nil, damaged(errors.New("its last line is missing"))
	case last.Counts != f.Counts:
		return nil, damaged(fmt.Errorf("it has %d objects, but was written with %d", f.Counts.Total(), last.Counts.Total()))
	}
	f.state = durable.LeaderState{Owner: last.State.Owner, Key: last.State.Key, Epoch: last.State.Epoch, Ceilings: last.State.Ceilings}
	return f, nil
}

// each visits the objects of some kinds, in the order of the file.
func (f *File) each(visit func(kind, []byte) error, kinds ...kind) error {
	return f.scan(func(l line) error {
		if !slices.Contains(kinds, l.Kind) {
			return nil
		}
		return visit(l.Kind, l.Object)
	})
}

// scan reads the header, and visits each further line. It relies on gzip's checksum and length to find damage.
func (f *File) scan(visit func(line) error) error {
	if _, err := f.source.Seek(0, io.SeekStart); err != nil {
		return fmt.Errorf("it must be a regular file, since it is read more than once: %w", err)
	}
	unpacker, err := gzip.NewReader(f.source)
	if errors.As(err, new(*fs.PathError)) {
		return err
	} else if err != nil {
		return errNotABackup
	}
	lines := bufio.NewScanner(unpacker)
	lines.Buffer(nil, maxLineBytes)
	if lines.Scan(); lines.Err() != nil {
		return damaged(lines.Err())
	}
	if err := f.readHeader(lines.Bytes()); err != nil {
		return err
	}
	for number := 2; lines.Scan(); number++ {
		var l line
		if json.Unmarshal(lines.Bytes(), &l) != nil { // Its error may quote the line, which may hold the key.
			return damaged(cmp.Or(lines.Err(), fmt.Errorf("line %d cannot be decoded", number)))
		}
		if err := visit(l); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return damaged(err)
	}
	return nil
}

func (f *File) readHeader(text []byte) error {
	err := json.Unmarshal(text, &f.Header)
	switch {
	case f.Format == formatName && f.Version > formatVersion:
		return fmt.Errorf("it has format version %d, and this plugin reads version %d: upgrade the plugin", f.Version, formatVersion)
	case err != nil || f.Format != formatName || f.ID == "":
		return errNotABackup
	}
	return nil
}

func damaged(cause error) error { return fmt.Errorf("it is damaged or incomplete: %w", cause) }
