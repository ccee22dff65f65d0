package redirector

import (
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"shortlink.dev/shortlink/internal/link"
)

// spend gives a redirect only if Redis has a click left for its link. It is the one call to Redis that a request can make.
func (h *handler) spend(r *request, d door, redirect answer, referer []byte) answer {
	route := d.entry.route()
	click := link.Clicks{Link: d.entry.id(), Count: 1, Day: dayOf(time.Now()), Path: d.path(), Platform: redirect.platform.String()}
	if site := referringSite(make([]byte, maxHost), referer); siteName.Match(site) {
		click.Referrer = string(site)
	}
	admitted, err := h.mirror.store.Spend(context.Background(), rand.Text(), route, click)
	switch {
	case err != nil:
		redisErrors.Inc()
		slog.Debug("cannot spend a click", "link", click.Link, "error", err)
		return answer{result: unavailable}
	case !admitted:
		return ended(r, route)
	}
	return redirect
}
