// Package snapshot saves a redirector's table in a file and serves it to other redirectors, so that they can start while
// Redis is away. A snapshot holds secret codes and password hashes, so it is encrypted and authenticated.
package snapshot

import (
	"bufio"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/minio/sio"

	"shortlink.dev/shortlink/redirector/mirror"
	"shortlink.dev/shortlink/redirector/table"
)

// A snapshot starts with magic and a random salt. The rest is encrypted with a key of its own, in MinIO's DARE format, which
// detects changes and truncation. Inside is an S2 stream with the version, as a line of JSON, and then the table's image.
const (
	magic      = "shortlink snapshot 1\n"
	saltLength = 32
	// maxRest bounds the pause after each block. See restingWriter.
	maxRest = 5 * time.Millisecond
)

var (
	errFormat  = errors.New("it is not a snapshot in this release's format")
	errDamaged = errors.New("it is damaged, or was made with another --shared-key or --redis-prefix")
)

// SharedKey is what the redirectors of one installation share.
type SharedKey struct{ secret, prefix string }

// NewSharedKey takes the values of --shared-key and --redis-prefix.
func NewSharedKey(secret, prefix string) SharedKey { return SharedKey{secret, prefix} }

func (k SharedKey) derive(purpose string, salt []byte) []byte {
	derived, _ := hkdf.Key(sha256.New, []byte(k.secret), salt, magic+purpose+"\n"+k.prefix, 32) // The length is valid.
	return derived
}

func (k SharedKey) cipher(salt []byte) sio.Config {
	return sio.Config{MinVersion: sio.Version20, Key: k.derive("content", salt)}
}

// TableKeeper has the table of which snapshots are taken.
type TableKeeper interface {
	Ready() bool
	Version() mirror.Version
	Capture() (*table.Image, mirror.Version)
}

// write writes a snapshot or, if the image is nil, only its version.
func (k SharedKey) write(w io.Writer, version mirror.Version, image *table.Image) error {
	salt := make([]byte, saltLength)
	_, _ = rand.Read(salt) // It never fails.
	if _, err := w.Write(append([]byte(magic), salt...)); err != nil {
		return err
	}
	// Wrapping w hides its Close method, which sio would otherwise call.
	encrypted, err := sio.EncryptWriter(struct{ io.Writer }{w}, k.cipher(salt))
	if err != nil {
		return err
	}
	compressed := s2.NewWriter(encrypted, s2.WriterConcurrency(1), s2.WriterBlockSize(blockSize))
	// The version gets its own block, so that it can be read without decompressing any of the table.
	if err := errors.Join(json.NewEncoder(compressed).Encode(version), compressed.Flush()); err != nil {
		return err
	}
	if image != nil {
		if err := image.Encode(&restingWriter{Writer: compressed, since: time.Now()}); err != nil {
			return err
		}
	}
	if err := compressed.Close(); err != nil {
		return err
	}
	return encrypted.Close()
}

const blockSize = 256 << 10

// restingWriter pauses after each block for as long as the block took, up to maxRest. On a single core, that leaves time for
// requests.
type restingWriter struct {
	io.Writer
	since time.Time
}

func (w *restingWriter) Write(block []byte) (int, error) {
	n, err := w.Writer.Write(block)
	time.Sleep(min(time.Since(w.since), maxRest))
	w.since = time.Now()
	return n, err
}

// open reads a snapshot's version, and returns a reader for its image.
func (k SharedKey) open(r io.Reader) (version mirror.Version, image *bufio.Reader, err error) {
	start := make([]byte, len(magic)+saltLength)
	if _, err := io.ReadFull(r, start); err != nil {
		return version, nil, explain(err)
	}
	if string(start[:len(magic)]) != magic {
		return version, nil, errFormat
	}
	decrypted, err := sio.DecryptReader(r, k.cipher(start[len(magic):]))
	if err != nil {
		return version, nil, err
	}
	image = bufio.NewReader(s2.NewReader(decrypted, s2.ReaderMaxBlockSize(blockSize)))
	line, err := image.ReadBytes('\n')
	if err != nil {
		return version, nil, explain(err)
	}
	return version, image, json.Unmarshal(line, &version)
}

// read returns a snapshot's table only if all of it is intact.
func (k SharedKey) read(r io.Reader) (*table.Table, mirror.Version, error) {
	version, image, err := k.open(r)
	if err != nil {
		return nil, version, err
	}
	loaded, err := table.ReadImage(image)
	if err != nil {
		return nil, version, explain(err)
	}
	if _, err := image.ReadByte(); !errors.Is(err, io.EOF) {
		return nil, version, errDamaged
	}
	return loaded, version, nil
}

// explain turns errors about a snapshot's content into errDamaged. It returns file and network errors unchanged.
func explain(err error) error {
	if errors.As(err, new(sio.Error)) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, s2.ErrCorrupt) {
		return errDamaged
	}
	return err
}
