package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"shortlink.dev/shortlink/redirector/mirror"
	"shortlink.dev/shortlink/redirector/table"
)

const (
	// askTimeout bounds the search for peers, so that a dead one delays a start only a little.
	askTimeout = time.Second
	// maxAsked is how many of the peers are asked, chosen at random.
	maxAsked = 16
)

// Peers is the other redirectors of an installation. It is a mirror.Source.
type Peers struct {
	addresses []string
	key       SharedKey
	client    *http.Client
}

// NewPeers takes the addresses of admin ports, as HOST:PORT. A host may resolve to many.
func NewPeers(addresses []string, key SharedKey) (*Peers, error) {
	for _, address := range addresses {
		if host, port, err := net.SplitHostPort(address); err != nil || host == "" || port == "" {
			return nil, fmt.Errorf("%q is not of the form HOST:PORT", address)
		}
	}
	return &Peers{addresses: addresses, key: key, client: &http.Client{
		// The transport uses no proxy from the environment.
		Transport: &http.Transport{
			DialContext: (&net.Dialer{Timeout: stallTimeout}).DialContext, DisableKeepAlives: true, ResponseHeaderTimeout: queueTimeout + stallTimeout,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Offers implements mirror.Source. A peer that cannot be reached is no error, since pods come and go.
func (p *Peers) Offers(ctx context.Context) ([]mirror.Offer, error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	peers := p.resolve(ctx)
	rand.Shuffle(len(peers), func(i, j int) { peers[i], peers[j] = peers[j], peers[i] })
	peers = peers[:min(len(peers), maxAsked)]
	offers, failures := make([][]mirror.Offer, len(peers)), make([]error, len(peers))
	var asking sync.WaitGroup
	for i, peer := range peers {
		asking.Go(func() {
			if offers[i], failures[i] = p.ask(ctx, peer); failures[i] != nil {
				failures[i] = fmt.Errorf("%s: %w", peer, failures[i])
			}
		})
	}
	asking.Wait()
	return slices.Concat(offers...), errors.Join(failures...)
}

func (p *Peers) resolve(ctx context.Context) (peers []string) {
	for _, address := range p.addresses {
		host, port, _ := net.SplitHostPort(address) // NewPeers has checked it.
		found, err := net.DefaultResolver.LookupHost(ctx, host)
		if err != nil {
			slog.Debug("cannot find peers", "error", err)
		}
		for _, ip := range found {
			peers = append(peers, net.JoinHostPort(ip, port))
		}
	}
	return peers
}

var errNoTable = errors.New("it has no table yet")

func (p *Peers) ask(ctx context.Context, peer string) ([]mirror.Offer, error) {
	body, err := p.get(ctx, peer, versionPath)
	if errors.Is(err, errNoTable) || errors.As(err, new(*url.Error)) {
		slog.Debug("a peer offers no snapshot", "peer", peer, "error", err)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = body.Close() }()
	version, _, err := p.key.open(body)
	if err != nil {
		return nil, err
	}
	load := func(ctx context.Context) (*table.Table, mirror.Version, error) { return p.load(ctx, peer) }
	return []mirror.Offer{{Version: version, From: peer, Load: load}}, nil
}

func (p *Peers) load(ctx context.Context, peer string) (*table.Table, mirror.Version, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	body, err := p.get(ctx, peer, tablePath)
	if err != nil {
		return nil, mirror.Version{}, err
	}
	defer func() { _ = body.Close() }()
	stall := time.AfterFunc(stallTimeout, func() { cancel(errors.New("it has stopped sending")) })
	defer stall.Stop()
	return p.key.read(stallReader{body, stall})
}

func (p *Peers) get(ctx context.Context, peer, path string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+peer+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", p.key.authorization())
	response, err := p.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	_ = response.Body.Close()
	switch response.StatusCode {
	case http.StatusNoContent:
		return nil, errNoTable
	case http.StatusUnauthorized:
		return nil, errors.New("it has another --shared-key or --redis-prefix")
	case http.StatusNotFound:
		return nil, errors.New("it serves no snapshots: it has no --shared-key, or this is not its admin port")
	}
	return nil, fmt.Errorf("it responded with %s", response.Status)
}

// stallReader resets a timer on each read, so that the timer fires only when the transfer stalls.
type stallReader struct {
	io.Reader
	stall *time.Timer
}

func (r stallReader) Read(into []byte) (int, error) {
	r.stall.Reset(stallTimeout)
	return r.Reader.Read(into)
}
