package console

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/internal/console/catalog"
	"shortlink.dev/shortlink/internal/edit"
)

// bulkPages changes many links at once. The first page shows which links an action will touch, and the second does it.
type bulkPages struct{ *sources }

func (p bulkPages) routes(rt router) {
	rt.signedIn("GET /bulk", p.confirm)
	rt.allowing(selectionForm).signedIn("POST /bulk", p.run)
}

// selectionForm holds a whole batch of links with the longest names.
var selectionForm = formLimit{maxBatch * 400, badInput("Too many links are selected. Go back, and narrow the list with a filter.")}

// selected is one link in the form of a bulk action.
type selected struct {
	key client.ObjectKey
	// created distinguishes the link from a later link with the same name. It is in Unix seconds.
	created int64
}

func selectedOf(hit catalog.Hit) selected {
	return selected{client.ObjectKey{Namespace: hit.Home().Namespace, Name: hit.Name}, hit.Created}
}

// String returns the value for a form.
func (s selected) String() string { return fmt.Sprint(s.key, "/", s.created) }

var errBadSelection = badInput("The selection cannot be read. Go back to the list, reload it, and select the links again.")

func parseSelection(values []string) ([]selected, error) {
	var selection []selected
	for _, value := range distinct[string](values) {
		namespace, rest, _ := strings.Cut(value, "/")
		name, seconds, _ := strings.Cut(rest, "/")
		created, err := strconv.ParseInt(seconds, 10, 64)
		key := client.ObjectKey{Namespace: namespace, Name: name}
		if err != nil || !isValidKey(key) {
			return nil, errBadSelection
		}
		selection = append(selection, selected{key, created})
	}
	return selection, nil
}

var errNoSelection = badInput("No link is selected. Go back, and tick the links that you want to change.")

func checkSelectionSize(links int) error {
	switch {
	case links == 0:
		return errNoSelection
	case links > maxBatch:
		return badInput(english.Sprintf("That is %d links, and one action can change at most %d. Go back, and narrow the list with a filter.", links, maxBatch))
	}
	return nil
}

// namesShown is how many of the selected links the first page names.
const namesShown = 200

// bulkPage asks for what an action needs, and for a confirmation.
type bulkPage struct {
	Action *bulkAction
	// Selection is fixed on this page, so that the action does not touch links that start to match the filter later.
	Selection []selected
	Rows      []row
	// Entries and Listed count what the filter also finds: entries of sets, and other teams' links in the directory.
	Entries, Listed int64
	// List is the address of the list from which the links were selected.
	List string
	// Typed has the action's own fields.
	Typed url.Values
	Fault string
}

func (*bulkPage) template() string { return "bulk.html" }

// Title returns the action with the number of its links.
func (p *bulkPage) Title() string { return p.Action.Title(len(p.Selection)) }

// More counts the links that are selected and not named.
func (p *bulkPage) More() int64 { return int64(len(p.Selection) - len(p.Rows)) }

// chosen returns the links that were ticked, or else all that the list's filters find.
func (p bulkPages) chosen(r *request, page *bulkPage) ([]catalog.Hit, error) {
	visibility, err := r.viewer.visibility(r.Context(), r.now)
	if err = cmp.Or(err, checkListParameters(r)); err != nil {
		return nil, err
	}
	if r.param("all") == "" {
		ticked, err := parseSelection(r.Form["link"])
		if err = cmp.Or(err, checkSelectionSize(len(ticked))); err != nil {
			return nil, err
		}
		return p.stillThere(visibility, ticked), nil
	}
	found := p.catalog.Select(visibility, listPages(p).query(r), maxBatch)
	page.Entries, page.Listed = int64(found.Entries), int64(found.Listed)
	if found.Total == 0 && found.Entries+found.Listed > 0 {
		return nil, badInput("The list has only entries of sets and other teams' links, and those cannot be changed here.")
	}
	return found.Links, checkSelectionSize(found.Total)
}

