package gke

import (
	"slices"
	"testing"

	"github.com/emulator/emulator/internal/cloud/controlplane"
)

func groupWith(t *testing.T, config string) controlplane.Group {
	c := existing(t, 0, `"nodeConfig": {`+config+`}`).Cluster
	pool := c.GetNodePools()[0]
	return book.Nodes(c, pool, pool.GetInstanceGroupUrls()[0], 2)
}

func TestNodesShowTheirPool(t *testing.T) {
	for config, labels := range map[string]map[string]string{
		`"labels": {"team": "data"}`: {
			"team": "data", "cloud.google.com/gke-nodepool": "default-pool", "topology.kubernetes.io/zone": zone, "kubernetes.io/os": "linux",
			"node.kubernetes.io/instance-type": "e2-medium", "cloud.google.com/gke-os-distribution": "cos", "cloud.google.com/gke-spot": "",
		},
		`"spot": true`:                     {"cloud.google.com/gke-spot": "true", "cloud.google.com/gke-provisioning": "spot"},
		`"machineType": "t2a-standard-4"`:  {"kubernetes.io/arch": "arm64", "cloud.google.com/machine-family": "t2a"},
		`"imageType": "UBUNTU_CONTAINERD"`: {"cloud.google.com/gke-os-distribution": "ubuntu"},
	} {
		got := groupWith(t, config).Labels
		for key, want := range labels {
			if got[key] != want {
				t.Errorf("with %s, %s is %q, want %q", config, key, got[key], want)
			}
		}
	}
	got := groupWith(t, `"machineType": "t2a-standard-4", "taints": [{"key": "k", "value": "v", "effect": "NO_EXECUTE"}]`).Taints
	want := []controlplane.Taint{{Key: "k", Value: "v", Effect: "NoExecute"}, {Key: "kubernetes.io/arch", Value: "arm64", Effect: "NoSchedule"}}
	if !slices.Equal(got, want) {
		t.Errorf("the taints are %v", got)
	}
}

func TestNodesKeepBackWhatGKEReserves(t *testing.T) {
	const gpus = `, "accelerators": [{"acceleratorType": "nvidia-tesla-t4", "acceleratorCount": 2}]`
	for config, want := range map[string][3]string{
		`"machineType": "e2-medium"`:            {"940m", "2972Mi"},
		`"machineType": "e2-standard-2"`:        {"1930m", "6249Mi"},
		`"machineType": "e2-standard-4"`:        {"3920m", "13622Mi"},
		`"machineType": "n1-standard-8"` + gpus: {"7910m", "27097Mi", "2"},
	} {
		has := groupWith(t, config).Allocatable
		if got := [3]string{has["cpu"], has["memory"], has["nvidia.com/gpu"]}; got != want {
			t.Errorf("with %s, pods may have %v, want %v", config, got, want)
		}
	}
}
