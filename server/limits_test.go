package server_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/emulator/emulator/internal/front/rest"
	"github.com/emulator/emulator/internal/store/journal"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server"
	"github.com/emulator/emulator/server/internal/fault"
)

func padded(size int) string {
	const body = `{"clusterName": "c"}`
	return body + strings.Repeat(" ", size-len(body))
}

func TestLimitOnBodies(t *testing.T) {
	r := start(t)
	const tooLarge = "exceeds the limit: 10485760 bytes"
	r.dataproc.Try("POST", clusters, padded(rest.MaxBody+1)).Refused(400, tooLarge)
	r.dataproc.Try("POST", "/v1/projects/upload/regions/us-central1/clusters", padded(rest.MaxBody+1)).Refused(400, tooLarge)
	r.dataproc.With("Content-Encoding", "gzip").Try("POST", clusters, zipped(padded(rest.MaxBody+1))).Refused(400, tooLarge)
	r.control.Try("POST", "/_emulator/faults", strings.Repeat(" ", rest.MaxBody)+"{}").Refused(400, "too large")
	unannounced := io.MultiReader(strings.NewReader(padded(rest.MaxBody + 1)))
	if got := outcome(r.direct(t).Post(r.URL()+clusters, "application/json", unannounced)); !strings.Contains(got, tooLarge) {
		t.Errorf("a chunked body got %.200s", got)
	}
	_, err := r.call(t.Context(), "ClusterController/CreateCluster", `{"requestId": "`+strings.Repeat("x", rest.MaxBody)+`"}`)
	if status.Code(err) != codes.ResourceExhausted || !strings.Contains(err.Error(), "10485760") {
		t.Errorf("over gRPC: got %.200v", err)
	}
	bomb := &pb.CreateClusterRequest{RequestId: strings.Repeat("x", rest.MaxBody)}
	_, err = pb.NewClusterControllerClient(r.conn).CreateCluster(t.Context(), bomb, grpc.UseCompressor("gzip"))
	if status.Code(err) != codes.ResourceExhausted || !strings.Contains(err.Error(), "10485760") {
		t.Errorf("over gRPC with gzip: got %.200v", err)
	}
	r.dataproc.Do("POST", clusters, padded(rest.MaxBody))
}

func TestAClientThatSendsAllBeforeItReadsStillGetsTheRefusal(t *testing.T) {
	r := start(t)
	for _, sent := range []int{0, 4 * rest.MaxBody} { // the refusal waits for none of it
		conn, err := net.Dial("tcp", r.Addr())
		check(t, err)
		_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", clusters, 4*rest.MaxBody, make([]byte, sent))
		check(t, err)
		if got := outcome(http.ReadResponse(bufio.NewReader(conn), nil)); !strings.Contains(got, "exceeds the limit") {
			t.Errorf("after %d bytes: got %.200s", sent, got)
		}
		check(t, conn.Close())
	}
}

func TestLimitOnValues(t *testing.T) {
	r := start(t)
	const tooMany = "at most 250000 values"
	withHistory := func(count int) string {
		return `{"clusterName": "c", "statusHistory": [` + strings.Repeat("{},", count) + `]}`
	}
	r.dataproc.Try("POST", clusters, withHistory(jsontree.MaxValues)).Refused(400, tooMany)
	r.dataproc.API("compute").Try("POST", "/compute/v1/projects/p/global/networks", withHistory(jsontree.MaxValues)).Refused(400, tooMany)
	r.gke.Try("POST", gkeClusters, `{"cluster": {"locations": [`+strings.Repeat(`"",`, jsontree.MaxValues)+`]}}`).Refused(400, tooMany)
	_, err := r.call(t.Context(), createCluster, `{`+inRegion+`, "cluster": `+withHistory(jsontree.MaxValues)+`}`)
	if status.Code(err) != codes.InvalidArgument || !strings.Contains(err.Error(), tooMany) {
		t.Errorf("over gRPC: got %.200v", err)
	}
	r.dataproc.Do("POST", clusters, withHistory(jsontree.MaxValues-10))
}

func TestARefusalQuotesOnlyPartOfAHugeValue(t *testing.T) {
	r := start(t)
	_, err := r.call(t.Context(), createCluster, `{`+inRegion+`, "cluster": {"clusterName": "`+strings.Repeat("é", 4<<20)+`"}}`)
	if s := status.Convert(err); s.Code() != codes.InvalidArgument || len(s.Message()) > 33<<10 {
		t.Errorf("got %v with %d bytes: %.200s", s.Code(), len(s.Message()), s.Message())
	}
}

