package page

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"net/http"
	"strings"
	"time"
)

//go:embed client/readyroom.js
var librarySource string

// clientLibrary serves the JavaScript client. A page of any origin may import it, since it holds no secret.
// Whether that page may then connect is up to the gateway.
func clientLibrary() http.Handler {
	etag := fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(librarySource)))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", etag)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(librarySource))
	})
}
