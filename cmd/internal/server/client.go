package server

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/readyroom/readyroom/cmd/internal/secrets"
)

// Ask sends a request to the folder's running server, or to the one at an
// address. With a body it is a POST that has the token. The error is for getting no answer.
func (f Folder) Ask(ctx context.Context, address, route string, body []byte) (status int, answer []byte, err error) {
	noted, _ := os.ReadFile(filepath.Join(f.Dir, secrets.DirName, addressFile))
	origin, method := f.originOf(cmp.Or(address, strings.TrimSpace(string(noted)), f.Config.Network.Listen)), http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, origin+route, bytes.NewReader(body))
	if err != nil {
		return 0, nil, errors.New("--addr: expected HOST:PORT or https://HOST:PORT")
	}
	if body != nil {
		request.Header.Set("Authorization", "Bearer "+secrets.Token.Find(f.Dir))
	}
	transport := &http.Transport{TLSClientConfig: f.trust(request.URL.Hostname())}
	defer transport.CloseIdleConnections()
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0, nil, fmt.Errorf("no answer from %s: %w", request.URL.Host, err)
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

// trust takes the folder's own certificate under any name, and others as usual.
func (f Folder) trust(name string) *tls.Config {
	data, _ := os.ReadFile(f.Path(f.Config.Network.TLS.Cert))
	own, _ := pem.Decode(data)
	if own == nil {
		return nil
	}
	return &tls.Config{InsecureSkipVerify: true, VerifyConnection: func(state tls.ConnectionState) error {
		if bytes.Equal(state.PeerCertificates[0].Raw, own.Bytes) {
			return nil
		}
		chain := x509.NewCertPool()
		for _, certificate := range state.PeerCertificates[1:] {
			chain.AddCert(certificate)
		}
		_, err := state.PeerCertificates[0].Verify(x509.VerifyOptions{DNSName: name, Intermediates: chain})
		return err
	}}
}
