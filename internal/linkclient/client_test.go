package linkclient_test

import (
	"fmt"
	"iter"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/test/rig"
)

func namesOf[Object client.Object](objects iter.Seq2[Object, error]) (names []string, _ error) {
	for object, err := range objects {
		if err != nil {
			return nil, err
		}
		names = append(names, object.GetName())
	}
	return names, nil
}

func TestListsEverySetOnceAcrossPages(t *testing.T) {
	g, namespace := newGomega(t), cluster.NewNamespace()
	var names []string
	for i := range 25 {
		names = append(names, cluster.CreateSet(namespace, fmt.Sprintf("set-%02d", i), v1alpha1.ShortLinkSetSpec{}).Name)
	}

	g.Expect(namesOf(rig.Must(linkclient.NewClient(cluster.Config)).Sets(t.Context(), namespace))).To(Equal(names))
}

func TestListsLinksOrSaysWhyItCannot(t *testing.T) {
	g, namespace := newGomega(t), cluster.NewNamespace()
	for _, name := range []string{"a", "b"} {
		cluster.Create(namespace, name, v1alpha1.ShortLinkSpec{URL: oldURL})
	}
	config := rest.CopyConfig(cluster.Config)
	admin := rig.Must(linkclient.NewClient(config))
	config.Impersonate.UserName = "stranger"
	stranger := rig.Must(linkclient.NewClient(config))

	g.Expect(namesOf(admin.Links(t.Context(), namespace))).To(Equal([]string{"a", "b"}))
	g.Expect(namesOf(admin.RecentLinks(t.Context(), namespace))).To(Equal([]string{"a", "b"}))
	g.Expect(namesOf(stranger.Links(t.Context(), namespace))).Error().To(Satisfy(apierrors.IsForbidden))
	g.Expect(namesOf(stranger.RecentLinks(t.Context(), namespace))).Error().To(Satisfy(apierrors.IsForbidden))
}

func TestHoldersAreTheLinksWhoseStatusHasAPath(t *testing.T) {
	g, namespace := newGomega(t), cluster.NewNamespace()
	cluster.Create(namespace, "only-asks", v1alpha1.ShortLinkSpec{URL: oldURL, Slug: "docs"})
	for name, held := range map[string][]string{"holds": {"code1", "docs"}, "other": {"code2", "jobs"}} {
		l := cluster.Create(namespace, name, v1alpha1.ShortLinkSpec{URL: oldURL})
		l.Status.Code, l.Status.Paths = held[0], held
		g.Expect(cluster.Client.Status().Update(t.Context(), l)).To(Succeed())
	}
	links := rig.Must(linkclient.NewClient(cluster.Config))
	oneOf := func(wanted ...string) func(string) bool {
		return func(path string) bool { return slices.Contains(wanted, path) }
	}

	g.Expect(links.NewSearch().Holders(t.Context(), namespace, "", oneOf("docs"))).To(ConsistOf(HaveField("Name", "holds")))
	g.Expect(links.NewSearch().Holders(t.Context(), namespace, "status.code=code2", oneOf("docs", "jobs"))).To(ConsistOf(HaveField("Name", "other")))
}

func TestAnEmptyListIsNoError(t *testing.T) {
	g, links := newGomega(t), rig.Must(linkclient.NewClient(cluster.Config))
	namespace := cluster.NewNamespace()

	for l, err := range links.RecentLinks(t.Context(), namespace) {
		t.Errorf("it lists %v, %v", l, err)
	}
	for set, err := range links.RecentSets(t.Context(), namespace) {
		t.Errorf("it lists %v, %v", set, err)
	}
	none := metav1.ListOptions{FieldSelector: "metadata.namespace=" + namespace}
	g.Expect(links.StreamSetMetadata(t.Context(), none, func(set *metav1.PartialObjectMetadata) { t.Errorf("it lists %s", set.Name) })).
		To(HaveField("ResourceVersion", Not(BeEmpty())))
}
