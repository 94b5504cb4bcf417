package fakes_test

import (
	"strings"
	"testing"

	"github.com/emulator/emulator/server"
)

const (
	always, strictly = true, false

	retired, script = "retired@p.iam.gserviceaccount.com", "gs://data/jobs/etl.py"
	typo            = "gke-node@p.iam.gserviceaccount.com"
)

// mistakes are those that a platform team might make in Terraform. Each is sent with its wrong and its right value in place of ???.
var mistakes = map[string]struct {
	byDefault    bool
	steps        []step
	wrong, right string
	rule, field  string
	says         string
	late         bool // the request is accepted, and its operation fails
}{
	"GKE: a misspelt network": {
		strictly, []step{gkeCluster(`"network": "???", "subnetwork": "nodes"`)}, "vcp", "vpc",
		"gke.reference.network", "network", `network "vcp" does not exist`, false,
	},
	"GKE: the default network, which was deleted": {
		always, []step{"compute DELETE " + inCompute + "global/networks/default", gkeCluster("???")}, `"description": ""`, inVPC,
		"gke.reference.network", "network", `network "default" does not exist`, false,
	},
	"GKE: a misspelt subnetwork": {
		strictly, []step{gkeCluster(`"network": "vpc", "subnetwork": "???"`)}, "node", "nodes",
		"gke.reference.subnetwork", "subnetwork", `subnetworks/node" is not valid for Network "vpc"`, false,
	},
	"GKE: a subnetwork of another region, by name": {
		always, []step{gkeCluster(`"network": "vpc", "subnetwork": "???"`)}, "europe", "nodes",
		"gke.reference.subnetwork", "subnetwork", `us-central1/subnetworks/europe" is not valid`, false,
	},
	"GKE: a subnetwork of another region, by link": {
		always, []step{gkeCluster(`"network": "vpc", "subnetwork": "projects/p/regions/???"`)}, "europe-west1/subnetworks/europe", "us-central1/subnetworks/nodes",
		"gke.reference.subnetwork", "subnetwork", "is not valid", false,
	},
	"GKE: a subnetwork of another network": {
		always, []step{gkeCluster(`"network": "vpc", "subnetwork": "???"`)}, "apart", "nodes",
		"gke.cluster.subnetwork", "subnetwork", "is not valid", false,
	},
	"GKE: a private endpoint in another network": {
		always, []step{gkeCluster(inVPC + `, "privateClusterConfig": {"enablePrivateNodes": true,
			"privateEndpointSubnetwork": "projects/p/regions/us-central1/subnetworks/???"}`)}, "apart", "nodes",
		"gke.reference.subnetwork", "privateClusterConfig.privateEndpointSubnetwork", "is not valid", false,
	},
	"GKE: a misspelt pod range": {
		always, []step{gkeCluster(inVPC + `, "ipAllocationPolicy": {"clusterSecondaryRangeName": "???"}`)}, "pod", "pods",
		"gke.cluster.secondary-ranges", "ipAllocationPolicy.clusterSecondaryRangeName", "not found", false,
	},
	"GKE: a pod range of the default subnetwork": {
		strictly, []step{gkeCluster(`???, "ipAllocationPolicy": {"clusterSecondaryRangeName": "pods"}`)}, `"subnetwork": "default"`, inVPC,
		"gke.cluster.secondary-ranges", "ipAllocationPolicy.clusterSecondaryRangeName", "not found", false,
	},
	"GKE: a misspelt additional pod range": {
		always, gkeUpdate(`"additionalPodRangesConfig": {"podRangeNames": ["???"]}`), "pods-2", "more-pods",
		"gke.reference.range", "update.additionalPodRangesConfig.podRangeNames[0]", "not found", false,
	},
	"GKE: a master range inside the subnetwork": {
		always, []step{gkeCluster(inVPC + `, "privateClusterConfig": {"enablePrivateNodes": true, "masterIpv4CidrBlock": "???"}`)}, "10.0.1.0/28", "172.16.0.0/28",
		"gke.cluster.master-range-overlap", "privateClusterConfig.masterIpv4CidrBlock", "overlaps with an existing network 10.0.0.0/20", false,
	},
	"GKE: a misspelt service account": {
		strictly, []step{gkeCluster(`"nodeConfig": {"serviceAccount": "???"}`)}, typo, nodeEmail,
		"gke.reference.service-account", "nodeConfig.serviceAccount", "Verify if principal exists", false,
	},
	"GKE: a pool's deleted service account": {
		always, append([]step{"iam DELETE " + account + retired}, gkePool(`"config": {"serviceAccount": "???"}`)...), retired, nodeEmail,
		"gke.reference.service-account", "config.serviceAccount", "Verify if principal exists", false,
	},
	"GKE: a pool's misspelt additional network": {
		strictly, gkePool(`"networkConfig": {"additionalNodeNetworkConfigs": [{"network": "???", "subnetwork": "apart"}]}`), "others", "other",
		"gke.reference.network", "networkConfig.additionalNodeNetworkConfigs[0].network", "does not exist", false,
	},
	"GKE: auto-provisioning with a misspelt service account": {
		strictly, []step{gkeCluster(`"autoscaling": {"autoprovisioningNodePoolDefaults": {"serviceAccount": "???"}}`)}, typo, "default",
		"gke.reference.service-account", "autoscaling.autoprovisioningNodePoolDefaults.serviceAccount", "Verify if principal exists", false,
	},
	"GKE: an update to a disabled service account": {
		always, append([]step{"iam POST " + account + retired + ":disable {}"},
			gkeUpdate(`"desiredClusterAutoscaling": {"autoprovisioningNodePoolDefaults": {"serviceAccount": "???"}}`)...), retired, nodeEmail,
		"gke.reference.service-account", "update.desiredClusterAutoscaling.autoprovisioningNodePoolDefaults.serviceAccount", "disabled", false,
	},
	"GKE: a misspelt key for secrets": {
		strictly, []step{gkeCluster(`"databaseEncryption": {"state": "ENCRYPTED", "keyName": "???"}`)}, keyIn("us-central1") + "s", keyIn("us-central1"),
		"gke.reference.key", "databaseEncryption.keyName", "not found", false,
	},
	"GKE: a global key for secrets": {
		always, gkeUpdate(`"desiredDatabaseEncryption": {"state": "ENCRYPTED", "keyName": "???"}`), keyIn("global"), keyIn("us-central1"),
		"gke.reference.key", "update.desiredDatabaseEncryption.keyName", "cannot be used in us-central1", false,
	},
	"GKE: a boot disk key of another region": {
		always, gkePool(`"config": {"bootDiskKmsKey": "???"}`), keyIn("europe-west1"), keyIn("us-central1"),
		"gke.reference.key", "config.bootDiskKmsKey", "cannot be used in us-central1", true,
	},
	"GKE: a machine family that does not exist": {
		strictly, gkePool(`"config": {"machineType": "???"}`), "e3-standard-4", "e2-standard-4",
		"gke.reference.machine-type", "config.machineType", `Invalid machine type "e3-standard-4"`, false,
	},
	"GKE: an update to a misspelt machine type": {
		strictly, []step{gkeCluster(inVPC), "container PUT " + inLocation + `/clusters/c/nodePools/default-pool {"machineType": "???"}`}, "c3-standrad-4", "c3-standard-4",
		"gke.reference.machine-type", "machineType", "Invalid machine type", false,
	},
	"GKE: deleting the subnetwork first": {
		always, []step{gkeCluster(inVPC), "container ??? " + inLocation + "/clusters/c", "compute DELETE " + nodeSubnet}, "GET", "DELETE",
		"compute.network.in-use", "", "is already being used by 'projects/p/zones/us-central1-", false,
	},

	"Dataproc: a network that nobody made": {
		strictly, []step{dataprocCluster(`"gceClusterConfig": {"networkUri": "???"}`)}, "main", "default",
		"dataproc.reference.network", "config.gceClusterConfig.networkUri", "networks/main' was not found", false,
	},
	"Dataproc: a misspelt subnetwork": {
		strictly, []step{dataprocCluster(`"gceClusterConfig": {"subnetworkUri": "???"}`)}, "node", "nodes",
		"dataproc.reference.subnetwork", "config.gceClusterConfig.subnetworkUri", "subnetworks/node' was not found", false,
	},
	"Dataproc: a subnetwork of another region": {
		always, []step{dataprocCluster(`"gceClusterConfig": {"subnetworkUri": "projects/p/regions/???"}`)},
		"europe-west1/subnetworks/europe", "us-central1/subnetworks/nodes",
		"dataproc.reference.subnetwork", "config.gceClusterConfig.subnetworkUri", "us-central1", false,
	},
	"Dataproc: a misspelt service account": {
		strictly, []step{dataprocCluster(`"gceClusterConfig": {"serviceAccount": "???"}`)}, typo, "123-compute@developer.gserviceaccount.com",
		"dataproc.reference.service-account", "config.gceClusterConfig.serviceAccount", "not found", false,
	},
	"Dataproc: a staging bucket that nobody made": {
		strictly, []step{dataprocCluster(`"configBucket": "???"`)}, "dta", "data",
		"dataproc.reference.bucket", "config.configBucket", "bucket does not exist 'dta'", false,
	},
	"Dataproc: an init script that was not uploaded": {
		strictly, []step{dataprocCluster(`"initializationActions": [{"executableFile": "gs://data/init.sh"}, {"executableFile": "gs://???"}]`)},
		"data/setup.sh", "goog-dataproc-initialization-actions-us-central1/python/pip-install.sh",
		"dataproc.reference.script", "config.initializationActions[1].executableFile", "object does not exist 'gs://data/setup.sh'", false,
	},
	"Dataproc: a destroyed disk key": {
		always, []step{
			step("cloudkms POST /v1/" + keyIn("us-central1") + "/cryptoKeyVersions/1:destroy {}"), dataprocCluster(`"encryptionConfig": {"gcePdKmsKeyName": "???"}`),
		}, keyIn("us-central1"), keyIn("global"),
		"dataproc.reference.key", "config.encryptionConfig.gcePdKmsKeyName", "current state is: DESTROY_SCHEDULED", true,
	},
	"Dataproc: a machine family that does not exist": {
		strictly, []step{dataprocCluster(`"workerConfig": {"machineTypeUri": "???"}`)}, "n3-standard-4", "n2-standard-4",
		"dataproc.reference.machine-type", "config.workerConfig.machineTypeUri", "machineTypes/n3-standard-4' was not found", false,
	},
	"Dataproc: a job's missing file": {
		strictly, []step{dataprocCluster(""), "dataproc POST " + inRegion + `/jobs:submitAsOperation {"job": {"placement": {"clusterName": "c"},
			"pysparkJob": {"mainPythonFileUri": "???", "jarFileUris": ["gs://spark-lib/bigquery/a.jar", "file:///usr/lib/a.jar"]}}}`}, "gs://data/etl.py", script,
		"dataproc.reference.job-file", "pysparkJob.mainPythonFileUri", "File not found: gs://data/etl.py", true,
	},
	"Dataproc: a batch's missing file": {
		strictly, []step{batch("???", "")}, "gs://data/etl.py", script,
		"dataproc.reference.job-file", "pysparkBatch.mainPythonFileUri", "File not found", true,
	},
	"Dataproc: a batch's subnetwork of another region": {
		always, []step{batch(script, `"subnetworkUri": "???"`)}, "europe", "nodes",
		"dataproc.reference.subnetwork", "environmentConfig.executionConfig.subnetworkUri", "us-central1/subnetworks/europe' was not found", false,
	},
	"Dataproc: a session's key of another region": {
		always, []step{"dataproc POST " + inLocation + `/sessions?sessionId=notebook {"jupyterSession": {"kernel": "PYTHON"},
			"environmentConfig": {"executionConfig": {"kmsKey": "???"}}}`}, keyIn("europe-west1"), keyIn("us-central1"),
		"dataproc.reference.key", "environmentConfig.executionConfig.kmsKey", "cannot be used in us-central1", false,
	},
	"Dataproc: a workflow's misspelt bucket": {
		strictly, []step{workflow(`"tempBucket": "???"`, script)}, "dta", "data",
		"dataproc.reference.bucket", "placement.managedCluster.config.tempBucket", "bucket does not exist", false,
	},
	"Dataproc: a workflow step's missing file": {
		strictly, []step{workflow("", "???")}, "gs://data/etl.py", script,
		"dataproc.reference.job-file", "jobs[0].pysparkJob.mainPythonFileUri", "File not found", true,
	},
	"Dataproc: deleting the network first": {
		always, []step{dataprocCluster(""), "dataproc ??? " + inRegion + "/clusters/c", "compute DELETE " + inCompute + "global/networks/default"}, "GET", "DELETE",
		"compute.network.in-use", "", "/instances/c-m'", false,
	},
}

