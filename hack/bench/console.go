package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/test/rig"
	"shortlink.dev/shortlink/test/rig/oidc"
	"shortlink.dev/shortlink/test/rig/traffic"
)

const consoleLinks, consoleNamespaces = 100_000, 200

var words = strings.Fields(`account budget calendar design expense feedback guide handbook incident journal kitchen launch meeting network office
	payroll quarter release security travel update vendor welcome yearly zone alerts backup cluster deploy errors`)

func teamOf(i int) string { return fmt.Sprint("team-", i%consoleNamespaces) }

func slugOf(i int) string {
	return fmt.Sprintf("%s-%s-%d", words[i%len(words)], words[i/len(words)%len(words)], i)
}

// fillCompany makes ShortLinks such as people do, spread over namespaces, and waits until they are served.
func (in *setsInstallation) fillCompany(links int) {
	ctx := context.Background()
	for i := range consoleNamespaces {
		rig.Check(in.cluster.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: teamOf(i)}}))
	}
	var creates errgroup.Group
	creates.SetLimit(16)
	for i := range links {
		creates.Go(func() error {
			l := rig.NewLink(teamOf(i), slugOf(i), v1alpha1.ShortLinkSpec{
				URL:         v1alpha1.URL(targetOf(i)),
				Slug:        v1alpha1.Path(slugOf(i)),
				Tags:        []v1alpha1.Tag{v1alpha1.Tag(words[i%29])},
				Description: fmt.Sprintf("The %s of the %s team", words[i%23], words[i%17]),
				PriorClicks: int64(i * 7919 % 1000),
			})
			l.Annotations = map[string]string{v1alpha1.OwnerAnnotation: fmt.Sprintf("owner-%d@example.com", i%997)}
			return in.cluster.Client.Create(ctx, l)
		})
	}
	rig.Check(creates.Wait())
	rig.Run(in.plugin("wait", "--all-namespaces", "--timeout=20m"))
}

func benchConsole(r *rig.Rig) {
	in := installForSets(r)
	in.cluster.CreateDomain(link.DefaultDomain, v1alpha1.ShortLinkDomainSpec{BaseURL: rig.BaseURL, Listed: true})
	in.fillCompany(consoleLinks)
	for i := range 100 {
		traffic.Send(in.redis, traffic.SampleYear(link.NewID(teamOf(i), slugOf(i)), 20, slugOf(i)))
	}
	provider := oidc.Start(r, rig.Loopback(rig.FreePort()))
	start := func() (*rig.Console, float64) {
		started := time.Now()
		console := r.StartConsole(in.cluster, rig.Loopback(rig.FreePort()), in.redis.URL(), provider.Flags()...).AwaitReady()
		return console, time.Since(started).Seconds()
	}
	console, seconds := start()
	show("100,000 links in 200 namespaces: just after they were created, ready after, s", series{seconds})
	show("the manager is busy for a further, s", series{secondsUntilIdle(in.manager.Process)})
	var atRest series
	for range min(*rounds, 3) {
		console.Stop()
		console, seconds = start()
		atRest.add(seconds)
	}
	show("with the manager idle, ready after, s", atRest)
	timeRounds("the API server lists them all from its cache", func(int) { in.listLinks("0") })
	in.cluster.Grant("", "shortlink-edit", rbacv1.UserKind, "oidc:cluster@example.com")
	for i := range consoleNamespaces / 2 {
		in.cluster.Grant(teamOf(i), "shortlink-edit", rbacv1.UserKind, "oidc:teams@example.com")
	}
	time.Sleep(15 * time.Second) // For the clicks to reach statuses.
	for _, person := range [][2]string{{"cluster@example.com", "rights everywhere"}, {"teams@example.com", "rights in 100 namespaces"}} {
		provider.Add(oidc.Account{Email: person[0]})
		timePages(provider.NewSession(console.URL, person[0]), person[1])
	}
	timeBulkActions(provider.NewSession(console.URL, "cluster@example.com"))
	show("the console's peak memory, MiB", series{peakMiB(console.Process)})
	show("the manager's peak memory, MiB", series{peakMiB(in.manager.Process)})
}

func timePages(session *oidc.Session, who string) {
	random := rand.New(rand.NewPCG(3, 0))
	open := func(path string) float64 {
		started := time.Now()
		if page := session.Open(path); page.Status != http.StatusOK {
			panic(fmt.Sprintf("%s answers %d.", path, page.Status))
		}
		return milliseconds(time.Since(started))
	}
	typed := func() string {
		slug := slugOf(random.IntN(consoleLinks))
		return url.QueryEscape(slug[:1+random.IntN(len(slug))])
	}
	show(who+": signing in and the first page, ms", series{open("/")})
	for _, page := range []struct {
		name string
		path func() string
	}{
		{"a search", func() string { return "/?q=" + typed() }},
		{"suggestions", func() string { return "/suggest?q=" + typed() }},
		{"a link's page", func() string {
			i := random.IntN(100)
			return fmt.Sprintf("/links/%s/%s?from=%s", teamOf(i), slugOf(i), link.DayOf(time.Now())-365)
		}},
		{"a miss", func() string { return "/find?path=x" + slugOf(random.IntN(consoleLinks))[1:] }},
		{"the sorted list", func() string {
			return fmt.Sprintf("/?sort=%s&order=%s&page=%d",
				[]string{"name", "created", "last-click", "clicks"}[random.IntN(4)], []string{"asc", "desc"}[random.IntN(2)], 1+random.IntN(5))
		}},
		{"the tags", func() string { return "/tags" }},
		{"the overview", func() string { return "/overview" }},
		{"confirming a bulk action", func() string { return "/bulk?action=tag&all=1&namespace=" + teamOf(random.IntN(100)) }},
		{"a tag's page", func() string { return "/tag?name=" + words[random.IntN(29)] }},
	} {
		var times series
		for range 200 {
			times.add(open(page.path()))
		}
		fmt.Printf("%-58s median %.1f, p95 %.1f\n", who+": "+page.name+", ms", times.quantile(0.5), times.quantile(0.95))
	}
	var creates series
	for i := range 50 {
		started := time.Now()
		slug := fmt.Sprint("new-", len(who), "-", i)
		if page := session.Submit("/new", "url", targetOf(i), "slug", slug, "namespace", teamOf(i)); page.Status != http.StatusOK {
			panic(fmt.Sprintf("The form answers %d.", page.Status))
		}
		creates.add(milliseconds(time.Since(started)))
	}
	show(who+": from the form to a working link's page, ms", creates)
}

var selectedLink = regexp.MustCompile(`type="hidden" name="link" value="([^"]*)"`)

// timeBulkActions changes all the links of one namespace.
func timeBulkActions(session *oidc.Session) {
	var selection []string
	for _, found := range selectedLink.FindAllStringSubmatch(session.Open("/bulk?action=tag&all=1&namespace="+teamOf(199)).Body, -1) {
		selection = append(selection, "link", found[1])
	}
	for _, action := range []string{"tag", "turn-off", "hand-over", "delete"} {
		started := time.Now()
		page := session.Submit("/bulk", slices.Concat(selection, []string{"action", action, "add", "autumn", "to", "heir@example.com"})...)
		if !strings.Contains(page.Body, fmt.Sprintf("Finished: %d done.", len(selection)/2)) {
			panic("The bulk action " + action + " has not changed every link.")
		}
		show(fmt.Sprintf("%s for %d links at once, s", action, len(selection)/2), series{time.Since(started).Seconds()})
	}
}
