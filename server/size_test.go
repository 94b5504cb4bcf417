package server_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"runtime"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// allocated returns the bytes that work asks for. No other test may be running.
func allocated(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func withBucket(t *testing.T) (rig, apitest.Client) {
	r := start(t)
	r.dataproc.API("storage").Do("POST", "/storage/v1/b?project=p", `{"name": "mine"}`)
	return r, r.dataproc.API("storage")
}

func beginUpload(t *testing.T, storage apitest.Client) string {
	location, err := url.Parse(storage.Do("POST", "/upload/storage/v1/b/mine/o?uploadType=resumable", `{"name": "o"}`).Header.Get("Location"))
	check(t, err)
	return location.RequestURI()
}

func TestStorageTouchesOnlyTheBytesThatARequestIsAbout(t *testing.T) {
	const size, chunkSize = 4 << 20, 16 << 10
	_, storage := withBucket(t)
	upload, chunk := beginUpload(t, storage), strings.Repeat("x", chunkSize)
	send := func(first int) {
		storage.With("Content-Range", fmt.Sprintf("bytes %d-%d/%d", first, first+chunkSize-1, 2*size)).Do("PUT", upload, chunk)
	}
	storage.With("Content-Range", "bytes 0-/*").Do("PUT", upload, strings.Repeat("x", size))
	if took := allocated(func() { send(size) }); took > size/8 {
		t.Errorf("a small chunk of a large upload took %d bytes", took)
	}
	storage.Do("PUT", upload, "").Has(want{"size": fmt.Sprintf(`"%d"`, size+chunkSize)})
	if took := allocated(func() { storage.With("Range", "bytes=10-19").Get("/storage/v1/b/mine/o/o?alt=media") }); took > size/8 {
		t.Errorf("ten bytes of a large object took %d", took)
	}
}

func TestAChunkThatIsSentAgainReplacesWhatFollowsIt(t *testing.T) {
	r, storage := withBucket(t)
	upload := beginUpload(t, storage)
	for _, chunk := range [][2]string{{"0-2/*", "abc"}, {"3-5/*", "def"}, {"6-8/*", "ghi"}, {"4-5/6", "EF"}} {
		check(t, r.Load(strings.NewReader(r.snapshot())))
		storage.With("Content-Range", "bytes "+chunk[0]).Do("PUT", upload, chunk[1])
	}
	if got := storage.Get("/storage/v1/b/mine/o/o?alt=media").Body; got != "abcdEF" || strings.Contains(r.snapshot(), "upload") {
		t.Errorf("the object holds %q, in %s", got, r.snapshot())
	}
}

func TestAnUploadInAnEarlySnapshotGoesOn(t *testing.T) {
	r, storage := withBucket(t)
	const early = `{"kind": "storage.upload", "name": "id", "value": {"metadata": {"name": "o"}, "content": "YWJj"}},`
	check(t, r.Load(strings.NewReader(strings.Replace(r.snapshot(), `"objects": [`, `"objects": [`+early, 1))))
	for _, chunk := range [][2]string{{"3-4/*", "de"}, {"5-5/6", "f"}} {
		storage.With("Content-Range", "bytes "+chunk[0]).Do("PUT", "/upload/storage/v1/b/mine/o?uploadType=resumable&upload_id=id", chunk[1])
	}
	if got := storage.Get("/storage/v1/b/mine/o/o?alt=media").Body; got != "abcdef" {
		t.Errorf("the object holds %q", got)
	}
}

func TestAnUnfinishedUploadGoesWithItsBucket(t *testing.T) {
	r, storage := withBucket(t)
	upload := beginUpload(t, storage)
	storage.With("Content-Range", "bytes 0-2/*").Do("PUT", upload, "abc")
	storage.Do("DELETE", "/storage/v1/b/mine", "")
	if left := r.snapshot(); strings.Contains(left, "storage.") {
		t.Errorf("the bucket left %s", left)
	}
	storage.Do("POST", "/storage/v1/b?project=p", `{"name": "mine"}`)
	storage.Try("PUT", upload, "").Refused(404, "No such upload")
}

const largeCount, largeSize = 16, 1 << 20

// withLargeClusters makes that many clusters of each API, each of that size, and as many large entries in the journal.
func withLargeClusters(t *testing.T) rig {
	r, filler := start(t), strings.Repeat("x", largeSize)
	for i := range largeCount {
		r.dataproc.Do("POST", clusters, fmt.Sprintf(`{"clusterName": "c%02d"}`, i))
		check(t, r.Drift(fmt.Sprintf("%s/c%02d", clusters, i), []byte(`{"status": {"detail": "`+filler+`"}}`)))
		r.gke.Do("POST", gkeClusters, fmt.Sprintf(`{"cluster": {"name": "c%02d", "initialNodeCount": 1}}`, i))
		check(t, r.Drift(fmt.Sprintf("%s/c%02d", gkeClusters, i), []byte(`{"description": "`+filler+`"}`)))
		r.gke.Try("POST", gkeClusters, `{"cluster": {"description": "`+filler+`"}}`).Refused(400, "name")
	}
	return r
}

func TestAPageOfLargeResourcesEndsEarly(t *testing.T) {
	r, listed := withLargeClusters(t), 0
	for token, more := "", true; more; more = token != "" {
		page := r.dataproc.Get(clusters + "?pageToken=" + token)
		if len(page.Body) > 10*largeSize {
			t.Errorf("a page has %d bytes", len(page.Body))
		}
		listed, token = listed+len(page.Get("clusters").Items), page.Get("nextPageToken").Text
	}
	if listed != largeCount {
		t.Errorf("the pages list %d clusters", listed)
	}
}

// heapWatcher is a client that notes the most memory in use while it is written to.
type heapWatcher struct {
	*httptest.ResponseRecorder
	written, peak int
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func (w *heapWatcher) Write(p []byte) (int, error) {
	if len(p) > largeSize/2 && w.written < 3*largeSize {
		w.peak = max(w.peak, liveHeap())
	}
	w.written += len(p)
	runtime.KeepAlive(p)
	return len(p), nil
}

func TestAnAnswerWithoutPagesIsNeverInMemoryWhole(t *testing.T) {
	r := withLargeClusters(t)
	for _, path := range []string{gkeClusters, "/_emulator/resources", "/_emulator/snapshot", "/_emulator/journal"} {
		runtime.GC() // with the next, it empties the pools
		client, before := &heapWatcher{ResponseRecorder: httptest.NewRecorder()}, liveHeap()
		r.ServeHTTP(client, httptest.NewRequest(http.MethodGet, "http://container.googleapis.com"+path, nil))
		if client.written < largeCount*largeSize/2 || client.peak == 0 || client.peak-before > client.written/2 {
			t.Errorf("%s: an answer of %d bytes took %d", path, client.written, client.peak-before)
		}
	}
}

func TestAListThatIsSentItemByItemReadsAsAnyOther(t *testing.T) {
	r := start(t)
	if got := r.gke.Get(gkeClusters).Body; got != "{}\n" {
		t.Errorf("an empty list is %q", got)
	}
	var items []jsontree.Value
	for _, name := range []string{"a", "b"} {
		r.gke.Do("POST", gkeClusters, `{"cluster": {"name": "`+name+`", "initialNodeCount": 1}}`)
		items = append(items, r.gke.Get(gkeClusters+"/"+name).Value)
	}
	whole := jsontree.Record().With("clusters", jsontree.List(items...)).String()
	for query, wanted := range map[string]string{
		"": whole, "&fields=*": whole, "&fields=clusters/name": `{"clusters":[{"name":"a"},{"name":"b"}]}`, "&fields=missingZones": "{}",
	} {
		if got := r.gke.Get(gkeClusters + "?prettyPrint=false" + query).Body; got != wanted {
			t.Errorf("%s: %s", query, firstDifference(wanted, got))
		}
	}
	compressed := r.gke.With("User-Agent", "gzip").With("Accept-Encoding", "gzip").Get(gkeClusters + "?prettyPrint=false")
	unzipped, err := gzip.NewReader(strings.NewReader(compressed.Body))
	check(t, err)
	if got, err := io.ReadAll(unzipped); err != nil || string(got) != whole || compressed.Header.Get("Content-Encoding") != "gzip" {
		t.Errorf("compressed, it is %.200s, %v", got, err)
	}
}

func TestListsOverGRPCGiveTheirTurnsBack(t *testing.T) {
	r := start(t)
	r.gke.Do("POST", gkeClusters, `{"cluster": {"name": "c", "initialNodeCount": 1}}`)
	for i := range 20 {
		listed, err := r.call(t.Context(), "ClusterManager/ListClusters", `{"parent": "projects/p/locations/`+[]string{"-", "no where"}[i%2]+`"}`)
		if refused := i%2 == 1; (err != nil) != refused || (!refused && listed.At("clusters[0].name").Text != "c") {
			t.Fatalf("list %d: %s, %v", i, listed, err)
		}
	}
}
