package fakes_test

import (
	"bytes"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/server"
)

func TestASubnetworkIsInUseUntilItsClusterHasGone(t *testing.T) {
	const subnetwork = "projects/p/regions/us-central1/subnetworks/nodes"
	for name, c := range map[string]struct{ create, remove step }{
		"GKE": {gkeCluster(`"network": "projects/p/global/networks/vpc", "subnetwork": "` + subnetwork + `"`), "container DELETE " + inLocation + "/clusters/c"},
		"Dataproc": {
			dataprocCluster(`"gceClusterConfig": {"subnetworkUri": "` + subnetwork + `"}`), "dataproc DELETE " + inRegion + "/clusters/c",
		},
	} {
		for _, project := range []string{"p", "guest"} {
			t.Run(name+" in "+project, func(t *testing.T) {
				in := func(s step) step {
					return step(strings.Replace(string(s), "/v1/projects/p/", "/v1/projects/"+project+"/", 1))
				}
				m := newTeam(t, server.Options{Strict: true})
				m.must(in(c.create))
				m.refuses("compute DELETE "+nodeSubnet, "The subnetwork resource '"+subnetwork+"' is already being used by 'projects/"+project+"/")
				m.must("compute DELETE " + inCompute + "regions/us-central1/subnetworks/apart")

				m.check(m.SetOperationTime(project, time.Hour))
				m.must(in(c.remove))
				m.refuses("compute DELETE "+nodeSubnet, "already being used")
				m.check(m.Advance(server.AllProjects, 2*time.Hour))
				m.must("compute DELETE " + nodeSubnet)
			})
		}
	}
}

func TestAGuestThatIsResetOrFailedHoldsNothing(t *testing.T) {
	m := newTeam(t, server.Options{})
	m.must(`dataproc POST /v1/projects/guest/regions/us-central1/clusters {"clusterName": "c",
		"config": {"gceClusterConfig": {"subnetworkUri": "projects/p/regions/us-central1/subnetworks/nodes"}}}`)
	m.Reset("guest")
	m.refuses(gkeCluster(inVPC+`, "nodeConfig": {"bootDiskKmsKey": "`+keyIn("europe-west1")+`"}`), "Cloud KMS error")
	m.must("compute DELETE " + nodeSubnet)
}

func TestASubnetworkThatWasNeverMadeIsNotFoundThoughItIsUsed(t *testing.T) {
	m := newTeam(t, server.Options{})
	m.must(gkeCluster(`"network": "vpc", "subnetwork": "given"`))
	m.refuses("compute DELETE "+inCompute+"regions/us-central1/subnetworks/given", "was not found")
}

func TestUsesAndDeletionsSurviveASnapshot(t *testing.T) {
	m := newTeam(t, server.Options{})
	m.must("iam DELETE "+account+retired, gkeCluster(inVPC), `dataproc POST /v1/projects/guest/regions/europe-west1/clusters {"clusterName": "c",
		"config": {"gceClusterConfig": {"subnetworkUri": "projects/p/regions/europe-west1/subnetworks/europe"}}}`)
	var saved bytes.Buffer
	m.check(m.Save(&saved, server.AllProjects))
	// Earlier releases hold no index of uses, and within one project none is needed.
	if n := strings.Count(saved.String(), `"compute.guest"`); n != 1 {
		t.Errorf("the index occurs %d times; want only the guest's", n)
	}
	m.Reset(server.AllProjects)
	m.check(m.Load(&saved))
	m.refuses("compute DELETE "+nodeSubnet, "already being used")
	m.refuses("compute DELETE "+inCompute+"regions/europe-west1/subnetworks/europe", "already being used by 'projects/guest/")
	m.refuses(batch(script, `"serviceAccount": "`+retired+`"`), "not found")
}

func TestTheDefaultAccountCanBeDisabledAndAnAccountMadeAgain(t *testing.T) {
	m, own := newTeam(t, server.Options{}), step("iam POST "+account+mint.ProjectNumber("p")+"-compute@developer.gserviceaccount.com")
	m.must(own + ":disable {}")
	m.refuses(gkeCluster(inVPC), "is disabled")
	m.refuses(dataprocCluster(""), "is disabled")
	m.refuses(batch(script, ""), "is disabled")
	m.must("iam DELETE "+account+retired, `iam POST /v1/projects/p/serviceAccounts {"accountId": "retired"}`,
		gkeCluster(`"nodeConfig": {"serviceAccount": "`+retired+`"}`), own+":enable {}", dataprocCluster(""))
}

