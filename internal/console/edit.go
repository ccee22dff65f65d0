package console

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"time"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/edit"
)

// editPages has the form and the buttons that change or delete a link.
type editPages struct{ *sources }

func (p editPages) routes(rt router) {
	about := rt.subjects.about
	rt.belowLink(http.MethodGet, "/edit", about(p.form))
	rt.belowLink(http.MethodPost, "/edit", preservingInput(about(p.save)))
	rt.belowLink(http.MethodPost, "/edit/check", about(p.check))
	rt.belowLink(http.MethodPost, "/disable", about(p.disable))
	rt.belowLink(http.MethodPost, "/restore", about(p.restore))
	rt.belowLink(http.MethodPost, "/hand-over", about(p.handOver))
	rt.belowLink(http.MethodPost, "/lock", about(p.lock))
	rt.belowLink(http.MethodPost, "/delete", about(p.delete))
}

// auditLog is separate from the program's log, so that --log-level cannot silence it.
var auditLog = slog.New(slog.NewJSONHandler(os.Stderr, nil)).With("logger", "audit")

// editorFor returns a service that writes in the person's name.
func (s *sources) editorFor(r *request) edit.Service {
	person := &edit.Person{Email: r.viewer.Email, Key: s.redis.authorKey(r.Context()), Audit: auditLog}
	return edit.Service{API: s.api.Signed(v1alpha1.ConsoleFieldManager), Person: person}
}

// permit fails unless the user may update or delete a link.
func permit(r *request, verb string, s *subject) error {
	allowed, err := r.viewer.mayDo(r.Context(), verb, s.Link)
	switch {
	case !allowed && err == nil && s.LockedBy() != "":
		return forbidden("This link is locked by " + s.LockedBy() + ". Ask them to unlock it.")
	case !allowed:
		return cmp.Or(err, error(forbidden("Only its owners, and those who may "+verb+" every link in its namespace, can do that to a link.")))
	}
	return nil
}

// permitButton is for a button that updates or deletes a link. Besides checking the user's rights, it fails if the link has changed
// since the page was rendered. A link that is managed from Git passes, because a button then writes nothing.
func permitButton(r *request, verb string, s *subject) error {
	if s.ManagedBy != "" {
		return nil
	}
	if err := permit(r, verb, s); err != nil {
		return err
	}
	if r.PostForm.Get("version") != s.Version() {
		return edit.ErrStale
	}
	return nil
}

// permitEdit is permit for an update. Anyone who can see a link that is managed from Git may draft a change to it, because
// that only shows YAML and writes nothing.
func permitEdit(r *request, s *subject) error {
	if s.ManagedBy != "" {
		return nil
	}
	return permit(r, "update", s)
}

func (p editPages) form(r *request, s *subject) error {
	if err := permitEdit(r, s); err != nil {
		return err
	}
	if !isSeen(r.param("seen")) {
		return r.seeOther(withQuery(s.Page+"/edit", "seen", seenOf(s), "zone", r.param("zone")))
	}
	f := formOf(s.Spec, p.startingZone(r, s.HomeDomain()))
	f.Set("version", s.Version())
	f.Set("seen", r.param("seen"))
	return (&formPage{form: f, Action: s.Page + "/edit", Subject: s, ZoneIsDefault: r.param("zone") == ""}).show(r, http.StatusOK)
}

// draft returns a copy of the link with the fields applied, and records its faults in found.
func (p editPages) draft(r *request, s *subject, fields edit.Fields, found faults) *edit.Draft {
	draft, err := edit.NewDraft(s.Link, fields)
	found.noteRejection(err)
	found.noteProblems(draft.Check(p.preflight(r.Context())))
	if s.Entry != nil {
		checkEntry(s, draft, found)
	}
	return draft
}

const staleForm = "Someone has changed this link since you opened the form, so nothing was saved."

// read returns what an edit form asks for, and notes its faults. It fails only with edit.ErrStale, if the form collides
// with someone else's change.
func (p editPages) read(r *request, page *formPage) (change, error) {
	s := page.Subject
	if s.ManagedBy == "" {
		formPart{name: "disabled"}.copy(page.form, formOf(s.Spec, time.UTC)) // Only a draft for Git has that box.
	}
	switch {
	case !isSeen(page.Get("seen")) && s.ManagedBy == "" && page.Get("version") != s.Version():
		page.Faults.note("", staleForm+" Open the link in a new tab to see how it is now, and make your change there.")
		return change{}, edit.ErrStale
	case isSeen(page.Get("seen")) && page.merge(s, page.Faults):
		page.Faults.note("", staleForm+" The form now has their changes and yours. Check these fields, and save again.")
		return change{}, edit.ErrStale
	}
	asked := page.changes(s.Link, p.domains.hostsOf(s.AskedDomain()), page.Faults)
	draft := p.draft(r, s, asked.Fields, page.Faults)
	asked.moveFaultsToMainBox(page.form, page.Faults)
	asked.examples = draftExamples(draft.Link, p.domains.named(s.AskedDomain()).Host)
	page.warn(p.warnings(r, s, asked.Fields))
	return asked, nil
}

// check validates the form for the script, while the user types.
func (p editPages) check(r *request, s *subject) error {
	if err := permitEdit(r, s); err != nil {
		return err
	}
	page := &formPage{form: form{r.PostForm}, Faults: faults{}, Subject: s}
	asked, err := p.read(r, page)
	if err != nil {
		// The messages about single fields describe the merged form, which the person gets only by saving.
		page.Faults = faults{"": "Someone has changed this link since you opened the form. When you save, you can compare their changes with yours."}
	}
	return page.sendCheck(r, asked)
}

func (p editPages) save(r *request, s *subject) error {
	if err := permitEdit(r, s); err != nil {
		return err
	}
	page := &formPage{Action: s.Page + "/edit", Subject: s}
	page.form, page.Faults = typedForm(r)
	if page.Has("more") {
		return page.show(r, http.StatusOK)
	}
	asked, err := p.read(r, page)
	if err == nil && len(page.Faults) == 0 {
		err = p.apply(r, s, asked, page.Faults, doneSaved)
	}
	switch {
	case errors.Is(err, edit.ErrStale):
		page.Faults.note("", staleForm+" Save again to add your changes to theirs.")
		return page.show(r, http.StatusConflict)
	case err != nil || len(page.Faults) > 0:
		return page.reject(r, err)
	}
	return nil
}

// apply saves a change and redirects to the link's page. For a link that is managed from Git, it shows YAML instead. It sends
// no response if it returns an error or records a fault.
func (p editPages) apply(r *request, s *subject, asked change, found faults, done string) error {
	draft := p.draft(r, s, asked.Fields, found)
	if len(found) > 0 {
		return nil
	}
	if s.ManagedBy != "" {
		return showManifest(r, s, draft, asked.replaced)
	}
	_, err := p.editorFor(r).Update(r.Context(), s.Link, asked.Fields, edit.Guard{Version: s.Version()})
	unserved, isUnserved := errors.AsType[*edit.Error](err)
	switch {
	case isUnserved && unserved.Effect == edit.Saved:
		done = doneUnpublished
	case errors.Is(err, edit.ErrOvertaken):
		done = ""
	case err != nil:
		return err
	}
	if asked.Owner != nil {
		return r.seeOther(withQuery("/", "done", done)) // The person may no longer see the link.
	}
	return r.seeOther(asked.donePage(s.Page, done))
}
