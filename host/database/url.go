package database

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
)

const (
	defaultPort = "3306"
	dialTimeout = 5 * time.Second
)

// ignoredOptions tune other clients. They are accepted so that a URL can be pasted as it is.
var ignoredOptions = []string{
	"ALLOWPUBLICKEYRETRIEVAL", "AUTORECONNECT", "CHARACTERENCODING", "CONNECTIONLIMIT", "CONNECTTIMEOUT",
	"DATESTRINGS", "LOC", "MULTIPLESTATEMENTS", "PARSETIME", "RECONNECT", "SERVERTIMEZONE", "TIMEOUT", "TIMEZONE",
	"USEUNICODE", "WAITFORCONNECTIONS",
}

// collationName splits the name of a collation into its character set and the rest.
var collationName = regexp.MustCompile(`^(utf8mb4|utf8mb3|utf8|latin1|ascii)(_\w+)?$`)

// options has the values from the query of a URL, as they were written. An empty value was not given.
type options struct {
	socket, charset, collation string
	mode, ca, cert, key        string
	ignored                    []string // These are the names of the options that have no effect.
}

// CheckURL returns the error that [Open] would return for an address, without connecting.
func CheckURL(address string) error {
	_, _, err := parseURL(address)
	return err
}

// parseURL returns the driver's settings for a URL, and the names of the options that have no effect. Its error
// quotes no part of the URL, since any part of a mistyped URL may be the password.
func parseURL(address string) (c *mysql.Config, ignored []string, err error) {
	u, err := url.Parse(address)
	if err != nil || !namesDatabase(u) {
		return nil, nil, errors.New(
			"database.url: expected mysql://USER:PASSWORD@HOST:PORT/NAME, with special characters percent-encoded")
	}

	c = mysql.NewConfig()
	c.User = u.User.Username()
	c.Passwd, _ = u.User.Password()
	c.Net = "tcp"
	c.Addr = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPort))
	c.DBName = u.Path[1:]
	c.Timeout = dialTimeout
	// An UPDATE counts the rows that it matched, as scripts expect.
	c.ClientFoundRows = true
	// This applies only to statements that the server will not prepare.
	c.InterpolateParams = true

	o, err := readOptions(u.RawQuery)
	if err == nil {
		err = cmp.Or(o.applyCharset(c), o.applyTLS(c, u.Hostname()), c.Apply(mysql.TinyInt1IsBool(true)))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("database.url: %w", err)
	}
	if o.socket != "" {
		c.Net = "unix"
		c.Addr = o.socket
	}
	return c, o.ignored, nil
}

// namesDatabase reports whether a URL has the right scheme, a host and the name of a database.
func namesDatabase(u *url.URL) bool {
	isMySQL := u.Scheme == "mysql" || u.Scheme == "mariadb"
	return isMySQL && u.Host != "" && len(u.Path) > len("/")
}

// normalize returns an option's name or value without the differences of spelling between clients.
func normalize(text string) string {
	return strings.ToUpper(strings.NewReplacer("-", "", "_", "").Replace(text))
}

// readOptions reads the query of a URL. It takes the names that other clients use for each option.
func readOptions(query string) (o options, err error) {
	given, err := url.ParseQuery(query)
	if err != nil {
		return o, errors.New("expected options as NAME=VALUE&NAME=VALUE, with special characters percent-encoded")
	}

	fields := map[string]*string{
		"SOCKET": &o.socket, "SOCKETPATH": &o.socket,
		"CHARSET": &o.charset, "COLLATION": &o.collation,
		"SSLMODE": &o.mode, "TLS": &o.mode, "SSL": &o.mode, "USESSL": &o.mode,
		"SSLCA": &o.ca, "SSLROOTCERT": &o.ca, "SSLCERT": &o.cert, "SSLKEY": &o.key,
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		field := fields[normalize(name)]
		switch {
		case slices.Contains(ignoredOptions, normalize(name)):
			o.ignored = append(o.ignored, name)
		case field == nil:
			return o, errors.New("the options are charset, collation, socket, ssl-mode, ssl-ca, ssl-cert and ssl-key")
		case *field != "" || len(given[name]) > 1 || given.Get(name) == "":
			return o, fmt.Errorf("give %s one value, under one of its names", name)
		default:
			*field = given.Get(name)
		}
	}
	return o, nil
}

