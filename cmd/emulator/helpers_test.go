package main

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// request is the scripts' HTTP client: request [VERB URL BODY]... It prints each
// status and answer. A URL that is only a path goes to $EMULATOR_URL.
func request() {
	roots := x509.NewCertPool()
	bundle, _ := os.ReadFile(os.Getenv("SSL_CERT_FILE"))
	roots.AppendCertsFromPEM(bundle)
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: roots}}}
	for args := os.Args[1:]; len(args) > 0; args = args[3:] {
		address := args[1]
		if strings.HasPrefix(address, "/") {
			address = os.Getenv("EMULATOR_URL") + address
		} else if !strings.HasPrefix(os.Getenv("HTTPS_PROXY"), "http://127.0.0.1:") {
			log.Fatalf("%s would not reach an emulator", address)
		}
		r, err := http.NewRequest(args[0], address, strings.NewReader(args[2]))
		if err != nil {
			log.Fatal(err)
		}
		r.Header.Set("Content-Type", "application/json")
		response, err := client.Do(r)
		if err != nil {
			log.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		fmt.Printf("status %d\n%s\n", response.StatusCode, body)
	}
}

// served is an "emulator serve" process.
type served struct {
	*exec.Cmd
	url  string
	log  *bufio.Reader // what follows the first line
	pipe io.Closer
}

var listeningAt = regexp.MustCompile(`listening.*(http://[\d.:]+)`)

// startServe serves on a free port, and returns once it listens.
func startServe(folder string, env []string, args ...string) (*served, error) {
	s := &served{Cmd: exec.Command("emulator", append([]string{"serve"}, args...)...)}
	s.Dir, s.Env = folder, append(append(os.Environ(), "EMULATOR_LISTEN=127.0.0.1:0"), env...)
	pipe, err := s.StderrPipe()
	if err == nil {
		err = s.Start()
	}
	if err != nil {
		return nil, err
	}
	s.log, s.pipe = bufio.NewReader(pipe), pipe
	line, _ := s.log.ReadString('\n')
	found := listeningAt.FindStringSubmatch(line)
	if found == nil {
		s.kill()
		return nil, fmt.Errorf("serve said %q", line)
	}
	s.url = found[1]
	return s, nil
}

func (s *served) kill() {
	_ = s.Process.Kill() // it may have ended
	_ = s.Wait()
}

// serveInScript is the command "serve [NAME=value]... [flag]...". It sets
// $EMULATOR_URL and $ADDRESS, and the server lives as long as the script.
func serveInScript(ts *testscript.TestScript, _ bool, args []string) {
	var env []string
	for ; len(args) > 0 && strings.HasPrefix(args[0], "EMULATOR_"); args = args[1:] {
		env = append(env, args[0])
	}
	s, err := startServe(ts.MkAbs("."), env, args...)
	ts.Check(err)
	ts.Defer(s.kill)
	ts.Setenv("EMULATOR_URL", s.url)
	ts.Setenv("ADDRESS", strings.TrimPrefix(s.url, "http://"))
}