func TestWhatWasLoadedExists(t *testing.T) {
	m := newTeam(t, server.Options{Strict: true})
	const compute, key = "https://www.googleapis.com/compute/v1/projects/host/", "projects/vault/locations/us-central1/keyRings/r/cryptoKeys/k"
	create := dataprocCluster(`"configBucket": "loaded", "tempBucket": "raw", "initializationActions": [{"executableFile": "gs://scripts/a/init.sh"}],
		"gceClusterConfig": {"subnetworkUri": "` + compute + `regions/us-central1/subnetworks/s", "serviceAccount": "etl@other.iam.gserviceaccount.com"},
		"encryptionConfig": {"kmsKey": "` + key + `"}`)
	for _, described := range []string{
		`{"name": "loaded", "storage_url": "gs://loaded/", "location": "US-CENTRAL1"}`,
		`{"name": "raw", "kind": "storage#bucket", "projectNumber": "1"}`,
		`{"name": "a/init.sh", "bucket": "scripts", "storage_url": "gs://scripts/a/init.sh#1"}`,
		`[{"name": "n", "selfLink": "` + compute + `global/networks/n"}, {"name": "s", "selfLink": "` + compute + `regions/us-central1/subnetworks/s",
			"network": "` + compute + `global/networks/n", "ipCidrRange": "10.0.0.0/20", "privateIpGoogleAccess": true}]`,
		`{"name": "projects/other/serviceAccounts/etl@other.iam.gserviceaccount.com", "email": "etl@other.iam.gserviceaccount.com"}`,
		`{"name": "` + key + `", "primary": {"name": "` + key + `/cryptoKeyVersions/4", "state": "ENABLED"}}`,
	} {
		if got := m.try(create); !strings.HasPrefix(got.rule, "dataproc.reference.") {
			t.Fatalf("before %s: %+v", described, got)
		}
		m.check(m.Load(strings.NewReader(described)))
	}
	m.must(create)
	m.API("storage").Get("/storage/v1/b/loaded").Has(want{"location": `"US-CENTRAL1"`})
}

func TestAnAssumedBucketWasNotMade(t *testing.T) {
	lax, m := newTeam(t, server.Options{}), newTeam(t, server.Options{Strict: true})
	lax.must(dataprocCluster(`"configBucket": "assumed"`))
	var saved bytes.Buffer
	m.check(lax.Save(&saved, "p"))
	m.check(m.Load(&saved))
	m.API("storage").Get("/storage/v1/b/assumed")
	m.refuses(batch(script, `"stagingBucket": "assumed"`), "bucket does not exist")
}

func TestFilesAreFoundAsHadoopFindsThem(t *testing.T) {
	m := newTeam(t, server.Options{Strict: true})
	m.must(dataprocCluster(""))
	for uri, exists := range map[string]bool{
		script + "#alias": true, "gs://data/jobs": true, "gs://data/jobs/": true, "gs://data/jobs/*.py": true, "gs://dataproc-examples/a.py": true,
		"gs://data/job": false, "gs://data/libs/*.jar": false, "gs://spark-libs/a.jar": false,
	} {
		got := m.try(step("dataproc POST " + inRegion + `/jobs:submitAsOperation {"job": {"placement": {"clusterName": "c"},
			"sparkJob": {"mainClass": "a.B", "fileUris": ["` + uri + `"]}}}`))
		if exists != (got == outcome{}) {
			t.Errorf("%s: %+v", uri, got)
		}
	}
}

func TestASubnetworkThatGKEMadeExistsWhileItsClusterDoes(t *testing.T) {
	m := newTeam(t, server.Options{Strict: true})
	second := step(`container POST ` + inLocation + `/clusters {"cluster": {"name": "second", "initialNodeCount": 1, "network": "vpc", "subnetwork": "own"}}`)
	m.refuses(second, "own")
	m.must(gkeCluster(`"network": "vpc", "ipAllocationPolicy": {"useIpAliases": true, "createSubnetwork": true, "subnetworkName": "own"}`),
		second, "container DELETE "+inLocation+"/clusters/second", "container DELETE "+inLocation+"/clusters/c")
	m.refuses(second, "own")
}

func TestTheSubnetworkOfAControlPlaneCanBeShared(t *testing.T) {
	m := newTeam(t, server.Options{Strict: true})
	m.must(gkeCluster(inVPC + `, "privateClusterConfig": {"enablePrivateNodes": true, "masterIpv4CidrBlock": "172.16.0.0/28"}`))
	var saved bytes.Buffer
	m.check(m.Save(&saved, "p"))
	made := regexp.MustCompile(`gke-c-\w+-pe-subnet`).FindString(saved.String())
	if made == "" {
		t.Fatal("the cluster has no subnetwork for its control plane")
	}
	m.must(step(`container POST ` + inLocation + `/clusters {"cluster": {"name": "second", "initialNodeCount": 1, ` + inVPC +
		`, "privateClusterConfig": {"enablePrivateNodes": true, "privateEndpointSubnetwork": "` + made + `"}}}`))
}