// applyCharset allows only character sets in which escaping a value is safe.
func (o options) applyCharset(c *mysql.Config) error {
	// Some clients take a list of character sets, and some a collation in place of one.
	charset, _, _ := strings.Cut(o.charset, ",")
	found := collationName.FindStringSubmatch(strings.ToLower(cmp.Or(o.collation, charset, "utf8mb4")))
	if found == nil {
		return errors.New("charset must be utf8mb4, utf8, latin1 or ascii, and collation one of theirs")
	}

	charset = found[1]
	if strings.HasPrefix(charset, "utf8") {
		charset = "utf8mb4" // The server's "utf8" has no emoji.
	}
	collation := ""
	if found[2] != "" {
		collation = charset + found[2]
	}
	return c.Apply(mysql.Charset(charset, collation))
}

// applyTLS sets the driver up for the mode of encryption that the options ask for.
func (o options) applyTLS(c *mysql.Config, hostname string) error {
	mode := normalize(o.mode)
	if mode == "" && o.ca+o.cert+o.key != "" {
		mode = "VERIFYIDENTITY"
	}

	settings := &tls.Config{ServerName: hostname}
	checkIssuerOnly := false
	switch mode {
	case "", "DISABLED", "DISABLE", "FALSE":
		return nil
	case "PREFERRED", "PREFER", "REQUIRED", "REQUIRE", "SKIPVERIFY":
		// Whoever names a CA means it to be checked, which a fallback to plain text would get around.
		c.AllowFallbackToPlaintext = strings.HasPrefix(mode, "PREFER") && o.ca == ""
		settings.InsecureSkipVerify = true
		checkIssuerOnly = o.ca != ""
	case "VERIFYCA":
		settings.InsecureSkipVerify = true
		checkIssuerOnly = true
	case "VERIFYIDENTITY", "VERIFYFULL", "TRUE":
	default:
		return errors.New("ssl-mode must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY")
	}

	if checkIssuerOnly {
		settings.VerifyConnection = func(state tls.ConnectionState) error {
			return verifyIssuer(state.PeerCertificates, settings.RootCAs)
		}
	}
	c.TLS = settings
	return o.loadCertificates(settings)
}

// loadCertificates reads the files that the options name.
func (o options) loadCertificates(settings *tls.Config) error {
	if o.ca != "" {
		pem, err := os.ReadFile(o.ca)
		if err != nil {
			return fmt.Errorf("ssl-ca: %w", withoutPath(err))
		}
		settings.RootCAs = x509.NewCertPool()
		if !settings.RootCAs.AppendCertsFromPEM([]byte(strings.TrimPrefix(string(pem), "\ufeff"))) {
			return errors.New("ssl-ca: the file has no certificate in PEM form")
		}
	}
	if o.cert != "" || o.key != "" {
		pair, err := tls.LoadX509KeyPair(o.cert, o.key)
		if err != nil {
			return fmt.Errorf("ssl-cert and ssl-key: %w", withoutPath(err))
		}
		settings.Certificates = []tls.Certificate{pair}
	}
	return nil
}

// verifyIssuer checks who signed the server's certificate, whatever name is in it.
func verifyIssuer(chain []*x509.Certificate, roots *x509.CertPool) error {
	intermediates := x509.NewCertPool()
	for _, certificate := range chain[1:] {
		intermediates.AddCert(certificate)
	}
	_, err := chain[0].Verify(x509.VerifyOptions{Roots: roots, Intermediates: intermediates})
	return err
}

// withoutPath returns the cause of a file's error without the path, which is a part of the URL.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
