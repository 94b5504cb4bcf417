package fakes_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/server"
)

// step is one request, as "API VERB PATH BODY".
type step string

const (
	inCompute  = "/compute/v1/projects/p/"
	inRegion   = "/v1/projects/p/regions/us-central1"
	inLocation = "/v1/projects/p/locations/us-central1"
	nodeEmail  = "gke-nodes@p.iam.gserviceaccount.com"
	account    = "/v1/projects/p/serviceAccounts/"
	nodeSubnet = inCompute + "regions/us-central1/subnetworks/nodes"
	inVPC      = `"network": "vpc", "subnetwork": "nodes"`
)

func keyIn(location string) string {
	return "projects/keys/locations/" + location + "/keyRings/ring/cryptoKeys/key"
}

func newKey(location string) []step {
	rings := step("cloudkms POST /v1/projects/keys/locations/" + location + "/keyRings")
	return []step{rings + "?keyRingId=ring {}", rings + `/ring/cryptoKeys?cryptoKeyId=key {"purpose": "ENCRYPT_DECRYPT"}`}
}

// landingZone is what a platform team has made before its clusters. Its keys are in a project of their own.
var landingZone = slices.Concat(newKey("us-central1"), newKey("europe-west1"), newKey("global"), []step{
	"compute POST " + inCompute + `global/networks {"name": "vpc", "autoCreateSubnetworks": false}`,
	"compute POST " + inCompute + `global/networks {"name": "other", "autoCreateSubnetworks": false}`,
	"compute POST " + inCompute + `regions/us-central1/subnetworks {"name": "nodes", "network": "vpc", "ipCidrRange": "10.0.0.0/20",
		"privateIpGoogleAccess": true, "secondaryIpRanges": [{"rangeName": "pods", "ipCidrRange": "10.4.0.0/14"},
		{"rangeName": "more-pods", "ipCidrRange": "10.8.0.0/14"}]}`,
	"compute POST " + inCompute + `regions/europe-west1/subnetworks {"name": "europe", "network": "vpc", "ipCidrRange": "10.1.0.0/20",
		"privateIpGoogleAccess": true}`,
	"compute POST " + inCompute + `regions/us-central1/subnetworks {"name": "apart", "network": "other", "ipCidrRange": "10.2.0.0/20"}`,
	`iam POST /v1/projects/p/serviceAccounts {"accountId": "gke-nodes"}`,
	`iam POST /v1/projects/p/serviceAccounts {"accountId": "retired"}`,
	`storage POST /storage/v1/b?project=p {"name": "data"}`,
	"storage POST /upload/storage/v1/b/data/o?uploadType=media&name=init.sh true",
	"storage POST /upload/storage/v1/b/data/o?uploadType=media&name=jobs/etl.py pass",
})

func gkeCluster(members string) step {
	return step("container POST " + inLocation + `/clusters {"cluster": {"name": "c", "initialNodeCount": 1, ` + members + `}}`)
}

func gkePool(members string) []step {
	return []step{gkeCluster(inVPC), step("container POST " + inLocation + `/clusters/c/nodePools {"nodePool": {"name": "n", "initialNodeCount": 1, ` + members + `}}`)}
}

func gkeUpdate(members string) []step {
	return []step{gkeCluster(inVPC), step("container PUT " + inLocation + `/clusters/c {"update": {` + members + `}}`)}
}

func dataprocCluster(config string) step {
	return step("dataproc POST " + inRegion + `/clusters {"clusterName": "c", "config": {` + config + `}}`)
}

func batch(file, execution string) step {
	return step("dataproc POST " + inLocation + `/batches?batchId=nightly {"pysparkBatch": {"mainPythonFileUri": "` + file + `"},
		"environmentConfig": {"executionConfig": {` + execution + `}}}`)
}

func workflow(config, file string) step {
	return step("dataproc POST " + inRegion + `/workflowTemplates:instantiateInline {"placement": {"managedCluster": {"clusterName": "managed",
		"config": {` + config + `}}}, "jobs": [{"stepId": "etl", "pysparkJob": {"mainPythonFileUri": "` + file + `"}}]}`)
}

// team is an emulator with a landing zone.
type team struct {
	apitest.Client
	*server.Server
	t    *testing.T
	last *server.Exchange
}

func newTeam(t *testing.T, options server.Options) team {
	t.Helper()
	last := &server.Exchange{}
	options.OnExchange = func(e server.Exchange) { *last = e }
	s, err := server.New(options)
	if err != nil {
		t.Fatal(err)
	}
	m := team{apitest.New(t, s, "compute"), s, t, last}
	m.must(landingZone...)
	return m
}

// outcome is the refusal of a request or of its operation; it is empty if all went well.
type outcome struct {
	rule, field, message string
	late                 bool
}

func (m team) try(s step) (o outcome) {
	m.t.Helper()
	parts := strings.SplitN(string(s)+" ", " ", 4)
	service := m.API(parts[0])
	answer := service.Try(parts[1], parts[2], strings.TrimSpace(parts[3]))
	for _, f := range m.last.Findings {
		if f.Kind == "rejected" {
			o.rule, o.field = f.Rule, f.Field
		}
	}
	if name := answer.Get("name").Text; strings.HasPrefix(name, "operation-") && parts[0] == "container" {
		answer = service.Get(strings.Split(parts[2], "/clusters")[0] + "/operations/" + name)
	} else if strings.Contains(name, "/operations/") {
		answer = service.Get("/v1/" + name)
	}
	o.message = answer.At("error.message").Text
	if job := answer.At("metadata.graph.nodes[0].jobId").Text; job != "" && o.message != "" {
		o.message = service.Get(inRegion + "/jobs/" + job).At("status.details").Text
	}
	o.late = o.message != "" && answer.Status == 200
	return o
}

func (m team) must(steps ...step) {
	m.t.Helper()
	for _, s := range steps {
		if got := m.try(s); got != (outcome{}) {
			m.t.Fatalf("%s: %+v", s, got)
		}
	}
}

func (m team) refuses(s step, message string) {
	m.t.Helper()
	if got := m.try(s); !strings.Contains(got.message, message) {
		m.t.Errorf("%s: %+v; want %q", s, got, message)
	}
}

func (m team) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}
