package translate

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
)

// The manager may publish the ledger between any two steps, so each state on the way must give the same redirect.
func TestAHiddenPatternIsNeverServedWhileItsSetIsRenamed(t *testing.T) {
	const wide, hidden = "https://example.org/wide", "https://example.org/hidden"
	for name, steps := range map[string][]string{
		"to an earlier name":        {"+m", "+a", "-m"},
		"to a later name":           {"+m", "+z", "-m"},
		"with the deletion first":   {"+m", "-m", "+z"},
		"twice, and then recreated": {"+m", "+a", "-m", "-a", "+z"},
	} {
		t.Run(name, func(t *testing.T) {
			g, now, claims := NewWithT(t), time.Unix(1_800_000_000, 0), ledger.New("origin")
			domains := ApplyDomains(claims, nil, []v1alpha1.ShortLinkDomain{{
				ObjectMeta: metav1.ObjectMeta{Name: link.DefaultDomain, Generation: 1},
				Spec:       v1alpha1.ShortLinkDomainSpec{BaseURL: "https://s.example.com"},
			}})
			location := func() string {
				_, found := claims.Find(link.DefaultDomain, "docs/api/x")
				return found.Location
			}
			for _, step := range steps {
				id := link.SetID("web", step[1:])
				if step[0] == '-' {
					for _, member := range claims.MembersToRemove(id) {
						claims.LetGo(member, step[1:])
						g.Expect(location()).To(Equal(wide), step)
					}
					continue
				}
				set := &v1alpha1.ShortLinkSet{ObjectMeta: metav1.ObjectMeta{Namespace: "web", Name: step[1:], Generation: 1}}
				set.Spec.Links = []v1alpha1.Entry{{Pattern: "/docs/{rest...}", URL: wide}, {Pattern: "/docs/api/{page}", URL: hidden}}
				domains.ApplySet(claims, Set{Object: set, NamespaceLabels: labels.Set{}}, now, func([]link.ID) {
					g.Expect(location()).To(Equal(wide), step)
				})
			}
			for _, loose := range claims.MembersToRemove(link.SetID("web", "")) {
				claims.RetireLoose(loose, now)
			}
			g.Expect(location()).To(Equal(wide))
		})
	}
}
