package main

import (
	"flag"
	"os"

	"github.com/valyala/fasthttp"

	"shortlink.dev/shortlink/test/rig"
)

var floorAddr = flag.String("serve-floor", "", "only serve the floor at this address")

// serveFloor is the least that a fasthttp server can do: one fixed redirect, with no lookup, count or time limit.
func serveFloor() {
	target := targetOf(0)
	rig.Check(fasthttp.ListenAndServe(*floorAddr, func(ctx *fasthttp.RequestCtx) {
		ctx.SetStatusCode(fasthttp.StatusFound)
		ctx.Response.Header.Set(fasthttp.HeaderLocation, target)
	}))
}

func startFloor(r *rig.Rig, t *table) server {
	addr := rig.Loopback(rig.FreePort())
	return startServer(r, addr, &table{redis: t.redis, codes: t.codes[:1]}, rig.Must(os.Executable()), "-serve-floor", addr)
}
