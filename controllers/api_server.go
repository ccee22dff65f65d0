package controllers

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shortlink.dev/shortlink/api/v1alpha1"
)

const (
	// retryInterval is the pause between calls to an API server that is away.
	retryInterval = 500 * time.Millisecond
	awaitTimeout  = 5 * time.Second
	// longestRetryAfter keeps one wrong header from stopping the manager for good.
	longestRetryAfter = time.Minute
)

// AwaitAPIServer returns once the API server serves our kinds. Exiting instead would leave the pod in a back-off
// of minutes after the server's return. Meanwhile it logs the cause, and hands it to report.
func AwaitAPIServer(ctx context.Context, config *rest.Config, report func(error)) error {
	server, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	var logged time.Time
	return wait.PollUntilContextCancel(ctx, retryInterval, true, func(ctx context.Context) (bool, error) {
		call, cancel := context.WithTimeout(ctx, awaitTimeout)
		defer cancel()
		var served metav1.APIResourceList
		err := server.RESTClient().Get().AbsPath("/apis", v1alpha1.GroupVersion.String()).MaxRetries(0).Do(call).Into(&served)
		switch missing := missingKind(served.APIResources); {
		case err == nil && missing != "":
			err = fmt.Errorf("waiting for the CRD of %s to be installed", missing)
		case err == nil || ctx.Err() != nil:
			return err == nil, nil
		case apierrors.IsNotFound(err):
			err = errors.New("waiting for the CRDs to be installed")
		default:
			err = fmt.Errorf("waiting for the API server: %w", err)
		}
		report(err)
		if time.Since(logged) > time.Minute {
			log.FromContext(ctx).Error(err, "not ready")
			logged = time.Now()
		}
		return false, nil
	})
}

func missingKind(served []metav1.APIResource) string {
	for _, kind := range []string{v1alpha1.KindShortLink, v1alpha1.KindShortLinkSet, v1alpha1.KindShortLinkDomain} {
		if !slices.ContainsFunc(served, func(resource metav1.APIResource) bool { return resource.Kind == kind }) {
			return kind
		}
	}
	return ""
}

// retryWhileAway waits out an absent API server inside each call of an informer. The informer's own backoff
// cannot be set, and would leave it blind for up to a minute after the server's return.
func retryWhileAway[T any](call func(context.Context, metav1.ListOptions) (T, error)) func(context.Context, metav1.ListOptions) (T, error) {
	return func(ctx context.Context, options metav1.ListOptions) (result T, err error) {
		_ = wait.PollUntilContextCancel(ctx, retryInterval, true, func(ctx context.Context) (bool, error) {
			result, err = call(ctx, options)
			away := errors.As(err, new(*net.OpError)) || apierrors.IsServiceUnavailable(err) || apierrors.IsTooManyRequests(err)
			return !away, nil
		})
		return result, err
	}
}

// ObeyRetryAfter returns a wrapper for transports that holds back every call for as long as the API server last
// asked. client-go holds back only the call that was refused, and our own loops would soon send it anew.
func ObeyRetryAfter() func(http.RoundTripper) http.RoundTripper {
	var resumeAt atomic.Pointer[time.Time]
	resumeAt.Store(&time.Time{})
	return func(next http.RoundTripper) http.RoundTripper {
		return promhttp.RoundTripperFunc(func(request *http.Request) (*http.Response, error) {
			if pause := time.Until(*resumeAt.Load()); pause > 0 {
				select {
				case <-time.After(pause):
				case <-request.Context().Done():
					return nil, fmt.Errorf("the API server has asked for a pause: %w", request.Context().Err())
				}
			}
			response, err := next.RoundTrip(request)
			if err == nil {
				if until := time.Now().Add(pauseAskedBy(response)); until.After(*resumeAt.Load()) {
					resumeAt.Store(&until)
				}
			}
			return response, err
		})
	}
}

func pauseAskedBy(response *http.Response) time.Duration {
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	switch response.StatusCode {
	case http.StatusTooManyRequests:
		seconds = max(seconds, 1)
	case http.StatusServiceUnavailable:
	default:
		return 0
	}
	return time.Duration(min(seconds, int(longestRetryAfter.Seconds()))) * time.Second
}
