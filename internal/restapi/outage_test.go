package restapi

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/test/rig"
	"shortlink.dev/shortlink/test/rig/fixture"
)

func beSavedButNotServed(text string) types.GomegaMatcher {
	return And(fixture.HaveStatus(http.StatusServiceUnavailable), HaveField("Saved", true), HaveField("Error", ContainSubstring(text)))
}

func TestReportsNoSuccessWhileRedisIsDown(t *testing.T) {
	c := newCaller(t)
	c.Publish("disabled")
	c.Publish("deleted")

	c.WithoutRedis(func() {
		for range 2 {
			c.Expect(c.inOutage().patch("disabled", `{"disabled": true}`)).To(beSavedButNotServed("visitors do not get it yet"))
			c.Expect(c.Visit("disabled")).To(fixture.RedirectTo(fixture.OldURL))
		}
		c.Expect(c.get("disabled").State).To(BeElementOf("RedisUnavailable", "Pending"))
		c.Expect(c.inOutage().delete("deleted")).To(beSavedButNotServed("may still redirect"))
		c.Expect(c.Visit("deleted")).To(fixture.RedirectTo(fixture.OldURL))
	})

	c.Expect(c.patch("disabled", `{"disabled": true}`)).To(And(fixture.HaveStatus(http.StatusOK), HaveField("State", "Disabled")))
	c.Expect(c.Visit("disabled")).To(fixture.BeGone())
	c.Eventually(c.Visit).WithArguments("deleted").Should(fixture.BeGone())
}

func TestDoesNotSayThatADeletedLinkHasEndedWhileTheManagerIsDown(t *testing.T) {
	c := newCaller(t)
	c.Publish("deleted")

	c.WithoutManager(func() {
		c.Expect(c.inOutage().delete("deleted")).To(And(beSavedButNotServed("may still redirect"), HaveField("Problems", ConsistOf(HaveField("Reason", "Unseen")))))
		c.Expect(c.Visit("deleted")).To(fixture.RedirectTo(fixture.OldURL))
		c.Expect(c.Links()).To(BeEmpty())
	})

	c.Eventually(c.Visit).WithArguments("deleted").Should(fixture.BeGone())
}

func TestASearchOfAllNamespacesThatTimesOutSuggestsNamingOne(t *testing.T) {
	c := newCaller(t)
	c.handler = routes(rig.Must(linkclient.NewClient(asCaller(c.Cluster.Config))), Options{DefaultNamespace: "default", Timeout: time.Nanosecond})

	c.Expect(c.call(http.MethodGet, "/api/v1/links/any", "")).To(And(
		fixture.HaveStatus(http.StatusServiceUnavailable), HaveField("Detail", ContainSubstring("?namespace="))))
	c.Expect(c.get("any")).To(And(fixture.HaveStatus(http.StatusServiceUnavailable), HaveField("Detail", BeEmpty())))
}
