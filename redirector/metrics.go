package redirector

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

var (
	answers = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "shortlink_redirector_answers_total", Help: "Answers to visitors, by domain and result.",
	}, []string{"domain", "result"})
	latency = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "shortlink_redirector_answer_seconds", Help: "Time to decide an answer, for a sample of requests.",
		Buckets: prometheus.ExponentialBuckets(1e-6, 4, 12),
	})
	redisErrors = promauto.NewCounter(prometheus.CounterOpts{
		Name: "shortlink_redirector_redis_errors_total", Help: "Failed exchanges with Redis.",
	})
	tableLoads = promauto.NewCounter(prometheus.CounterOpts{
		Name: "shortlink_redirector_table_loads_total", Help: "Loads of the whole table.",
	})
	damageReports = promauto.NewCounter(prometheus.CounterOpts{
		Name: "shortlink_redirector_damage_reports_total", Help: "Repairs asked for because a record was missing or could not be decoded.",
	})
)

var resultNames = [resultCount]string{
	redirected: "redirect", notFound: "not_found", gone: "gone", wrongMethod: "method_not_allowed",
	divertedByDomain: "domain_redirect", fellBack: "fallback", withheld: "withheld", previewed: "preview", qrCode: "qr",
	unavailable: "unavailable", robots: "static", favicon: "static",
}

// answerCounters are one domain's counters, looked up once so that a request need not hash labels.
type answerCounters [resultCount]prometheus.Counter

func countersFor(domain string) *answerCounters {
	var counters answerCounters
	for result, name := range resultNames {
		counters[result] = answers.WithLabelValues(domain, name)
	}
	return &counters
}

var noDomainCounters = sync.OnceValue(func() *answerCounters { return countersFor("") })

// count works on a nil site too.
func (s *site) count(r result) {
	if s == nil {
		noDomainCounters()[r].Inc()
		return
	}
	s.counters[r].Inc()
}

func observeLatency(start time.Time) { latency.Observe(time.Since(start).Seconds()) }

func (m *mirror) registerMetrics() {
	promauto.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "shortlink_redirector_table_links", Help: "Links in memory, counting deleted ones whose paths are still reserved.",
	}, func() float64 {
		t := m.table.Load()
		if t == nil {
			return 0
		}
		t.mu.RLock()
		defer t.mu.RUnlock()
		return float64(t.entries.count)
	})
	promauto.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "shortlink_redirector_ready", Help: "1 once the redirector has a table, else 0.",
	}, func() float64 {
		if m.table.Load() == nil {
			return 0
		}
		return 1
	})
	m.confirmedAt.Store(time.Now().Unix())
	promauto.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "shortlink_redirector_table_age_seconds", Help: "Time since the table was last known to equal Redis.",
	}, func() float64 { return float64(time.Now().Unix() - m.confirmedAt.Load()) })
}
