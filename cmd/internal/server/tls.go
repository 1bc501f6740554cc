package server

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"
)

// certificateLife is how long a certificate is used before its files are read again, so that a renewal takes
// effect without a restart.
const certificateLife = time.Minute

func (f Folder) hasTLS() bool {
	return f.Config.Network.TLS.Cert != "" || f.Config.Network.TLS.Key != ""
}

func (f Folder) loadCertificate() (*tls.Certificate, error) {
	files := f.Config.Network.TLS
	if files.Cert == "" || files.Key == "" {
		return nil, errors.New("network.tls: give both cert and key")
	}
	pair, err := tls.LoadX509KeyPair(f.Path(files.Cert), f.Path(files.Key))
	if err != nil {
		return nil, fmt.Errorf("network.tls: %w", err)
	}
	return &pair, nil
}

// withTLS returns a listener that serves the folder's certificate.
func (s *server) withTLS(plain net.Listener) (net.Listener, error) {
	current, err := s.loadCertificate()
	if err != nil {
		return nil, err
	}
	renewing := &renewingCertificate{server: s, current: current, readAt: time.Now()}
	return tls.NewListener(plain, &tls.Config{GetCertificate: renewing.get}), nil
}

// renewingCertificate is the folder's certificate, which is read again from time to time.
type renewingCertificate struct {
	server *server

	mutex   sync.Mutex
	current *tls.Certificate
	readAt  time.Time
}

func (c *renewingCertificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if time.Since(c.readAt) <= certificateLife {
		return c.current, nil
	}
	c.readAt = time.Now()
	renewed, err := c.server.loadCertificate()
	if err != nil {
		c.server.log.Warn("the old certificate stays in use: " + err.Error())
		return c.current, nil
	}
	c.current = renewed
	return renewed, nil
}

// clientTLS returns how exec and health check a server's certificate. They accept the folder's own under any
// host name, since they usually reach it at 127.0.0.1. Any other certificate is verified as usual.
func (f Folder) clientTLS(hostName string) *tls.Config {
	data, _ := os.ReadFile(f.Path(f.Config.Network.TLS.Cert))
	own, _ := pem.Decode(data)
	if own == nil {
		return nil
	}
	verify := func(state tls.ConnectionState) error {
		presented := state.PeerCertificates[0]
		if bytes.Equal(presented.Raw, own.Bytes) {
			return nil
		}
		chain := x509.NewCertPool()
		for _, certificate := range state.PeerCertificates[1:] {
			chain.AddCert(certificate)
		}
		_, err := presented.Verify(x509.VerifyOptions{DNSName: hostName, Intermediates: chain})
		return err
	}
	return &tls.Config{InsecureSkipVerify: true, VerifyConnection: verify}
}
