package table

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"shortlink.dev/shortlink/internal/resolve"
)

var answers = promauto.NewCounterVec(prometheus.CounterOpts{
	Name: "shortlink_redirector_answers_total", Help: "Answers to visitors, by domain and result.",
}, []string{"domain", "result"})

// answerCounters are one domain's counters. The table keeps them, so that a request need not hash labels.
type answerCounters [resolve.ResultCount]prometheus.Counter

func countersFor(domain string) *answerCounters {
	var counters answerCounters
	for result := range resolve.ResultCount {
		counters[result] = answers.WithLabelValues(domain, result.String())
	}
	return &counters
}

var noDomainCounters = sync.OnceValue(func() *answerCounters { return countersFor("") })

// CountAnswer counts an answer under the domain that was found, if any.
func (f *Found) CountAnswer(result resolve.Result) {
	if f.domainPaths == nil {
		noDomainCounters()[result].Inc()
		return
	}
	f.domainPaths.answers[result].Inc()
}
