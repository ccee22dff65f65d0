//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/wait"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// underLoad does something while visitors follow a link, half of them on kept connections, and returns
// how many did. No request may fail.
func underLoad(l *v1alpha1.ShortLink, disruption func()) int64 {
	GinkgoHelper()
	var (
		mu       sync.Mutex
		clicks   int64
		failures []error
		visitors sync.WaitGroup
	)
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	for i := range 4 {
		transport := &http.Transport{DisableKeepAlives: i%2 == 0, ResponseHeaderTimeout: 10 * time.Second}
		visitors.Go(func() {
			defer transport.CloseIdleConnections()
			wait.Until(func() {
				err := follow(transport, l)
				mu.Lock()
				defer mu.Unlock()
				clicks++
				if err != nil && len(failures) < 10 {
					failures = append(failures, fmt.Errorf("%s: %w", time.Now().Format(time.StampMilli), err))
				}
			}, 20*time.Millisecond, ctx.Done())
		})
	}
	disruption()
	stop()
	visitors.Wait()
	Expect(failures).To(BeEmpty())
	Expect(clicks).To(BeNumerically(">", 10))
	GinkgoWriter.Println(clicks, "requests, and none failed")
	return clicks
}

func follow(transport *http.Transport, l *v1alpha1.ShortLink) error {
	// Go would quietly send a GET again on a broken connection, unless it has a body that cannot be replayed.
	request, err := http.NewRequest(http.MethodGet, "http://"+service+"/"+l.Status.Code, io.MultiReader())
	if err != nil {
		return err
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	if location := response.Header.Get("Location"); location != l.Status.TargetURL {
		err = fmt.Errorf("answered %d, to %q", response.StatusCode, location)
	}
	_ = response.Body.Close()
	return err
}
