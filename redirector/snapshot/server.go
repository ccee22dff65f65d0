package snapshot

import (
	"crypto/subtle"
	"encoding/hex"
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// The addresses on a peer's admin port.
const (
	tablePath   = "/snapshot"
	versionPath = "/snapshot/version"
)

const (
	// maxTransfers is how many snapshots a redirector sends at once. Further requests wait for up to queueTimeout.
	maxTransfers = 2
	queueTimeout = 20 * time.Second
	// stallTimeout ends a transfer that makes no progress.
	stallTimeout = 5 * time.Second
)

var served = promauto.NewCounter(prometheus.CounterOpts{
	Name: "shortlink_redirector_snapshots_served_total", Help: "Snapshots that were sent to peers in full.",
})

// authorization proves that a request comes from a holder of the key. Someone who overhears it can get only encrypted data.
func (k SharedKey) authorization() string {
	return "Bearer " + hex.EncodeToString(k.derive("request", nil))
}

type server struct {
	key       SharedKey
	table     TableKeeper
	transfers chan struct{}
}

// Serve adds the routes from which peers get snapshots.
func Serve(routes *http.ServeMux, key SharedKey, t TableKeeper) {
	s := &server{key: key, table: t, transfers: make(chan struct{}, maxTransfers)}
	routes.HandleFunc("GET "+versionPath, s.guarded(s.sendVersion))
	routes.HandleFunc("GET "+tablePath, s.guarded(s.sendTable))
}

func (s *server) guarded(handle http.HandlerFunc) http.HandlerFunc {
	wanted := []byte(s.key.authorization())
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), wanted) != 1:
			http.Error(w, "only redirectors with the same --shared-key and --redis-prefix get snapshots", http.StatusUnauthorized)
		case !s.table.Ready():
			w.WriteHeader(http.StatusNoContent)
		default:
			w.Header().Set("Content-Type", "application/octet-stream")
			handle(w, r)
		}
	}
}

func (s *server) sendVersion(w http.ResponseWriter, _ *http.Request) {
	_ = s.key.write(w, s.table.Version(), nil) // A write fails only if the peer has disconnected.
}

func (s *server) sendTable(w http.ResponseWriter, r *http.Request) {
	select {
	case s.transfers <- struct{}{}:
		defer func() { <-s.transfers }()
	case <-r.Context().Done():
		return
	case <-time.After(queueTimeout):
		http.Error(w, "too many peers want a snapshot", http.StatusServiceUnavailable)
		return
	}
	image, version := s.table.Capture()
	if err := s.key.write(deadlineWriter{w}, version, image); err != nil {
		slog.Warn("cannot send a snapshot", "peer", r.RemoteAddr, "error", err)
		return
	}
	served.Inc()
}

// deadlineWriter sets a deadline for each write, so that a peer that stops reading does not keep its transfer slot.
type deadlineWriter struct{ http.ResponseWriter }

func (w deadlineWriter) Write(data []byte) (int, error) {
	if err := http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(stallTimeout)); err != nil {
		return 0, err
	}
	return w.ResponseWriter.Write(data)
}