func (p bulkPages) stillThere(visibility catalog.Visibility, selection []selected) (hits []catalog.Hit) {
	for _, each := range selection {
		if hit, found := p.catalog.Link(visibility, each.key); found && hit.Created == each.created {
			hits = append(hits, hit)
		}
	}
	return hits
}

func (p bulkPages) confirm(r *request) (err error) {
	page := &bulkPage{List: listAddress(r), Typed: url.Values{}}
	if page.Action, err = bulkActionNamed(r.param("action")); err != nil {
		return err
	}
	hits, err := p.chosen(r, page)
	if err != nil {
		return err
	}
	if len(hits) == 0 {
		return errNoLink
	}
	for _, hit := range hits {
		page.Selection = append(page.Selection, selectedOf(hit))
	}
	page.Rows = rowsOf(hits[:min(len(hits), namesShown)], r.now)
	page.Typed.Set("from", r.param("owner"))
	if r.param("owner") == "" && r.param("mine") != "" {
		page.Typed.Set("from", r.viewer.Email)
	}
	return show(r, http.StatusOK, page.Title(), page)
}

// bulkResultPage runs an action, and shows how it ended for each link.
type bulkResultPage struct {
	*batch
	Title, List string
}

func (*bulkResultPage) template() string { return "bulk_result.html" }

// run reads the list's filters from the address, and all else from the form.
func (p bulkPages) run(r *request) error {
	action, err := bulkActionNamed(r.param("action"))
	if err != nil {
		return err
	}
	selection, err := parseSelection(r.PostForm["link"])
	if err = cmp.Or(err, checkSelectionSize(len(selection))); err != nil {
		return err
	}
	visibility, err := r.viewer.visibility(r.Context(), r.now)
	if err != nil {
		return err
	}
	step, err := action.prepare(r)
	if err != nil {
		hits := p.stillThere(visibility, selection[:min(len(selection), namesShown)])
		page := &bulkPage{
			Action: action, Selection: selection, Rows: rowsOf(hits, r.now), List: listAddress(r), Typed: r.PostForm, Fault: r.asFailure(err).Text,
		}
		return show(r, http.StatusUnprocessableEntity, page.Title(), page)
	}
	b := &batch{outcomes: make([]outcome, len(selection)), step: func(r *request, i int, o *outcome) { p.runOne(r, selection[i], action, step, o) }}
	for i, each := range selection {
		b.outcomes[i].Name = each.key.Name
		if rows := rowsOf(p.stillThere(visibility, selection[i:i+1]), r.now); len(rows) > 0 {
			b.outcomes[i].Name, b.outcomes[i].Page = rows[0].Host+rows[0].Path, rows[0].Page
		}
	}
	title := action.Title(len(selection))
	return p.runBatch(r, b, title, &bulkResultPage{batch: b, Title: title, List: listAddress(r)})
}

// runOne reads a link again and checks permissions as the link's own page would, because the list may be out of date.
func (p bulkPages) runOne(r *request, each selected, action *bulkAction, step bulkStep, o *outcome) {
	l, err := subjects{p.api}.loadShortLink(r, each.key)
	if apierrors.IsNotFound(err) || errors.Is(err, errNoLink) || err == nil && l.CreationTimestamp.Unix() != each.created {
		o.Page, o.Result, o.Text = "", resultUnchanged, "It no longer exists, or you may no longer see it."
		return
	}
	if err != nil {
		o.fail(r, err)
		return
	}
	s := &subject{Link: l, Page: o.Page, ManagedBy: edit.ManagerOf(l)}
	if s.ManagedBy != "" {
		err = forbidden("It is managed by " + s.ManagedBy + ". Make the change there.")
	} else if err = permit(r, action.verb, s); err == nil {
		err = step(editPages(p), r, s, o)
	}
	if err != nil {
		o.fail(r, err)
	}
}
