package server_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"pgregory.net/rapid"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/testkit/schematest"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/server"
)

// These tests are the ones to run under the race detector. -short cuts them to a fifth.

func TestPropertyNothingPanicsAndARefusalChangesNothing(t *testing.T) {
	t.Parallel()
	r, author := start(t), newAuthor(t)
	accepted, refused := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		a := author.begin(t, r)
		before := a.saved
		for range 12 {
			var ok bool
			if before, ok = sendSafely(t, r, a.request(), before); ok {
				accepted++
			} else {
				refused++
			}
		}
		if err := r.Advance(server.AllProjects, 30*24*time.Hour); err != nil {
			t.Fatal(err)
		}
		r.snapshot()
		for _, exchange := range r.Journal(server.AllProjects) {
			if report := r.panicReport(); report != "" || strings.Contains(exchange.Error, "has a bug") {
				t.Fatalf("explaining %s %s, or running its events: %s%s", exchange.Path, exchange.Sent, exchange.Error, report)
			}
		}
	})
	if t.Logf("%d requests were accepted and %d refused", accepted, refused); !t.Failed() && min(accepted, refused) < (accepted+refused)/5 {
		t.Error("the generator no longer reaches both outcomes")
	}
}

// sendSafely fails on a panic, a 500, or a refusal that changes the state. It returns the state afterwards.
func sendSafely(t rapid.TB, r rig, m madeUp, before string) (after string, accepted bool) {
	answer := m.send(r)
	after, accepted = r.snapshot(), answer.Status == 200
	if report := r.panicReport(); report != "" || answer.Status == 500 || !json.Valid([]byte(answer.Body)) {
		t.Fatalf("%v\ngot %d %s\n%s", m, answer.Status, answer.Body, report)
	}
	if !accepted && after != before {
		t.Fatalf("%v\nwas refused and changed the state: %s", m, answer.Body)
	}
	return after, accepted
}

// The property above picks methods by chance, and sends only what fits their types.
func TestPropertyEveryRouteTakesWellFormedAndDamagedRequests(t *testing.T) {
	t.Parallel()
	r, a := start(t), newAuthor(t)
	a.Maker = &schematest.Maker{Rand: rand.New(rand.NewPCG(1, 2)), Words: words}
	state := ""
	for i, rpc := range allRPCs() {
		if i%10 == 0 { // before the deletes have left nothing to act on
			check(t, r.Load(strings.NewReader(a.saved)))
			state = r.snapshot()
		}
		m := a.complete(madeUp{rpc: rpc, takes: "0s"})
		damaged := m
		damaged.request = a.damage(m.request)
		state, _ = sendSafely(t, r, damaged, state)
		state, _ = sendSafely(t, r, m, state)
	}
}

func TestPropertyRESTAndGRPCAgree(t *testing.T) {
	t.Parallel()
	overREST, overGRPC, author := start(t), start(t), newAuthor(t)
	rapid.Check(t, func(t *rapid.T) {
		a := author.begin(t, overREST, overGRPC)
		a.DeclaredOnly = true
		for range 12 {
			m := a.request()
			if m.fullMethod == "" || m.BetaOnly {
				continue
			}
			answer := m.send(overREST)
			got, err := m.overGRPC(metadata.AppendToOutgoingContext(t.Context(), api.OperationTimeHeader, m.takes), overGRPC.conn, m.request)
			if s := status.Convert(err); runtime.HTTPStatusFromCode(s.Code()) != answer.Status || (err != nil && s.Message() != answer.At("error.message").Text) {
				t.Fatalf("%v\ngot %v over gRPC, and over REST %s", m, err, answer.Body)
			}
			if err != nil {
				continue
			}
			wire, err := restjson.Dialect{}.Wire(m.output, answer.Value)
			if public := (restjson.Dialect{}).Print(m.output, m.output.Strip(wire)); err != nil || string(public) != got.String() {
				t.Fatalf("%v\ngot over gRPC\n%s\nand over REST\n%s, %v", m, got, public, err)
			}
		}
		if overREST.snapshot() != overGRPC.snapshot() {
			t.Fatalf("the two protocols left different states: %s", firstDifference(overREST.snapshot(), overGRPC.snapshot()))
		}
	})
}

func firstDifference(a, b string) string {
	i := 0
	for i < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	return fmt.Sprintf("after %s\nthere is %.200q\nand %.200q", a[max(0, i-300):i], a[i:], b[i:])
}

