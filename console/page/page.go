// Package page is the operators' web page, and the routes that it reads.
package page

import (
	"cmp"
	"context"
	"embed"
	"io/fs"
	"net/http"
	"time"

	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/host/auth"
	"github.com/readyroom/readyroom/host/logging"
	"github.com/readyroom/readyroom/host/ticket"
	"github.com/readyroom/readyroom/internal/engine"
)

const (
	ticketLife = 24 * time.Hour
	policy     = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

//go:embed static
var static embed.FS

// Page is that of one server.
type Page struct {
	Host    *engine.Host
	Guard   *auth.Guard
	Tickets *ticket.Ring
	Log     *logging.Recent
	// Origin is where the server's own machine reaches it, as http://HOST:PORT.
	Origin string
}

// Mount adds the page's routes, and the console's login command.
func (p *Page) Mount(routes *http.ServeMux, c *console.Console) {
	files, _ := fs.Sub(static, "static")
	serveFiles := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache")
		http.FileServerFS(files).ServeHTTP(w, r)
	}
	routes.HandleFunc("GET /{$}", serveFiles)
	routes.Handle("GET /static/", http.StripPrefix("/static", http.HandlerFunc(serveFiles)))
	routes.Handle("POST /page/login", http.NewCrossOriginProtection().Handler(http.HandlerFunc(p.login)))
	routes.Handle("POST /page/logout", p.Guard.Protect(func(_ http.ResponseWriter, r *http.Request) { p.Guard.End(auth.Bearer(r)) }))
	routes.Handle("POST /page/ticket", p.Guard.Protect(p.ticket))
	routes.Handle("GET /page/state", p.Guard.Protect(p.state))
	c.Add(console.Command{Usage: "login", Help: "print a link that signs in to the web page, once and within 60 s", RunOffLoop: func(_ context.Context, call *console.Call) error {
		call.Printf("%s/#code=%s", cmp.Or(call.Origin(), p.Origin), p.Guard.NewCode())
		return nil
	}})
}

// The session is a bearer token and no cookie, which a browser would also send
// to the resources' HTTP handlers on another port.
func (p *Page) login(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Code string `json:"code"`
	}
	r.Body = http.MaxBytesReader(w, r.Body, 1<<10)
	if !console.ReadJSON(w, r, &request) {
		return
	}
	session, err := p.Guard.Redeem(r.RemoteAddr, request.Code)
	if err != nil {
		auth.Refuse(w, err)
		return
	}
	console.WriteJSON(w, map[string]string{"session": session})
}

func (p *Page) ticket(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Identifier string `json:"identifier"`
		Name       string `json:"name"`
	}
	if !console.ReadJSON(w, r, &request) {
		return
	}
	signed, err := p.Tickets.Sign(request.Identifier, request.Name, p.Host.Now().Add(ticketLife))
	if err = cmp.Or(engine.CheckIdentifier(request.Identifier), err); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	console.WriteJSON(w, map[string]string{"ticket": signed})
}
