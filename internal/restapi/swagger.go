package restapi

import (
	_ "embed"
	"net/http"

	swaggerfiles "github.com/swaggo/files/v2"
)

// initializer replaces Swagger UI's own, which would load a sample from the web.
//
//go:embed swagger-initializer.js
var initializer []byte

func swaggerUI() http.Handler {
	files := http.FileServerFS(swaggerfiles.FS)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy",
			"default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'")
		switch r.URL.Path {
		case "/swagger-initializer.js":
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = w.Write(initializer)
			return
		case "/index.html":
			r.URL.Path = "/" // The file server would redirect there.
		}
		files.ServeHTTP(w, r)
	})
}
