package redirector

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"log/slog"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/resolve"
	"shortlink.dev/shortlink/redirector/clicks"
	"shortlink.dev/shortlink/redirector/table"
)

// repeatChecksPerSecond is far more than real double clicks need. Without a limit, a used-up link would let anyone load Redis.
const repeatChecksPerSecond = 500

// click counts a redirect and returns the answer to send. A link with MaxClicks redirects only if Redis has a click left, or if
// the same form has just spent one.
func (h *handler) click(request *resolve.Request, found *table.Found, redirect resolve.Answer, visit clicks.RequestDetails) resolve.Answer {
	if found.Route.MaxClicks == 0 {
		h.counter.Add(found.Holding, visit)
		return redirect
	}
	if redirect.OnlyIfRepeated && !h.repeatChecks.Allow() {
		return resolve.Ended(request, found.Route)
	}
	id := found.Holding.Entry.ID()
	admitted, isRepeat, err := h.counter.Spend(h.store, clickToken(request.Form.Nonce, id, redirect.Location), found, visit)
	if err != nil {
		redisErrors.Inc()
		slog.Debug("cannot spend a click", "link", id, "error", err)
	}
	switch {
	case admitted:
		redirect.Click = !isRepeat
		return redirect
	case err != nil && !redirect.OnlyIfRepeated:
		return resolve.Answer{Result: resolve.Unavailable}
	default:
		return resolve.Ended(request, found.Route)
	}
}

// clickToken identifies a click in Redis. It includes the link and the destination, so that resubmitting a form can only repeat
// the redirect for which it has already spent a click.
func clickToken(nonce string, id link.ID, location string) string {
	if nonce == "" {
		return rand.Text()
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", nonce, id, location)))
}