func TestMistakesAreCaughtAndTheirTwinsPass(t *testing.T) {
	caught := map[bool]int{}
	for name, c := range mistakes {
		t.Run(name, func(t *testing.T) {
			send := func(strict bool, value string) (last outcome) {
				m := newTeam(t, server.Options{Strict: strict})
				for _, s := range c.steps {
					if last != (outcome{}) {
						t.Fatalf("before the mistake: %+v", last)
					}
					last = m.try(step(strings.ReplaceAll(string(s), "???", value)))
				}
				return last
			}
			for _, strict := range []bool{false, true} {
				if got := send(strict, c.right); got != (outcome{}) {
					t.Errorf("strict %t, with %s: %+v", strict, c.right, got)
				}
				got, wanted := send(strict, c.wrong), outcome{}
				if got.message != "" {
					caught[strict]++
				}
				if strict || c.byDefault {
					wanted = outcome{c.rule, c.field, c.says, c.late}
					if strings.Contains(got.message, c.says) {
						wanted.message = got.message
					}
				}
				if got != wanted {
					t.Errorf("strict %t, with %s: %+v; want %+v", strict, c.wrong, got, wanted)
				}
			}
		})
	}
	t.Logf("of %d mistakes, %d are caught by default and %d in strict mode", len(mistakes), caught[false], caught[true])
}
