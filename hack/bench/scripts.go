package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

// benchScripts times the plugin and the REST API for a caller who names no namespace, beside the API server's own lists.
func benchScripts(*rig.Rig) {
	for _, links := range []int{1800, 18_000} {
		fmt.Printf("-- with %d links\n", links)
		runPart(func(r *rig.Rig) {
			in := installForSets(r)
			in.fillCompany(links)
			l := in.cluster.Refresh(rig.NewLink(teamOf(7), slugOf(7), v1alpha1.ShortLinkSpec{}))
			in.timeLists()
			in.timePlugin(l)
			in.timeAPI(l)
		})
	}
}

func timeRounds(what string, do func(round int)) {
	var times series
	for round := range min(*rounds, 5) {
		started := time.Now()
		do(round)
		times.add(time.Since(started).Seconds())
	}
	show(what+", s", times)
}

func (in *setsInstallation) timeLists() {
	timeRounds("the API server lists them all from its cache", func(int) { in.listLinks("0") })
	timeRounds("the API server lists them all from etcd", func(int) { in.listLinks("") })
}

// listLinks reads a list of all links, and does not decode it.
func (in *setsInstallation) listLinks(resourceVersion string) {
	config := rest.CopyConfig(in.cluster.Config)
	config.DisableCompression = true
	list := rig.Must(kubernetes.NewForConfig(config)).RESTClient().Get().AbsPath("/apis", v1alpha1.GroupVersion.String(), "shortlinks")
	body := rig.Must(list.Param("resourceVersion", resourceVersion).Stream(context.Background()))
	rig.Must(io.Copy(io.Discard, body))
	rig.Check(body.Close())
}

func (in *setsInstallation) timePlugin(l *v1alpha1.ShortLink) {
	run := func(args ...string) { rig.Run(in.plugin(append(args, "-A")...)) }
	edits := 0
	compareBySlug("kubectl shortlink expand", l, func(path string) { run("expand", path) })
	compareBySlug("kubectl shortlink qr", l, func(path string) { run("qr", path) })
	compareBySlug("kubectl shortlink set", l, func(path string) {
		edits++
		run("set", path, fmt.Sprintf("--expires-in=%dd", edits))
	})
	for _, command := range []string{"stats", "export"} {
		timeRounds("kubectl shortlink "+command, func(int) { run(command) })
	}
	create := func(round int) []string {
		return []string{"create", targetOf(round), "--slug", fmt.Sprint("plugin-", round)}
	}
	timeRounds("kubectl shortlink create --dry-run=server", func(round int) { rig.Run(in.plugin(append(create(round), "--dry-run=server")...)) })
	timeRounds("kubectl shortlink create", func(round int) { rig.Run(in.plugin(create(round)...)) })
}

func (in *setsInstallation) timeAPI(l *v1alpha1.ShortLink) {
	api := in.StartAPI(in.cluster)
	token := in.cluster.NewToken("default")
	in.cluster.Grant("", "cluster-admin", rbacv1.GroupKind, "system:serviceaccounts:default")
	time.Sleep(time.Second) // For the API server to know of that.
	call := func(method, path, body string) {
		reply := rig.Must(rig.Send(api.Addr, rig.Request{
			Method: method,
			Target: "/api/v1/" + path,
			Body:   body,
			Header: http.Header{"Authorization": {"Bearer " + token}},
		}))
		if reply.Status >= http.StatusBadRequest {
			panic(fmt.Sprintf("%s %s answers %d: %s", method, path, reply.Status, reply.Body))
		}
	}
	target := func(round int) string { return fmt.Sprintf(`{"url": %q}`, targetOf(round)) }
	timeRounds("REST: shorten", func(round int) { call(http.MethodPost, "shorten", target(round)) })
	edits := 0
	compareBySlug("REST: get", l, func(path string) { call(http.MethodGet, "links/"+path, "") })
	compareBySlug("REST: patch", l, func(path string) {
		edits++
		call(http.MethodPatch, "links/"+path, target(edits))
	})
}

// compareBySlug times a command with a link's slug and with its code, in turns.
func compareBySlug(what string, l *v1alpha1.ShortLink, do func(path string)) {
	var times [2]series
	for range *rounds {
		for i, path := range []string{string(l.Spec.Slug), l.Status.Code} {
			started := time.Now()
			do(path)
			times[i].add(time.Since(started).Seconds())
		}
	}
	compare(what+" by slug, s", times[0], "by code", times[1])
}
