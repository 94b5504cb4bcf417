package dataproc

import (
	"slices"
	"strings"
	"testing"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestClusterIdentity(t *testing.T) {
	create(t, cases{
		"longest name": {Sent: `{"clusterName": "` + strings.Repeat("a", 51) + `"}`},
		"too long":     {Rule: "dataproc.cluster.name", Sent: `{"clusterName": "` + strings.Repeat("a", 52) + `"}`, Refusal: "must match pattern"},
		"upper case": {
			Rule: "dataproc.cluster.name", Sent: `{"clusterName": "My_Cluster"}`,
			Refusal: "Cluster name 'My_Cluster' must match pattern (?:[a-z](?:[-a-z0-9]{0,49}[a-z0-9])?)",
		},
		"no name":         {Rule: "dataproc.cluster.name", Refusal: "Cluster name is required", Missing: "clusterName"},
		"project filled":  {Rule: "dataproc.cluster.project", Sent: `{"clusterName": "c"}`, Want: want{"projectId": `"p"`}},
		"another project": {Rule: "dataproc.cluster.project", Sent: `{"clusterName": "c", "projectId": "q"}`, Refusal: "project_id must match"},
	})
}

func TestUnbuiltModes(t *testing.T) {
	create(t, cases{
		"on GKE in beta": {Rule: "dataproc.cluster.unbuilt-modes", Sent: withConfig(`"gkeClusterConfig": {}`), Refusal: "does not implement"},
	})
}

func TestWarnings(t *testing.T) {
	smallDisk := func(more string) string {
		return withConfig(`"workerConfig": {"machineTypeUri": "n1-standard-4", "diskConfig": {"bootDiskSizeGb": 500` + more + `}}`)
	}
	for sent, starts := range map[string][]string{
		onImage("2.2", ""):                    nil,
		withConfig(""):                        {"No image specified."},
		withGCE(`"zoneUri": "us-central1-a"`): {"Consider using Auto Zone", "No image specified."},

		smallDisk(""):                           {"No image specified.", "For PD-Standard without local SSDs"},
		smallDisk(`, "bootDiskType": "pd-ssd"`): {"No image specified."},
		smallDisk(`, "numLocalSsds": 1`):        {"No image specified."},
	} {
		if got := book.Warnings(ruletest.Parse[pb.Cluster](t, sent), created(t, sent)); !slices.EqualFunc(got, starts, strings.HasPrefix) {
			t.Errorf("%s: warnings %q, want them to start %q", sent, got, starts)
		}
	}
}