func TestTheJournalCountsTheResourcesThatItHoldsOnTo(t *testing.T) {
	r := start(t)
	r.dataproc.Do("POST", clusters, `{"clusterName": "c"}`)
	check(t, r.Drift(clusters+"/c", []byte(`{"config": {"configBucket": "`+strings.Repeat("x", journal.MaxBytes/8)+`"}}`)))
	for range 12 {
		r.dataproc.Try("PATCH", clusters+"/c?updateMask=config", `{}`).Refused(400, "must be one of")
	}
	if kept := len(r.Journal("p")); kept > 8 {
		t.Errorf("the journal holds %d requests that each read %d MiB", kept, journal.MaxBytes/8>>20)
	}
}

func (r rig) direct(t *testing.T) *http.Client {
	transport := &http.Transport{}
	t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport}
}

func TestUploadsHaveALimitOfTheirOwn(t *testing.T) {
	r := start(t)
	storage := r.dataproc.API("storage")
	storage.Do("POST", "/storage/v1/b?project=p", `{"name": "bucket"}`)
	const upload = "/upload/storage/v1/b/bucket/o?uploadType=media&name=o"
	storage.Do("POST", upload, padded(rest.MaxBody+1)).Has(want{"size": `"10485761"`})
	storage.Try("POST", upload, padded(rest.MaxUpload+1)).Refused(400, "exceeds the limit: 134217728 bytes")
}

func TestLimitOnNesting(t *testing.T) {
	r := start(t)
	nested := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	r.dataproc.Try("POST", clusters, nested(1_000_000)).Refused(400, "Max recursion depth of 100")
	r.dataproc.Try("GET", clusters+"?fields="+strings.Repeat("a/", 200)+"a", "").Refused(400, "Invalid field selection")

	// A neighbour keeps what it is sent, so a document at the limit must survive lists and snapshots.
	compute := r.dataproc.API("compute")
	compute.Do("POST", "/compute/v1/projects/p/global/networks", `{"name": "deep", "x": `+nested(jsontree.MaxDepth-1)+`}`)
	compute.Get("/compute/v1/projects/p/global/networks?fields=items/name").Has(want{"items[0]": `{"name": "deep"}`})
	metastore := r.dataproc.API("metastore")
	operation := metastore.Do("POST", location+"/services?serviceId=deep&fields=name", `{"x": `+nested(jsontree.MaxDepth-1)+`}`)
	metastore.Get("/v1/" + operation.Get("name").Text + "?fields=done").Has(want{"done": "true"})
	check(t, r.Load(strings.NewReader(r.snapshot())))
}

func TestLimitOnHeaders(t *testing.T) {
	r := start(t)
	if got := outcome(r.direct(t).Get(r.URL() + clusters + "?filter=" + strings.Repeat("x", 80<<10))); !strings.Contains(got, "431") {
		t.Errorf("got %.200s", got)
	}
}

func TestLimitOnFaults(t *testing.T) {
	r := start(t)
	for range fault.MaxFaults {
		_, err := r.AddFault(server.Fault{Preset: "quota"})
		check(t, err)
	}
	r.control.Try("POST", "/_emulator/faults", `{"preset": "quota"}`).Refused(400, "at most 10000 faults")
	r.control.Do("POST", "/_emulator/faults?project=p", `{"preset": "quota"}`)
}

func TestLimitsOfTheNeighbours(t *testing.T) {
	r := start(t)
	pubsub := r.dataproc.API("pubsub")
	pubsub.Do("PUT", "/v1/projects/p/topics/t", `{}`)
	pubsub.Do("PATCH", "/v1/projects/p/topics/t?updateMask=a"+strings.Repeat(".a", 99), `{}`)
	pubsub.Try("PATCH", "/v1/projects/p/topics/t?updateMask=a"+strings.Repeat(",a", 100), `{}`).Refused(400, "at most 100 field names")
	pubsub.Get("/v1/projects/p/topics?fields=topics/name")

	subnetwork := func(ranges int) string {
		return `{"name": "s", "ipCidrRange": "10.0.0.0/24", "secondaryIpRanges": [` + strings.Repeat(`{"ipCidrRange": "10.1.0.0/24"},`, ranges) + `]}`
	}
	const subnetworks = "/compute/v1/projects/p/regions/us-central1/subnetworks"
	r.dataproc.API("compute").Try("POST", subnetworks, subnetwork(1001)).Refused(400, "at most 1000 secondary ranges")
	r.dataproc.API("compute").Do("POST", subnetworks, subnetwork(1000))
}
