package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
	"shortlink.dev/shortlink/test/rig/oidc"
)

const manyNamespaces = 2000

// benchNamespaces times the first page of people whose rights the console has never reviewed.
func benchNamespaces(r *rig.Rig) {
	redis, cluster := r.StartRedis(), r.StartCluster()
	rightsIn := []int{0, 1, 100}
	var creates errgroup.Group
	creates.SetLimit(16)
	for i := range manyNamespaces {
		creates.Go(func() error {
			name := fmt.Sprint("team-", i)
			rig.Check(cluster.Client.Create(context.Background(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
			cluster.Create(name, "link", v1alpha1.ShortLinkSpec{URL: v1alpha1.URL(targetOf(i))})
			cluster.CreateSet(name, "set", v1alpha1.ShortLinkSetSpec{Links: []v1alpha1.Entry{{Slug: name, URL: targetOf(i)}}})
			cluster.Grant(name, "shortlink-edit", rbacv1.GroupKind, "oidc:"+name)
			for _, count := range rightsIn {
				if i < count {
					cluster.Grant(name, "shortlink-edit", rbacv1.GroupKind, fmt.Sprint("oidc:in-", count))
				}
			}
			return nil
		})
	}
	rig.Check(creates.Wait())
	provider := oidc.Start(r, rig.Loopback(rig.FreePort()))
	console := r.StartConsole(cluster, rig.Loopback(rig.FreePort()), redis.URL(), provider.Flags()...).AwaitReady()
	for _, count := range rightsIn {
		var times series
		for round := range *rounds {
			email := fmt.Sprintf("person-%d-%d@example.com", count, round)
			provider.Add(oidc.Account{Email: email, Groups: []string{fmt.Sprint("in-", count)}})
			started := time.Now()
			page := provider.NewSession(console.URL, email).Open("/")
			times.add(milliseconds(time.Since(started)))
			if page.Status != http.StatusOK || count > 0 && !strings.Contains(page.Body, fmt.Sprintf(">%d links<", 2*count)) {
				panic(fmt.Sprintf("The first page answers %d, or lacks some of the person's %d links.", page.Status, 2*count))
			}
		}
		show(fmt.Sprintf("rights in %d of 2,000 namespaces: the first page, ms", count), times)
	}
}
