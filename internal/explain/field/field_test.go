package field

import (
	"testing"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/wire/restjson"
)

func TestDeclaredAndAddedFieldsActAlike(t *testing.T) {
	for _, path := range []string{
		"config.tempBucket", "config.diagnosticBucket", "config.gkeClusterConfig.namespacedGkeDeploymentTarget.clusterNamespace",
	} {
		cluster, other := &pb.Cluster{}, &pb.Cluster{}
		if Clear(cluster, path); Has(cluster, path) || Get(cluster, path).Exists() || cluster.GetConfig() != nil {
			t.Errorf("%s: reading and clearing made %v", path, cluster)
		}
		Default[*pb.Cluster](path, `"first"`)(cluster)
		Default[*pb.Cluster](path, `"second"`)(cluster)
		if got := (restjson.Dialect{}).Tree(cluster).At(path).Text; got != "first" {
			t.Errorf("%s: two defaults left %q", path, got)
		}
		SetJSON(other, path, `"replaced"`)
		if Copy(other, path, cluster, path); Get(other, path).Text != "first" {
			t.Errorf("%s: the copy is %s", path, Get(other, path))
		}
		if Copy(cluster, path, &pb.Cluster{}, path); Has(cluster, path) || !Has(other, path) {
			t.Errorf("%s: copying nothing left %v and %v", path, cluster, other)
		}
	}
}

func TestSetReplacesAListAndKeepsItsNeighbours(t *testing.T) {
	config := &pb.ClusterConfig{}
	SetJSON(config, "diagnosticBucket", `"b"`)
	SetJSON(config, "gceClusterConfig.autoZoneExcludeZoneUris", `["a","b"]`)
	SetJSON(config, "gceClusterConfig.autoZoneExcludeZoneUris", `["c"]`)
	if got, want := (restjson.Dialect{}).Tree(config).String(), `{"gceClusterConfig":{"autoZoneExcludeZoneUris":["c"]},"diagnosticBucket":"b"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
