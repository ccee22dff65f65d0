package main

import (
	"fmt"
	"slices"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/test/rig"
	"shortlink.dev/shortlink/test/rig/oidc"
	"shortlink.dev/shortlink/test/rig/traffic"
)

var accounts = []oidc.Account{
	{Email: "editor@example.com", Groups: []string{"editors"}, About: "Makes and changes links in the namespaces default and platform."},
	{Email: "viewer@example.com", Groups: []string{"viewers"}, About: "Sees the links in default, and the go/ directory."},
	{Email: "admin@example.com", Groups: []string{"admins"}, About: "May do everything, and sees which paths people miss."},
}

// foundCompany adds the console's samples, and serves the go/ domain at an address of this machine.
func foundCompany(cluster *rig.Cluster, goBase, console string) {
	rig.Run(cluster.Kubectl("patch", "shortlinkdomain", "go", "--type=merge", "-p", fmt.Sprintf(
		`{"spec": {"baseURL": %q, "listed": true, "allowedTargetHosts": null, "rootURL": "%s/?domain=go", "notFoundURL": "%[2]s/find?domain=go&path={path}"}}`,
		goBase, console)))
	rig.Run(cluster.Kubectl("apply", "-f", rig.Path("hack", "demo", "company.yaml")))
	rig.Run(cluster.Kubectl("wait", "shortlinks", "--all", "--all-namespaces", "--for=condition=Ready"))
	cluster.Edit(rig.NewLink("default", "roadmap", v1alpha1.ShortLinkSpec{}), func(s *v1alpha1.ShortLinkSpec) {
		s.URL = "https://wiki.example.com/roadmap"
	})

	// No controller here fills in the built-in roles, so they get the rules that it would give them.
	for _, role := range []string{"view", "edit"} {
		rules := rig.Run(cluster.Kubectl("get", "clusterrole", "shortlink-"+role, "-o=jsonpath={.rules}"))
		rig.Run(cluster.Kubectl("patch", "clusterrole", role, "--type=merge", "-p", `{"rules": `+rules+`}`))
	}
	cluster.Grant("default", "edit", rbacv1.GroupKind, "oidc:editors")
	cluster.Grant("platform", "edit", rbacv1.GroupKind, "oidc:editors")
	cluster.Grant("default", "view", rbacv1.GroupKind, "oidc:viewers")
	cluster.Grant("", "cluster-admin", rbacv1.GroupKind, "oidc:admins")
}

// makeUpClicks gives the samples a year of clicks, and the go/ domain some misses.
func makeUpClicks(redis *rig.Redis) {
	today := link.DayOf(time.Now())
	traffic.Send(redis, slices.Concat(
		traffic.SampleYear("people/handbook", 14, "handbook"), traffic.SampleYear("default/roadmap", 9, "roadmap", "plan"),
		traffic.SampleYear("platform/oncall", 6, "oncall"), traffic.SampleYear("people/holidays", 2, "hr/holidays"),
		[]link.Clicks{
			{
				Link:  link.MissesID("go"),
				Day:   today,
				Count: 41,
				Path:  "expenses",
			}, {Link: link.MissesID("go"), Day: today, Count: 12, Path: "hanbook"},
		},
	))
}
