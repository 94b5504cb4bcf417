package compat

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

const (
	stateFile   = "state.json"   // the world, as serve --state left it
	answersFile = "answers.json" // what the release read from it
	caFolder    = "ca"
)

// copyOf keeps a test from writing to the records.
func copyOf(t *testing.T, records string) string {
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS(records)))
	return folder
}

func TestSavedStateOpensWhole(t *testing.T) {
	eachRelease(t, func(t *testing.T, records string) {
		p, saved := build(t, thisTree), readFile(t, records, stateFile)
		for way, open := range map[string]func(*testing.T) served{
			"state": func(t *testing.T) served { return p.serve(t, "--state", filepath.Join(copyOf(t, records), stateFile)) },
			"load":  func(t *testing.T) served { return p.serve(t, "--load", filepath.Join(records, stateFile)) },
			"route": func(t *testing.T) served {
				s := p.serve(t)
				s.do(call{verb: "POST", path: "/snapshot", body: saved})
				return s
			},
		} {
			t.Run(way, func(t *testing.T) {
				s := open(t)
				fail(t, contentsOf(jsontree.MustParse(saved)).brokenBy(contentsOf(s.do(call{path: "/snapshot"}))))
				checkAnswers(t, s, jsontree.MustParse(readFile(t, records, answersFile)))
				checkOutcomes(t, s)
			})
		}
	})
}

// contentsOf lists each value in a snapshot's objects and events, whichever project holds them.
func contentsOf(snapshot jsontree.Value) listing {
	l := listing{}
	for _, project := range snapshot.Get("projects").Items {
		for _, item := range append(project.Get("objects").Items, project.Get("events").Items...) {
			l.addValues(item.Get("kind").Text+" "+item.Get("name").Text+" ", item)
		}
	}
	return l
}

func (l listing) addValues(path string, value jsontree.Value) {
	for i, item := range value.Items {
		l.addValues(path+"["+strconv.Itoa(i)+"]", item)
	}
	for _, m := range value.Members {
		l.addValues(path+"."+m.Key, m.Value)
	}
	if l[path] = kindNames[value.Kind]; value.Kind < jsontree.Array {
		l[path] = value.String()
	}
}

func checkAnswers(t *testing.T, s served, answers jsontree.Value) {
	then, now := listing{}, listing{}
	for _, read := range answers.Items {
		c := call{api: read.Get("api").Text, path: read.Get("path").Text}
		then.addValues(c.String()+" ", read.Get("answer"))
		now.addValues(c.String()+" ", s.do(c))
	}
	fail(t, then.brokenBy(now))
}

func checkOutcomes(t *testing.T, s served) {
	for _, o := range outcomes {
		if o.after != "" {
			s.do(call{verb: "POST", path: "/clock?project=p", body: fmt.Sprintf(`{"advance": %q}`, o.after)})
		}
		if _, answer := s.try(call{api: o.api, path: o.path}); answer.At(o.field).Text != o.want {
			t.Errorf("%s: %s is %s, want %s", o.path, o.field, answer.At(o.field), o.want)
		}
	}
	for _, operation := range s.do(call{api: "dataproc", path: region + "/operations"}).Get("operations").Items {
		if !operation.Get("done").True() {
			t.Errorf("%s never ends", operation.Get("name"))
		}
	}
}

func TestSavedCAStillSigns(t *testing.T) {
	const host = "dataproc.googleapis.com"
	eachRelease(t, func(t *testing.T, records string) {
		saved, folder := readFile(t, records, caFolder, "ca.pem"), filepath.Join(copyOf(t, records), caFolder)
		s := build(t, thisTree).serve(t, "--ca-dir", folder)
		if offered := s.do(call{path: "/ca.pem"}).Text; offered != strconv.Quote(saved) || readFile(t, folder, "ca.pem") != saved {
			t.Errorf("the CA is now %s", strings.Trim(offered, `"`))
		}
		block, _ := pem.Decode([]byte(saved))
		ca, err := x509.ParseCertificate(block.Bytes)
		check(t, err)
		// A full verification would look at the dates, and begin to fail when the saved CA is ten years old.
		connection, err := tls.Dial("tcp", s.address, &tls.Config{ServerName: host, InsecureSkipVerify: true})
		check(t, err)
		defer func() { _ = connection.Close() }()
		leaf := connection.ConnectionState().PeerCertificates[0]
		check(t, leaf.CheckSignatureFrom(ca))
		check(t, leaf.VerifyHostname(host))
	})
}
