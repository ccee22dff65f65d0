package manifest

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"runtime"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// streamBacklog is how many documents may wait to be written. A set that waits takes about 2 MiB.
const streamBacklog = 16

// pendingDocument is an object that is waiting to be encoded as YAML. done receives the result of the encoding.
type pendingDocument struct {
	object *unstructured.Unstructured
	text   bytes.Buffer
	done   chan error
}

// WriteStream writes a document for each object, in order. Encoding is a third of the work in a large import, so it
// runs on all cores while the next objects are produced.
func WriteStream(w io.Writer, objects iter.Seq[*unstructured.Unstructured]) error {
	work := make(chan *pendingDocument, streamBacklog)
	defer close(work)
	for range runtime.GOMAXPROCS(0) {
		go func() {
			for document := range work {
				document.done <- WriteYAML(&document.text, document.object)
			}
		}()
	}
	buffered := bufio.NewWriter(w)
	var pending []*pendingDocument
	writeAllBut := func(count int) error {
		for ; len(pending) > count; pending = pending[1:] {
			if err := <-pending[0].done; err != nil {
				return err
			}
			if _, err := pending[0].text.WriteTo(buffered); err != nil {
				return err
			}
		}
		return nil
	}
	for object := range objects {
		document := &pendingDocument{object: object, done: make(chan error, 1)}
		work <- document
		pending = append(pending, document)
		if err := writeAllBut(streamBacklog); err != nil {
			return err
		}
	}
	if err := writeAllBut(0); err != nil {
		return err
	}
	return buffered.Flush()
}
