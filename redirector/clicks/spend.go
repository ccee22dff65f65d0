package clicks

import (
	"context"
	"errors"

	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/redirector/table"
)

// Spend uses one of a link's MaxClicks and counts the click, or reports that none is left. It is the only call to Redis that a
// request can make. A token that has just spent a click is admitted again, without spending or counting another.
func (c *Counter) Spend(redis *store.Store, token string, found *table.Found, visit RequestDetails) (admitted, isRepeat bool, err error) {
	spent, err := redis.Spend(context.Background(), token, found.Holding.Entry.ID(), found.Route.MaxClicks, found.Spent)
	if errors.Is(err, store.ErrAlreadySpent) {
		return true, true, nil
	}
	if err != nil {
		return false, false, err
	}
	if spent == 0 || spent >= found.Route.MaxClicks {
		found.MarkUsedUp()
	}
	if spent == 0 {
		return false, false, nil
	}
	c.add(found.Holding, visit, spent)
	return true, false, nil
}