func TestPropertyARestoredEmulatorReadsAndGoesOnTheSame(t *testing.T) {
	t.Parallel()
	original, restored, author := start(t), start(t), newAuthor(t)
	rapid.Check(t, func(t *rapid.T) {
		a := author.begin(t, original)
		for range 8 {
			a.request().send(original)
		}
		restored.Reset(server.AllProjects)
		if err := restored.Load(strings.NewReader(original.snapshot())); err != nil {
			t.Fatal(err)
		}
		for _, by := range []time.Duration{0, schematest.Pick(a.Maker, 5*time.Minute, time.Hour, 48*time.Hour)} {
			if err := errors.Join(original.Advance("p", by), restored.Advance("p", by)); err != nil {
				t.Fatal(err)
			}
			m := a.request()
			wanted, got := append(original.readEverything(), m.send(original)), append(restored.readEverything(), m.send(restored))
			for i := range wanted {
				if got[i].Body != wanted[i].Body {
					t.Fatalf("%v later: %s", by, firstDifference(wanted[i].Body, got[i].Body))
				}
			}
		}
		if original.snapshot() != restored.snapshot() {
			t.Fatal(firstDifference(original.snapshot(), restored.snapshot()))
		}
	})
}

func TestConcurrentWritesAreAllKept(t *testing.T) {
	const writers, rounds = 8, 10
	r := start(t)
	r.dataproc.Do("POST", clusters, `{"clusterName": "c"}`)
	r.gke.Do("POST", gkeClusters, `{"cluster": {"name": "c", "initialNodeCount": 1}}`)
	var group sync.WaitGroup
	for writer := range writers {
		group.Go(func() {
			for round := range rounds {
				id := fmt.Sprintf("w%d-%d", writer, round)
				r.gke.Try("POST", gkeClusters+"/c/nodePools", `{"nodePool": {"name": "`+id+`"}}`).Has(want{"error": ""})
				r.control.Try("POST", "/_emulator/drift", `{"resource": "`+clusters+`/c", "patch": {"config": {"gceClusterConfig": {"metadata": {"`+id+`": ""}}}}}`)
				if _, err := r.call(t.Context(), "ClusterController/UpdateCluster",
					`{`+inRegion+`, "clusterName": "c", "updateMask": "labels", "cluster": {"labels": {"last": "`+id+`"}}}`); err != nil {
					t.Error(err)
				}
				r.dataproc.Try("GET", clusters+"/c", "").Has(want{"config.gceClusterConfig.metadata." + id: `""`})
			}
			r.control.Try("GET", "/_emulator/journal?last=3", "").Has(want{"error": ""})
			r.snapshot()
		})
	}
	group.Wait()
	for what, count := range map[string]int{
		"node pools":    len(r.gke.Get(gkeClusters+"/c").Get("nodePools").Items) - 1,
		"metadata keys": len(r.dataproc.Get(clusters + "/c").At("config.gceClusterConfig.metadata").Members),
		"operations":    len(r.dataproc.Get(region+"/operations").Get("operations").Items) - 1,
	} {
		if count != writers*rounds {
			t.Errorf("%d %s were added, want %d", count, what, writers*rounds)
		}
	}
}

func TestPropertyPagingNeitherRepeatsNorSkipsUnderConcurrentDeletes(t *testing.T) {
	t.Parallel()
	r := start(t)
	collections := []struct{ path, key, id, create, body string }{
		{clusters, "clusters", "clusterName", "", `{"clusterName": "ID"}`},
		{location + "/batches", "batches", "name", "?batchId=ID", `{"sparkBatch": {"mainClass": "a.B"}}`}, // newest first
	}
	const size = 10
	id := func(i int) string { return fmt.Sprintf("item-%d", i) }
	for i := range size {
		for _, c := range collections {
			r.dataproc.Do("POST", strings.Replace(c.path+c.create, "ID", id(i), 1), strings.Replace(c.body, "ID", id(i), 1))
			check(t, r.Advance("p", time.Duration(i%2)*time.Second))
		}
	}
	author := author{saved: r.snapshot()}
	rapid.Check(t, func(t *rapid.T) {
		a := author.begin(t, r)
		c, order, doomed := schematest.Pick(a.Maker, collections...), a.Perm(size), a.IntN(size)
		var deleter sync.WaitGroup
		var seen []string
		for token, next := "", 0; ; {
			// One delete races with each page, and has ended before the page after it.
			if deleter.Wait(); next < doomed {
				victim := id(order[next])
				deleter.Go(func() { r.dataproc.Try("DELETE", c.path+"/"+victim, "").Has(want{"error": ""}) })
				next++
			}
			page := r.dataproc.Get(fmt.Sprintf("%s?pageSize=%d&pageToken=%s", c.path, 1+a.IntN(4), url.QueryEscape(token)))
			for _, item := range page.Get(c.key).Items {
				seen = append(seen, names.Last(item.Get(c.id).Text))
			}
			if token = page.Get("nextPageToken").Text; token == "" {
				break
			}
		}
		deleter.Wait()
		skipped := slices.ContainsFunc(order[doomed:], func(i int) bool { return !slices.Contains(seen, id(i)) })
		if skipped || len(slices.Compact(slices.Sorted(slices.Values(seen)))) != len(seen) {
			t.Fatalf("%s: saw %v while deleting %v", c.key, seen, order[:doomed])
		}
	})
}
