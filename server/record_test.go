package server_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/grpc/metadata"
)

func TestJournal(t *testing.T) {
	r := start(t)
	r.dataproc.Do("POST", clusters, `{"clusterName": "c", "config": {"gceClusterConfig": {"zoneUri": "us-central1-b"}}}`)
	r.dataproc.Try("GET", otherClusters+"/c", "")
	_, _ = r.call(t.Context(), "ClusterController/CreateCluster", newCluster)
	r.control.Get("/_emulator/journal").Has(want{
		"exchanges[0].method": `"CreateCluster"`, "exchanges[0].resource": `"projects/p/regions/us-central1/clusters/c"`,
		"exchanges[0].sent.cluster.config.gceClusterConfig": `{"zoneUri": "us-central1-b"}`, "exchanges[0].findings[0].kind": `"changed"`,
		"exchanges[0].stored.config.gceClusterConfig.zoneUri": `"https://www.googleapis.com/compute/v1/projects/p/zones/us-central1-b"`,
		"exchanges[1].status": "404", "exchanges[1].write": "false", "exchanges[1].findings": "",
		"exchanges[2].protocol": `"grpc"`, "exchanges[2].status": "409", "exchanges[2].findings[0].rule": `"api.already-exists"`,
	})
	for query, sequences := range map[string]string{"project=q": "[2]", "writes=true": "[1 3]", "after=1": "[2 3]", "last=1": "[3]"} {
		var got []int64
		for _, exchange := range r.control.Get("/_emulator/journal?" + query).Get("exchanges").Items {
			got = append(got, exchange.Get("sequence").Int64())
		}
		if fmt.Sprint(got) != sequences {
			t.Errorf("%s picks %v, want %s", query, got, sequences)
		}
	}
}

func TestLogsHaveALineForEachRequestAndNoSecret(t *testing.T) {
	r := start(t)
	const secret = "s3cret"
	client := r.dataproc.With("Authorization", "Bearer "+secret).With("X-Goog-Api-Key", secret)
	client.Get(clusters + "?key=" + secret + "&access_token=" + secret)
	client.Try("GET", "/nowhere%0Aforged?key="+secret, "")
	client.Try("POST", clusters, `{"password": `+secret+`}`)
	client.API("oauth2").Do("POST", "/token", "assertion="+secret)
	_, _ = r.call(metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+secret), "ClusterController/GetCluster", theCluster)
	log := r.log.take()
	if strings.Contains(log, secret) || strings.Count(log, "\n") != 5 || !strings.Contains(log, "method=ListClusters path="+clusters+" status=200") {
		t.Errorf("the log is:\n%s", log)
	}
}
