package gke

import (
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func onMachine(name, members string) string {
	return nodesOf(`"machineType": "` + name + `", ` + members)
}

func TestPairings(t *testing.T) {
	const (
		t4           = `"accelerators": [{"acceleratorType": "nvidia-tesla-t4", "acceleratorCount": 1}]`
		confidential = `"confidentialNodes": {"enabled": true}`
		compact      = `"placementPolicy": {"type": "COMPACT"}`
		needs        = "gke.nodes.machine-needs"
	)
	pages := func(members string) string { return `"linuxNodeConfig": {"hugepages": {` + members + `}}` }
	ruletest.Run(t, addPool(t, ""), cases{
		"no such shape": {
			Rule: "gke.pool.machine-type", Sent: onMachine("n2-standard-3", ""),
			Refusal: `Invalid machine type "n2-standard-3" in zone "us-central1-a": GCE_NOT_FOUND`,
		},
		"an unknown family":    {Sent: onMachine("q9-standard-3", t4+", "+confidential+", "+pages(`"hugepageSize1g": 99`))},
		"a GPU and no machine": {Rule: "gke.pool.gpu-machine", Sent: nodesOf(t4), Refusal: "Cannot use default machine type (e2-medium) with GPUs"},
		"a GPU on N2":          {Rule: "gke.pool.gpu-machine", Sent: onMachine("n2-standard-2", t4), Refusal: "not compatible"},
		"a GPU on N1":          {Sent: onMachine("n1-standard-2", t4)},
		"SEV on Intel": {
			Rule: "gke.pool.confidential-machine", Sent: onMachine("c3-standard-4", confidential),
			Refusal: "not supported for instance type SEV on machine type c3-standard-4.",
		},
		"TDX on Intel": {Sent: onMachine("c3-standard-4", `"confidentialNodes": {"enabled": true, "confidentialInstanceType": "TDX"}`)},
		"1 GB pages on E2": {
			Rule: "gke.pool.hugepages", Sent: nodesOf(pages(`"hugepageSize1g": 2`)), Refusal: "machine type(e2-medium) does not support",
		},
		"pages up to 60%": {Sent: onMachine("c2d-standard-2", pages(`"hugepageSize1g": 4, "hugepageSize2m": 409`))},
		"pages past it": {
			Rule: "gke.pool.hugepages", Sent: onMachine("c2d-standard-2", pages(`"hugepageSize1g": 4, "hugepageSize2m": 410`)), Refusal: "60%",
		},
		"pages up to 80%": {Sent: onMachine("c3-standard-8", pages(`"hugepageSize1g": 25`))},
		"compact E2":      {Rule: needs, Sent: pool(compact), Refusal: "no compact placement"},
		"compact C2":      {Sent: pool(compact + `, "config": {"machineType": "c2-standard-4"}`)},
		"two uses of SSDs": {
			Rule: needs, Sent: onMachine("n1-standard-2", `"localSsdCount": 1, "ephemeralStorageLocalSsdConfig": {"localSsdCount": 1}`),
			Refusal: "Can not use local SSDs as volumes",
		},
	})
	ruletest.Run(t, addPool(t, `"initialClusterVersion": "1.22"`), cases{
		"Arm too early": {Rule: needs, AsOf: 2022_10, Sent: onMachine("t2a-standard-2", ""), Refusal: "for ARM"},
	})
	ruletest.Run(t, changePool(t, confidential+`, "nodeConfig": {`+n2d+`}`, book.UpdatePool), cases{
		"to no such shape": {Rule: "gke.pool.machine-type", Sent: `{"machineType": "n2d-standard-3"}`, Refusal: "GCE_NOT_FOUND"},
		"off AMD":          {Rule: "gke.pool.confidential-machine", Sent: `{"machineType": "n2-standard-2"}`, Refusal: "instance type SEV"},
	})
}

func TestAPoolThatIsNoLongerConfidentialTakesAnyMachine(t *testing.T) {
	f := existing(t, 0, `"nodeConfig": {`+n2d+`, "confidentialNodes": {"enabled": true}}`)
	p := f.Cluster.GetNodePools()[0]
	for _, update := range []string{`{"confidentialNodes": {"confidentialInstanceType": "SEV_SNP"}}`, `{"machineType": "c3-standard-4"}`} {
		var err error
		if p, err = book.UpdatePool(ruletest.Parse[pb.UpdateNodePoolRequest](t, update)).Apply(f, p); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAStoredPoolIsSparedTheCatalogue(t *testing.T) {
	f := existing(t, 0, "")
	stored := f.Cluster.GetNodePools()[0]
	stored.Config.MachineType = "n2-standard-3"
	for _, change := range []poolChange{book.Resize(2), book.UpdatePool(&pb.UpdateNodePoolRequest{DiskSizeGb: 50})} {
		if _, err := change.Apply(f, stored); err != nil {
			t.Error(err)
		}
	}
}

func TestInstancePairings(t *testing.T) {
	const id = "gke.pool.instance-pairings"
	oneNode := func(members string) string { return pool(`"initialNodeCount": 1, "config": {` + members + `}`) }
	ruletest.Run(t, finishPool(t, ""), cases{
		"a persistent disk on N4": {
			Rule: id, Sent: oneNode(`"machineType": "n4-standard-2", "diskType": "pd-balanced"`),
			Refusal: "creation failed: pd-balanced disk type cannot be used by n4-standard-2 machine type.",
		},
		"with no node":    {Sent: onMachine("n4-standard-2", `"diskType": "pd-balanced"`)},
		"our own default": {AsOf: 2023_03, Sent: oneNode(`"machineType": "c3-standard-4"`), Want: want{"config.diskType": `"pd-balanced"`}},
		"an SSD on E2":    {Rule: id, Sent: oneNode(`"localSsdCount": 1`), Refusal: "[e2-medium, local-ssd]"},
		"too few SSDs": {
			Rule: id, Sent: oneNode(`"machineType": "n2-standard-16", "localNvmeSsdBlockConfig": {"localSsdCount": 1}`), Refusal: "[0, 2, 4,",
		},
		"an older platform": {Rule: id, Sent: oneNode(`"machineType": "n2-standard-2", "minCpuPlatform": "Intel Skylake"`), Refusal: "cascadelake"},
	})
}

func TestInterfacesNeedCores(t *testing.T) {
	on := func(machine string) string {
		return pool(`"config": {"machineType": "` + machine + `"},
			"networkConfig": {"additionalNodeNetworkConfigs": [{"network": "a"}, {"network": "b"}]}`)
	}
	ruletest.Run(t, addPool(t, ""), cases{
		"two cores":  {Rule: "gke.pool.interfaces", Sent: on("e2-standard-2"), Refusal: "node interfaces (3)"},
		"four cores": {Sent: on("e2-standard-4"), Want: want{"name": `"p"`}},
	})
}

func TestAWorkloadPolicyHidesTheType(t *testing.T) {
	on := func(machine string) string {
		return pool(`"config": {"machineType": "` + machine + `"}, "placementPolicy": {"type": "COMPACT", "policyName": "near"}`)
	}
	ruletest.Run(t, addPool(t, ""), cases{
		"A4X": {Rule: "gke.pool.workload-placement", Sent: on("a4x-highgpu-4g"), Want: want{"placementPolicy": `{"policyName": "near"}`}},
		"C2":  {Sent: on("c2-standard-4"), Want: want{"placementPolicy.type": `"COMPACT"`}},
	})
}
