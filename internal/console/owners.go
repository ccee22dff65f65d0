package console

import (
	"cmp"
	"fmt"
	"net/http"
	"net/mail"
	"slices"
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/edit"
	"shortlink.dev/shortlink/internal/model"
)

const (
	maxOwners     = 20
	maxOwnerBytes = 254
)

// readOwners parses a typed list of owners, and returns it in the annotation's format.
func readOwners(typed string) (model.Owners, error) {
	var owners []string
	for owner := range model.Owners(typed).All() {
		group, isGroup := strings.CutPrefix(owner, v1alpha1.OwnerGroupPrefix)
		address, err := mail.ParseAddress(owner)
		switch {
		case len(owner) > maxOwnerBytes, isGroup && strings.TrimSpace(group) == "", !isGroup && (err != nil || address.Address != owner):
			return "", badInput(fmt.Sprintf("“%.60s” cannot be an owner. Give an e-mail address as its owner signs in with it, or a group as group:NAME.", owner))
		case isGroup:
			owner = v1alpha1.OwnerGroupPrefix + strings.TrimSpace(group)
		}
		if !slices.Contains(owners, owner) {
			owners = append(owners, owner)
		}
	}
	if len(owners) == 0 || len(owners) > maxOwners {
		return "", badInput(fmt.Sprintf("A link needs 1 to %d owners, with commas between them.", maxOwners))
	}
	return model.Owners(strings.Join(owners, ", ")), nil
}

// handOverPage asks for confirmation when a handover would take away the user's own right to edit the link.
type handOverPage struct {
	*subject
	NewOwners model.Owners
}

func (*handOverPage) template() string { return "hand_over.html" }

func (p editPages) handOver(r *request, s *subject) error {
	if err := permitButton(r, "update", s); err != nil {
		return err
	}
	owners, err := readOwners(r.param("owner"))
	if err != nil {
		return err
	}
	keepsRight, err := r.viewer.keepsRight(r.Context(), s.Link, owners)
	if err != nil {
		return err
	}
	if !keepsRight && r.param("confirmed") != "true" && s.ManagedBy == "" {
		return show(r, http.StatusOK, "Hand over "+s.Title(), &handOverPage{subject: s, NewOwners: owners})
	}
	return p.act(r, s, doneHandedOver, func() (edit.Fields, error) { return handOverFields(r, owners), nil })
}

func handOverFields(r *request, owners model.Owners) edit.Fields {
	return edit.Fields{Owner: new(string(owners)), HandedOverBy: &r.viewer.Email}
}

// lock locks or unlocks a link. The owners of a locked link cannot change or delete it. Locking and unlocking need the RBAC
// permission to update the link: being an owner is not enough.
func (p editPages) lock(r *request, s *subject) error {
	if allowed, err := r.viewer.hasRight(r.Context(), "update", s.Link); !allowed || s.ManagedBy != "" {
		return cmp.Or(err, error(forbidden("Only those who may update every link in its namespace can lock or unlock a link, and only if Git does not manage it.")))
	}
	lockedBy, done := "", doneUnlocked
	if r.param("locked") == "true" {
		lockedBy, done = r.viewer.Email, doneLocked
	}
	return p.act(r, s, done, func() (edit.Fields, error) { return edit.Fields{LockedBy: &lockedBy}, nil })
}
