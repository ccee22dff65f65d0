package restapi

import (
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"k8s.io/client-go/rest"

	"shortlink.dev/shortlink/internal/linkclient"
)

type tokenKey struct{}

// requireToken refuses a call unless the API server knows its bearer token. Nothing else of it is read until then.
func requireToken(api huma.API, links *linkclient.Client) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		refuse := func(message string) {
			ctx.SetHeader("WWW-Authenticate", "Bearer")
			_ = huma.WriteErr(api, ctx, http.StatusUnauthorized, message)
		}
		words := strings.Fields(ctx.Header("Authorization"))
		if len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
			refuse("Send a Kubernetes token, as in Authorization: Bearer TOKEN")
			return
		}
		withToken := huma.WithValue(ctx, tokenKey{}, words[1])
		if links.IsUnauthenticated(withToken.Context()) {
			refuse("Unauthorized: Kubernetes does not accept this token")
			return
		}
		next(withToken)
	}
}

// asCaller drops every credential from a config, and has each request take the token in its context.
func asCaller(config *rest.Config) *rest.Config {
	config = rest.AnonymousClientConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return callerTransport{next} })
	return config
}

type callerTransport struct{ next http.RoundTripper }

func (t callerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	token, found := request.Context().Value(tokenKey{}).(string)
	if !found {
		return nil, errors.New("a call to the API server has no caller")
	}
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+token)
	return t.next.RoundTrip(request)
}
