package main

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/emulator/emulator/internal/triage/report"
)

const (
	remoteTimeout = 5 * time.Second
	maxAnswer     = 1 << 20
)

// remoteFlag names an emulator that already runs.
type remoteFlag struct{ address string }

func (f *remoteFlag) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.address, "url", "", "the emulator's `address` (default $EMULATOR_URL, else $EMULATOR_LISTEN, else "+defaultAddress+")")
}

// url returns the plain address. Where a server listens on every interface, loopback reaches it.
func (f *remoteFlag) url() (*url.URL, error) {
	text := cmp.Or(f.address, os.Getenv("EMULATOR_URL"), os.Getenv("EMULATOR_LISTEN"), defaultAddress)
	host := strings.TrimSuffix(strings.TrimPrefix(text, "http://"), "/")
	parsed, err := url.Parse("http://" + host)
	if err != nil || host == "" || parsed.Host != host {
		return nil, fmt.Errorf("%q is not an emulator's address: write it as http://%s", text, defaultAddress)
	}
	port := cmp.Or(parsed.Port(), "80") // gRPC clients assume none for a proxy
	if name := parsed.Hostname(); name == "" || net.ParseIP(name).IsUnspecified() {
		parsed.Host = net.JoinHostPort("127.0.0.1", port)
	} else {
		parsed.Host = net.JoinHostPort(name, port)
	}
	return parsed, nil
}

// getControl reads a control route, past any proxy and following no redirect.
func getControl(base *url.URL, route string) ([]byte, error) {
	client := http.Client{
		Timeout: remoteTimeout, Transport: &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	address := base.String() + "/_emulator/" + route
	response, err := client.Get(address)
	if err != nil {
		return nil, fmt.Errorf("no emulator answers at %s: %w", base, rootCause(err))
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", address, err)
	}
	if response.StatusCode != http.StatusOK {
		said := report.Printable(strings.Join(strings.Fields(string(body)), " "))
		return nil, fmt.Errorf("%s answered %d: %.400s", address, response.StatusCode, said)
	}
	return body, nil
}
