package signin

import (
	"errors"
	"net/url"
	"strings"
	"time"
)

const minKeyLength = 32

// Options are the console's flags for signing in.
type Options struct {
	// ExternalURL is where browsers reach the console.
	ExternalURL                       string
	IssuerURL, ClientID, ClientSecret string
	// AssumeVerified takes an address from a provider that does not say whether it has verified it.
	AssumeVerified  bool
	SessionKey      string
	SessionLifetime time.Duration
}

func (o Options) isSecure() bool { return strings.HasPrefix(o.ExternalURL, "https:") }

// checked returns the options with ExternalURL as browsers write an origin.
func (o Options) checked() (Options, error) {
	external, err := url.Parse(strings.TrimSuffix(o.ExternalURL, "/"))
	switch {
	case o.IssuerURL == "" || o.ClientID == "":
		return o, errors.New("--oidc-issuer-url and --oidc-client-id are required: the console is only for people who sign in")
	case err != nil || !isOrigin(external):
		return o, errors.New("--external-url must be the console's address with no path, such as https://links.example.com")
	case len(o.SessionKey) < minKeyLength:
		return o, errors.New("--session-key must have 32 characters or more: make one with openssl rand -hex 32")
	case o.SessionLifetime < time.Second || o.SessionLifetime > 24*time.Hour:
		return o, errors.New("--session-lifetime must be from 1s to 24h")
	}
	o.ExternalURL = strings.ToLower(external.String())
	return o, nil
}

// isOrigin reports whether an address is a web scheme and a host, and nothing more.
func isOrigin(address *url.URL) bool {
	isWeb := address.Scheme == "http" || address.Scheme == "https"
	return isWeb && address.Host != "" && *address == url.URL{Scheme: address.Scheme, Host: address.Host}
}
