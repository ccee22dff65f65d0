package clicks

import (
	"context"
	"crypto/rand"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/redirector/table"
)

// Spend uses one of a link's MaxClicks, or reports that none is left. It is the one call to Redis that a request can make.
func Spend(redis *store.Store, found *table.Found, platform link.Platform, referer []byte) (admitted bool, err error) {
	click := link.Clicks{Link: found.Holding.Entry.ID(), Count: 1, Day: dayOf(time.Now()), Path: found.Holding.Path(), Platform: platform.String()}
	if site := referringSite(make([]byte, link.MaxHostLength), referer); siteName.Match(site) {
		click.Referrer = string(site)
	}
	return redis.Spend(context.Background(), rand.Text(), found.Route.MaxClicks, found.Spent, click)
}
