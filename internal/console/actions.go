package console

import (
	"errors"
	"slices"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/edit"
)

// act makes the change that one button asks for.
func (p editPages) act(r *request, s *subject, done string, read func() (edit.Fields, error)) error {
	if err := permitButton(r, "update", s); err != nil {
		return err
	}
	fields, err := read()
	if err != nil {
		return err
	}
	found := faults{}
	if err := p.apply(r, s, change{Fields: fields}, found, done); err != nil && !found.noteRejection(err) {
		return err
	}
	return found.asFailure()
}

func (p editPages) disable(r *request, s *subject) error {
	disabled, done := r.param("disabled") == "true", doneTurnedOn
	if disabled {
		done = doneTurnedOff
	}
	return p.act(r, s, done, func() (edit.Fields, error) { return edit.Fields{Disabled: &disabled}, nil })
}

func (p editPages) restore(r *request, s *subject) error {
	return p.act(r, s, doneSaved, func() (edit.Fields, error) {
		former := r.PostForm.Get("url")
		if !slices.ContainsFunc(s.Status.History, func(t v1alpha1.HistoryEntry) bool { return t.URL == former }) {
			return edit.Fields{}, edit.ErrStale
		}
		return edit.Fields{URL: new(v1alpha1.URL(former))}, nil
	})
}

func (p editPages) delete(r *request, s *subject) error {
	if s.ManagedBy != "" {
		return forbidden("This link is managed by " + s.ManagedBy + ". Remove it there.")
	}
	if err := permitButton(r, "delete", s); err != nil {
		return err
	}
	done, err := p.remove(r, s)
	if err != nil {
		return err
	}
	return r.seeOther(withQuery("/", "done", done))
}

// remove deletes a link. It returns the key in doneMessages of a message that says whether the link has stopped redirecting.
func (p editPages) remove(r *request, s *subject) (done string, err error) {
	err = p.editorFor(r).Delete(r.Context(), s.Link, edit.Guard{Version: s.Version()})
	unserved, isUnserved := errors.AsType[*edit.Error](err)
	switch found := (faults{}); {
	case isUnserved && unserved.Effect == edit.Deleted, errors.Is(err, edit.ErrUnconfirmed):
		return doneDeletedUnserved, nil
	case err != nil && found.noteRejection(err):
		return "", found.asFailure()
	}
	return doneDeleted, err
}
