package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/clitest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// nginxFrame holds the manual's server block, and keeps all of nginx's files in its own folder.
const nginxFrame = `daemon off;
master_process off;
pid nginx.pid;
events {}
http {
	access_log off;
	client_body_temp_path .;
	proxy_temp_path .;
	fastcgi_temp_path .;
	uwsgi_temp_path .;
	scgi_temp_path .;
	%s
}`

// proxied is a server behind a real nginx, both set up as the manual says.
type proxied struct {
	*clitest.Command
	t *testing.T
	// front is where nginx listens. Clients reach it under the name example.com.
	front string
}

const publicPage = "https://example.com/game"

// startBehindNginx takes pairs of old and new text for nginx's set-up, and arguments for the server.
func startBehindNginx(t *testing.T, changes []string, args ...string) proxied {
	enginetest.NeedProgram(t, "nginx")
	dir := clitest.CopyExample(t, "lobby")
	clitest.WriteFile(t, filepath.Join(dir, "server.jsonc"), blocksOf(t, "docs/network.md", "jsonc")[0])
	p := proxied{Command: clitest.Start(t, dir, args...), t: t, front: enginetest.FreeAddress(t)}

	home := t.TempDir()
	writeCertificate(t, filepath.Join(home, "fullchain.pem"), filepath.Join(home, "privkey.pem"))
	changes = append(changes, "443", p.front, "127.0.0.1:7777", p.Address, "/etc/ssl/example.com", home)
	block := strings.NewReplacer(changes...).Replace(blocksOf(t, "docs/network.md", "nginx")[0])
	clitest.WriteFile(t, filepath.Join(home, "nginx.conf"), fmt.Sprintf(nginxFrame, block))

	nginx := exec.CommandContext(t.Context(), "nginx", "-p", home, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = os.Stderr
	clitest.Must(t, nginx.Start())
	t.Cleanup(func() { _ = nginx.Wait() })
	clitest.Eventually(t, func() string { return "nginx does not listen" }, func() bool {
		socket, err := net.Dial("tcp", p.front)
		return err == nil && socket.Close() == nil
	})
	return p
}

// clientAt returns an HTTP client on an address of loopback.
func (p proxied) clientAt(address string) *http.Client {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(address)}}
	transport := &http.Transport{
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return dialer.DialContext(ctx, network, p.front)
		},
	}
	p.t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport}
}

// fromThePage has the headers of a browser on the public page, and an address that the client has made up.
func fromThePage() http.Header {
	return http.Header{"Origin": {"https://example.com"}, "X-Forwarded-For": {"192.0.2.1"}}
}

func (p proxied) request(address, method, route, body string) (status int, answer string) {
	request, err := http.NewRequest(method, publicPage+route, strings.NewReader(body))
	clitest.Must(p.t, err)
	request.Header = fromThePage()
	response, err := p.clientAt(address).Do(request)
	clitest.Must(p.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	clitest.Must(p.t, err)
	return response.StatusCode, string(text)
}

func (p proxied) play(address string) (*websocket.Conn, error) {
	options := &websocket.DialOptions{HTTPClient: p.clientAt(address), HTTPHeader: fromThePage()}
	socket, _, err := websocket.Dial(p.t.Context(), publicPage+"/play", options)
	if err == nil {
		p.t.Cleanup(func() { _ = socket.CloseNow() })
	}
	return socket, err
}

func TestOperatorsSignInThroughNginx(t *testing.T) {
	p := startBehindNginx(t, nil)
	for _, route := range []string{"", "/", "/static/app.js", "/healthz"} {
		if status, _ := p.request("127.0.0.2", http.MethodGet, route, ""); status != http.StatusOK {
			t.Errorf("%q: got %d", route, status)
		}
	}

	p.TypeLine("login")
	link, _ := p.Await(p.Replies, "#code=")
	code, isPublic := strings.CutPrefix(link, publicPage+"/#code=")
	if !isPublic {
		t.Fatalf("the link is %s", link)
	}

	// One client's wrong guesses do not slow another's.
	signIn := func(address, code string) string {
		status, _ := p.request(address, http.MethodPost, "/page/login", `{"code": "`+code+`"}`)
		return fmt.Sprint(status)
	}
	for range 10 {
		signIn("127.0.0.2", "wrong")
	}
	statuses := []string{signIn("127.0.0.2", "wrong"), signIn("127.0.0.3", "wrong"), signIn("127.0.0.3", code)}
	hosttest.ExpectLines(t, statuses, "429", "401", "200")
}

func TestAQuietPlayerOutlastsNginxsTimeout(t *testing.T) {
	const nginxTimeout = 2 * time.Second
	changes := []string{"proxy_read_timeout 15m", "proxy_read_timeout " + nginxTimeout.String()}
	p := startBehindNginx(t, changes, "--set", "network.silenceTimeoutSeconds=2")
	socket, err := p.play("127.0.0.2")
	clitest.Must(t, err)
	send := func(frame string) { clitest.Must(t, socket.Write(t.Context(), websocket.MessageText, []byte(frame))) }
	send(`["session:hello", {"name": "Ada"}]`)

	// The client says nothing more until nginx's time has passed, and only reads.
	time.AfterFunc(nginxTimeout*3/2, func() { p.TypeLine("say still here") })
	for heard := ""; !strings.Contains(heard, "still here"); {
		_, frame, err := socket.Read(t.Context())
		clitest.Must(t, err)
		heard = string(frame)
	}

	other, err := p.play("127.0.0.3")
	clitest.Must(t, err)
	clitest.Must(t, other.Write(t.Context(), websocket.MessageText, []byte("{}")))
	p.Await(p.Log, "refused a connection from 127.0.0.3:0")
}

func TestTheLogExplainsAProxyThatIsSetUpWrongly(t *testing.T) {
	noUpgrade := startBehindNginx(t, []string{"proxy_set_header Upgrade $http_upgrade;", ""})
	if _, err := noUpgrade.play("127.0.0.2"); err == nil {
		t.Error("a WebSocket opened without an upgrade")
	}
	noUpgrade.Await(noUpgrade.Log, "pass on the headers Upgrade and Connection")

	unknown := startBehindNginx(t, nil, "--set", "network.publicUrl=", "--set", "network.trustedProxies=")
	if _, err := unknown.play("127.0.0.2"); err == nil {
		t.Error("a page of an unknown origin connected")
	}
	unknown.Await(unknown.Log, "add it to network.trustedProxies")
	unknown.Await(unknown.Log, "set network.publicUrl")
}
