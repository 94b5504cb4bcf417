package server_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/emulator/emulator/internal/testkit/schematest"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server"
)

var fractionsOfSeconds = regexp.MustCompile(`\.\d{9}Z`)

// contentsOf leaves out the order of objects: an operation and its request id may be forgotten in either.
func contentsOf(snapshot string) string {
	var lines []string
	for _, project := range jsontree.MustParse(snapshot).Get("projects").Items {
		lines = append(lines, project.Without("objects").String())
		for _, object := range project.Get("objects").Items {
			lines = append(lines, object.String())
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// A create that takes no time is not stored in its passing state. One that takes a nanosecond is.
func TestPropertyACreateThatTakesNoTimeEndsAsAnyOther(t *testing.T) {
	t.Parallel()
	instant, scheduled, author := start(t), start(t), author{saved: start(t).snapshot()}
	creates := slices.DeleteFunc(slices.Clone(allRPCs()), func(r rpc) bool { return r.RPC != "CreateCluster" })
	accepted := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		a := author.begin(t, instant, scheduled)
		m, fails := a.complete(madeUp{rpc: schematest.Pick(a.Maker, creates...)}), a.IntN(4) == 0
		outcome := func(r rig, takes string) string {
			var err error
			if m.takes = takes; fails {
				_, err = r.AddFault(server.Fault{FailOperation: &server.Status{}})
			}
			answer := m.send(r)
			if err = errors.Join(err, r.Advance(server.AllProjects, time.Microsecond)); err != nil {
				t.Fatal(err)
			}
			if answer.Status == 200 {
				accepted[m.api.Name]++
			}
			return fractionsOfSeconds.ReplaceAllString(answer.Body+contentsOf(r.snapshot()), "Z")
		}
		if wanted, got := outcome(scheduled, "1ns"), outcome(instant, "0s"); got != wanted {
			t.Fatalf("%v: %s", m, firstDifference(wanted, got))
		}
	})
	if !t.Failed() && (accepted["dataproc"] == 0 || accepted["container"] == 0) {
		t.Errorf("the creates that were accepted are %v", accepted)
	}
}
