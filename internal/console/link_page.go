package console

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"shortlink.dev/shortlink/internal/console/catalog"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/qr"
	"shortlink.dev/shortlink/internal/stats"
)

type linkPage struct {
	*subject
	// Done is what the last form has done, or empty.
	Done     string
	Standing standing
	// Address is empty if there is none to copy.
	Address, Target, Owner string
	// OtherPaths lead to the same.
	OtherPaths []string
	// Changes is true if the person may change the link here, or get the YAML for a change.
	Changes, Deletes bool
	IsEntry          bool
	Traffic          *trafficView
	Trace            *trace
}

func (v *visit) linkPage(s *subject) (err error) {
	page := &linkPage{
		subject:  s,
		Done:     doneWords[v.param("done")],
		Standing: standingOf(s),
		Target:   linkclient.TargetOf(s.ShortLink),
		Owner:    ownerOf(s.ShortLink),
		Changes:  true,
		IsEntry:  s.entry != nil,
		Traffic:  v.linkTraffic(s),
		Trace:    v.trace(s),
	}
	if s.hasAddress() {
		page.Address = s.Status.ShortURL
		page.OtherPaths = slices.DeleteFunc(slices.Clone(s.Status.Paths), func(held string) bool { return held == catalog.PathOf(page.Address) })
	}
	if s.ManagedBy == "" {
		if page.Changes, err = v.mayDo("update", s.ShortLink); err != nil {
			return err
		}
		if page.Deletes, err = v.mayDo("delete", s.ShortLink); err != nil {
			return err
		}
	}
	return show(v, http.StatusOK, "link", s.Title(), page)
}

func (v *visit) linkTraffic(s *subject) *trafficView {
	tally := &stats.Tally{}
	answered := v.redis.tallies(v.r.Context(), []link.ID{s.id}, func(_ int, saved *stats.Tally) { tally = saved })
	tally.CatchUp(s.Status.CountedClicks(), &s.Status.Traffic)
	view := newTrafficView(tally, v.period(), s.Page, "")
	view.Total += s.Spec.PriorClicks
	view.Prior = s.Spec.PriorClicks
	view.RedisAway = !answered
	return view
}

func (v *visit) linkCSV(s *subject) error { return v.sendTraffic(s.Name, v.linkTraffic(s)) }

func (v *visit) qrCode(s *subject) error {
	if !s.hasAddress() {
		return errNoPage
	}
	code, err := qr.New(s.Status.ShortURL)
	if err != nil {
		return err
	}
	draw, contentType := code.SVG, "image/svg+xml"
	if strings.HasSuffix(v.r.URL.Path, ".png") {
		draw, contentType = code.PNG, "image/png"
	}
	picture, err := draw()
	if err != nil {
		return err
	}
	return v.download(s.Name+path.Ext(v.r.URL.Path), contentType, picture)
}
