package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"shortlink.dev/shortlink/test/rig"
)

const heldConnections = 10_000

// benchConnections serves wrk beside connections of which half are idle after a request, and half stuck in their first.
func benchConnections(r *rig.Rig) {
	t := newTable(r, 100_000)
	redirector := startRedirector(r, t.redis)
	load := newWorkload(r, "spread", t.codes)
	const lasting = 5 * time.Second // Within the time that a slow request is given.
	var alone, crowded, p99 series
	for range *rounds {
		alone.add(load.run(redirector.Addr, lasting).rate)
		var held []net.Conn
		for i := range heldConnections {
			conn := rig.Must(net.Dial("tcp", redirector.Addr))
			held = append(held, conn)
			rig.Must(fmt.Fprintf(conn, "HEAD /%s HTTP/1.1\r\nHost: %s\r\n", t.codes[i], host))
			if i < heldConnections/2 {
				rig.Must(io.WriteString(conn, "\r\n"))
				rig.Must(conn.Read(make([]byte, 1024)))
			}
		}
		result := load.run(redirector.Addr, lasting)
		crowded.add(result.rate)
		p99.add(milliseconds(result.p99))
		for _, conn := range []net.Conn{held[0], held[heldConnections/2]} {
			rig.Check(conn.SetReadDeadline(time.Now().Add(10 * time.Millisecond)))
			if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
				panic(fmt.Sprint("a connection was not held: ", err))
			}
		}
		for _, conn := range held {
			rig.Check(conn.Close())
		}
		t.verify(redirector.Addr)
	}
	compare("beside 10,000 connections: answers a second", crowded, "without", alone)
	show("beside 10,000 connections: p99, ms", p99)
	show("with them and 100,000 links: peak memory, MiB", series{peakMiB(redirector.Process)})
}
