package publish

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var (
	repairs = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
		Name: "shortlink_manager_repairs_total", Help: "Finished repairs of Redis, counting the one at each leader's start.",
	})
	redisErrors = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
		Name: "shortlink_manager_redis_errors_total", Help: "Failed attempts to check or repair Redis.",
	})
)
