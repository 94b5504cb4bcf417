package compat

import (
	"cmp"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/emulator/emulator/fakes"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

var (
	recordAs   = flag.String("record", "", "keep the records that TestRecord makes, under a release's `name`")
	recordFrom = flag.String("from", thisTree, "the `checkout` that TestRecord records")
)

// TestRecord makes the records of a release. Without -record it shows that those of this tree would be complete.
func TestRecord(t *testing.T) {
	records := t.TempDir()
	if *recordAs != "" {
		records = filepath.Join("testdata/releases", *recordAs)
		check(t, os.Mkdir(records, 0o755)) // a record is never written again
	}
	p := build(t, *recordFrom)
	surfaceOf(importable(t, *recordFrom), nil).write(t, records, apiFile)
	for file, list := range interfaces {
		list(t, p).write(t, records, file)
	}

	s := p.serve(t, "--state", filepath.Join(records, stateFile), "--ca-dir", filepath.Join(records, caFolder))
	fail(t, unsteeredRoutes(s))
	s.do(call{path: "/ca.pem"})
	var lines []string
	for _, c := range makeWorld(s) {
		read := jsontree.Record().With("api", jsontree.Text(c.api)).With("path", jsontree.Text(c.path))
		lines = append(lines, read.With("answer", s.do(c)).String())
	}
	check(t, os.WriteFile(filepath.Join(records, answersFile), []byte("[\n"+strings.Join(lines, ",\n")+"\n]\n"), 0o644))
	fail(t, missingKinds(s.do(call{path: "/snapshot"})))
	if *recordAs != "" {
		check(t, s.process.Process.Signal(os.Interrupt))
		check(t, s.process.Wait())
	}
}

// makeWorld takes the steps of the world, and returns its reads.
func makeWorld(s served) (reads []call) {
	var last string
	for _, step := range world {
		if step.verb != "" {
			step.path, step.body = strings.Replace(step.path, "LAST", last, 1), strings.Replace(step.body, "LAST", last, 1)
			answer := s.do(step.call)
			last = cmp.Or(answer.At("response.name").Text, answer.Get("name").Text)
		}
		if step.read != "" {
			reads = append(reads, call{api: step.api, path: strings.Replace(step.read, "LAST", last, 1)})
		}
	}
	return reads
}

// neverPending are the events that run before the request that causes them ends, so that no snapshot holds one.
var neverPending = []string{"dataproc.job-starts", "dataproc.workflow-moves"}

// needKubernetes are the tables that only --kubernetes writes. Package server's tests open a snapshot that has them.
var needKubernetes = []string{"gke.access", "gke.endpoint-address"}

func missingKinds(snapshot jsontree.Value) (missing []string) {
	text := snapshot.String()
	for _, a := range fakes.APIs(inside.Key{}) {
		kinds := slices.Collect(maps.Keys(a.Events))
		for _, kind := range slices.Concat(a.Resources, a.Bookkeeping) {
			kinds = append(kinds, kind.Name)
		}
		for _, kind := range kinds {
			if !strings.Contains(text, `"kind":"`+kind+`"`) && !slices.Contains(slices.Concat(neverPending, needKubernetes), kind) {
				missing = append(missing, "no step of the world leaves a "+kind)
			}
		}
	}
	return missing
}
