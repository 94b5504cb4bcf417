package benchmarks

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/emulator/emulator/server"
)

// workload is the clusters of one API.
type workload struct {
	name, host, collection, body string
	paged                        bool // GKE's list has no pages
}

var workloads = []workload{
	{
		"dataproc", "dataproc.googleapis.com", "/v1/projects/bench/regions/us-central1/clusters",
		`{"clusterName": "c%d", "labels": {"team": "data"}, "config": {"gceClusterConfig": {"zoneUri": "us-central1-a"},
		"masterConfig": {"numInstances": 1, "machineTypeUri": "n2-standard-4"}, "softwareConfig": {"imageVersion": "2.2-debian12"},
		"workerConfig": {"numInstances": 2, "machineTypeUri": "n2-standard-4"}}}`, true,
	},
	{
		"gke", "container.googleapis.com", "/v1/projects/bench/locations/us-central1-a/clusters",
		`{"cluster": {"name": "c%d", "initialNodeCount": 1, "resourceLabels": {"team": "data"}, "nodeConfig": {"machineType": "e2-standard-2"}}}`,
		false,
	},
}

// in returns the workload in another project.
func (w workload) in(project string) workload {
	w.collection = strings.Replace(w.collection, "/bench/", "/"+project+"/", 1)
	return w
}

// sender sends one request and returns its status and body.
type sender func(verb, path, body string) (int, []byte)

const compact = "?prettyPrint=false"

func (w workload) create(send sender, i int) (int, []byte) {
	return send(http.MethodPost, w.collection+compact, fmt.Sprintf(w.body, i))
}

func (w workload) read(send sender, i int) (int, []byte) {
	return send(http.MethodGet, w.collection+"/c"+strconv.Itoa(i)+compact, "")
}

func (w workload) remove(send sender, i int) (int, []byte) {
	return send(http.MethodDelete, w.collection+"/c"+strconv.Itoa(i)+compact, "")
}

// page reads one page of the list, and returns the token of the next.
func (w workload) page(send sender, token string) string {
	_, body := send(http.MethodGet, w.collection+compact+"&pageToken="+token, "")
	_, next, _ := bytes.Cut(body, []byte(`"nextPageToken":"`))
	return strings.TrimSuffix(string(next), `"}`)
}

// inProcess sends to a new emulator with no network in between.
func (w workload) inProcess(b *testing.B) sender { return w.inProcessWith(b, server.Options{}) }

func (w workload) inProcessWith(b *testing.B, options server.Options) sender {
	b.Helper()
	emulator, err := server.New(options)
	if err != nil {
		b.Fatal(err)
	}
	return func(verb, path, body string) (int, []byte) {
		request, _ := http.NewRequest(verb, "http://"+w.host+path, strings.NewReader(body))
		recorder := httptest.NewRecorder()
		emulator.ServeHTTP(recorder, request)
		if recorder.Code != http.StatusOK {
			b.Errorf("%s %s: %s", verb, path, recorder.Body)
		}
		return recorder.Code, recorder.Body.Bytes()
	}
}

// over sends to an address on loopback.
func (w workload) over(client *http.Client, address string) sender {
	return func(verb, path, body string) (int, []byte) {
		request, _ := http.NewRequest(verb, "http://"+address+path, strings.NewReader(body))
		request.Host = w.host
		response, err := client.Do(request)
		if err != nil {
			return 0, nil
		}
		defer func() { _ = response.Body.Close() }()
		answer, _ := io.ReadAll(response.Body)
		return response.StatusCode, answer
	}
}

func each(b *testing.B, run func(*testing.B, workload)) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) { run(b, w) })
	}
}
