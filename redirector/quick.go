package redirector

import (
	"bufio"
	"bytes"

	"github.com/valyala/fasthttp"
)

// maxQuickBytes bounds the answers that one connection gets in one turn, and that wait for it to read them.
const maxQuickBytes = 64 << 10

// quickLane answers the requests that need no waiting. It has the memory for one event loop.
type quickLane struct {
	handler *handler
	ctx     fasthttp.RequestCtx
	uri     fasthttp.URI
	arrived bytes.Reader
	reader  *bufio.Reader
	answers bytes.Buffer
	writer  *bufio.Writer
}

func newQuickLane(h *handler) *quickLane {
	q := &quickLane{handler: h}
	q.reader = bufio.NewReaderSize(&q.arrived, maxHeaderBytes)
	q.writer = bufio.NewWriter(&q.answers)
	return q
}

// turn is what has come of some bytes from a visitor. It is valid until the lane is reset.
type turn struct {
	answers []byte
	// rest starts with the first request that was not answered.
	rest []byte
	// last is true if the connection ends after the answers.
	last bool
}

func (q *quickLane) reset() { q.answers.Reset() }

// answer takes up to maxHeaderBytes, from the start of a request.
func (q *quickLane) answer(arrived []byte) turn {
	t := turn{rest: arrived}
	start := q.answers.Len()
	q.arrived.Reset(arrived)
	q.reader.Reset(&q.arrived)
	for len(t.rest) > 0 && q.answers.Len()-start < maxQuickBytes && !hasTooManyHeaders(t.rest) && q.answerNext() {
		t.rest = arrived[len(arrived)-q.reader.Buffered():]
		t.last = q.ctx.Response.ConnectionClose()
		if t.last {
			t.rest = nil
		}
	}
	t.answers = q.answers.Bytes()[start:]
	return t
}

// answerNext has no effect unless it answers. Whatever is wrong with a request is left for fasthttp's server to say.
func (q *quickLane) answerNext() bool {
	request, response := &q.ctx.Request.Header, &q.ctx.Response
	if request.Read(q.reader) != nil || !isSimple(request) || q.uri.Parse(request.Host(), request.RequestURI()) != nil {
		return false
	}
	response.Reset()
	if !q.handler.answer(&q.ctx, &q.uri, false) {
		return false
	}
	if request.ConnectionClose() {
		response.SetConnectionClose()
	}
	response.SkipBody = request.IsHead()
	response.Header.SetNoDefaultContentType(true)
	_ = response.Write(q.writer) // A buffer takes every write.
	_ = q.writer.Flush()
	return true
}

// noLength is fasthttp's Content-Length for a request that has neither that nor chunks.
const noLength = -2

func isSimple(request *fasthttp.RequestHeader) bool {
	hasBody := request.ContentLength() != 0 && request.ContentLength() != noLength
	return (request.IsGet() || request.IsHead()) && !hasBody && (request.IsHTTP11() || request.ConnectionClose())
}
