package mirror

import (
	"cmp"
	"context"
	"time"

	"shortlink.dev/shortlink/internal/program"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/redirector/table"
)

// Source is somewhere that whole tables come from: Redis, other redirectors or a file.
type Source interface {
	// Offers returns the tables that the source has now, without reading them. It may return some along with an error.
	Offers(ctx context.Context) ([]Offer, error)
}

// Offer is a table that can be loaded.
type Offer struct {
	Version
	// From names the source in logs.
	From string
	// Load returns the complete table, or an error. The table may be a later version than was offered.
	Load func(ctx context.Context) (*table.Table, Version, error)
}

// Version identifies the state of a table.
type Version struct {
	// Head is the head that Redis had at the table's position. Its Size is not kept up to date.
	Head store.Head
	// ConfirmedAt is when the table was last known to equal Redis.
	ConfirmedAt time.Time
	// Release is the version of the program that read the table from Redis. That program dropped any fields it did not know, which
	// another release may need.
	Release string
}

// Compare orders versions from the oldest to the newest.
func (v Version) Compare(other Version) int {
	own, others := v.Head.WholeAt(), other.Head.WholeAt()
	return cmp.Or(cmp.Compare(own.Epoch, others.Epoch), cmp.Compare(own.Revision, others.Revision), v.ConfirmedAt.Compare(other.ConfirmedAt))
}

// redisSource offers the table in Redis.
type redisSource struct {
	store *store.Store
	pacer *pacer
	// previous is the table in use, or nil. The new one shares its unchanged entries.
	previous *table.Table
}

// Offers implements Source. An earlier seal is enough for an offer: the manager may have died in the middle of a repair.
func (s redisSource) Offers(ctx context.Context) ([]Offer, error) {
	head, err := s.store.Head(ctx)
	if err != nil || head.SealedEpoch == 0 {
		return nil, err
	}
	return []Offer{s.offerAt(head)}, nil
}

func (s redisSource) offerAt(start store.Head) Offer {
	versionAt := func(head store.Head) Version {
		return Version{Head: head, ConfirmedAt: time.Now(), Release: program.Version()}
	}
	return Offer{Version: versionAt(start), From: "Redis", Load: func(ctx context.Context) (*table.Table, Version, error) {
		loaded := table.New(s.previous)
		paced := &pacedLoad{Table: loaded, pacer: s.pacer, expected: start.Size, leastPercent: loadingGCPercent}
		if s.previous != nil {
			paced.leastPercent = servingGCPercent
		}
		head, err := s.store.Load(ctx, start, paced)
		if err != nil {
			return nil, Version{}, err
		}
		loaded.Detach()
		if loaded.Len() < head.Size {
			loaded.Damaged = true
			if s.previous != nil {
				// Links are missing from Redis, and the table in use still has them.
				s.previous.Damaged = true
				return nil, Version{}, store.ErrInterrupted
			}
		}
		return loaded, versionAt(head), nil
	}}
}
