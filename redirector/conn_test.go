package redirector

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/test/rig"
)

const wholeRequest = "GET /aB3 HTTP/1.1\r\nHost: s.example.com\r\n\r\n"

var longTarget = "https://example.org/" + strings.Repeat("x", 16000)

type client struct {
	*testing.T
	net.Conn
	answers *bufio.Reader
}

func connect(t *testing.T) client {
	t.Parallel()
	server := handlerWith(linkItem("a/1", link.Record{Code: "aB3", Route: &link.Route{URL: longTarget}})).newServer()
	socket := rig.Must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { _ = server.Serve(listener{socket}) }()
	conn := rig.Must(net.Dial("tcp", socket.Addr().String()))
	rig.Check(conn.SetDeadline(time.Now().Add(time.Minute)))
	t.Cleanup(func() { _, _ = conn.Close(), socket.Close() })
	return client{T: t, Conn: conn, answers: bufio.NewReader(conn)}
}

func (c client) send(text string) { rig.Must(io.WriteString(c.Conn, text)) }

func (c client) expect(status int, location string) {
	c.Helper()
	answer, err := http.ReadResponse(c.answers, nil)
	rig.Check(err)
	if rig.Check(answer.Body.Close()); answer.StatusCode != status || answer.Header.Get("Location") != location {
		c.Fatalf("the answer is %s, with %d bytes of Location", answer.Status, len(answer.Header.Get("Location")))
	}
}

func TestAStuckFirstRequestTimesOut(t *testing.T) {
	c := connect(t)
	c.send("GET /aB3 HTTP/1.1\r\n")
	c.expect(http.StatusBadRequest, "")
}

func TestALaterRequestThatTricklesTimesOut(t *testing.T) {
	c := connect(t)
	c.send(wholeRequest)
	c.expect(http.StatusFound, longTarget)
	c.send("GET /aB3 HTTP/1.1\r\nX: ")
	go func() {
		for range time.Tick(3 * time.Second) {
			if _, err := io.WriteString(c.Conn, "x"); err != nil {
				return
			}
		}
	}()
	c.expect(http.StatusBadRequest, "")
}

func TestAnIdleConnectionOutlastsTheLimitOnATransfer(t *testing.T) {
	c := connect(t)
	c.send(wholeRequest)
	c.expect(http.StatusFound, longTarget)
	rig.Check(c.SetReadDeadline(time.Now().Add(transferLimit + time.Second)))
	if _, err := c.answers.Peek(1); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("while idle, a read gave %v", err)
	}
	rig.Check(c.SetReadDeadline(time.Now().Add(time.Minute)))
	c.send(wholeRequest)
	c.expect(http.StatusFound, longTarget)
}

func TestAnswersArriveWholeWhenTheyOverflowTheSocket(t *testing.T) {
	c := connect(t)
	const requests = 1000
	c.send(strings.Repeat(wholeRequest, requests))
	rig.Check(c.Conn.(*net.TCPConn).CloseWrite())
	for range requests {
		c.expect(http.StatusFound, longTarget)
	}
	if _, err := c.answers.Peek(1); !errors.Is(err, io.EOF) {
		t.Errorf("after the last answer, a read gave %v", err)
	}
}
