package gke

import (
	"strconv"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// tpuModels maps the machine families that have TPUs to GKE's names for the chips.
var tpuModels = map[string]string{
	"ct3": "tpu-v3-device", "ct3p": "tpu-v3-slice", "ct4p": "tpu-v4-podslice", "ct5l": "tpu-v5-lite-device",
	"ct5lp": "tpu-v5-lite-podslice", "ct5p": "tpu-v5p-slice", "ct6e": "tpu-v6e-slice", "tpu7x": "tpu7x",
}

// tpuModel returns "" for a pool without TPUs.
func tpuModel(p *pb.NodePool) string {
	family, _, _ := strings.Cut(p.GetConfig().GetMachineType(), "-")
	return tpuModels[family]
}

func tpuHosts(p *pb.NodePool) string {
	if policy := p.GetPlacementPolicy(); policy.GetTpuTopology()+policy.GetPolicyName() != "" {
		return "multi-host"
	}
	return "single-host"
}

// sliceNodes returns how many nodes a pool's topology spans; 0 if it has none, or its machine's name gives no count of chips.
func sliceNodes(p *pb.NodePool) int32 {
	name := p.GetConfig().GetMachineType()
	perNode, _ := strconv.ParseUint(strings.TrimSuffix(name[strings.LastIndexByte(name, '-')+1:], "t"), 10, 8)
	sides := strings.Split(p.GetPlacementPolicy().GetTpuTopology(), "x")
	if tpuModel(p) == "" || perNode == 0 || len(sides) > 3 {
		return 0
	}
	chips := uint64(1)
	for _, side := range sides {
		length, _ := strconv.ParseUint(side, 10, 8)
		chips *= length
	}
	return int32(chips / perNode)
}

var tpuRules = poolList{
	{
		Info: rule.Info{
			ID: "gke.pool.tpu-slice-size", Fields: []string{"autoscaling"},
			Does:   "Refuses an autoscaled slice of several TPU nodes whose maxNodeCount is not the number that its topology spans.",
			Advice: "Send maxNodeCount, not totalMaxNodeCount, as the topology's chips divided by a node's.",
			Evidence: rule.Reported("vllm-project/ci-infra#545").
				Inferred("other wrong counts than none", "a slice scales as one, and the message speaks of any count"),
		},
		Check: func(_ poolFacts, p *pb.NodePool) error {
			if most := p.GetAutoscaling().GetMaxNodeCount(); p.GetAutoscaling().GetEnabled() && sliceNodes(p) > 1 && most != sliceNodes(p) {
				return apierror.Invalidf("Maximum node count %d is not a valid size of TPU pod slice with topology %q.",
					most, p.GetPlacementPolicy().GetTpuTopology())
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.tpu-topology", Fields: []string{"placementPolicy.tpuTopology"},
			Does:     "Refuses a topology for a pool of machines with one TPU chip.",
			Advice:   "Send a topology only for a slice that spans several nodes.",
			Evidence: rule.Inferred("the refusal is quoted in two public repositories whose names we lack"),
		},
		Check: func(_ poolFacts, p *pb.NodePool) error {
			if tpuModel(p) != "" && strings.HasSuffix(p.GetConfig().GetMachineType(), "-1t") && p.GetPlacementPolicy().GetTpuTopology() == "1x1" {
				return apierror.Invalidf("TPU topology can't be specified with single-host TPU slice pool; " +
					"please remove the tpu_topology from the node pool creation request")
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.queued-tpus", Fields: []string{"queuedProvisioning.enabled"},
			Does:     "Refuses queued provisioning of TPUs without flex-start.",
			Advice:   "Send flexStart too.",
			Evidence: rule.Inferred("the refusal and its cure are quoted in several public repositories whose names we lack"),
		},
		Check: func(_ poolFacts, p *pb.NodePool) error {
			if tpuModel(p) != "" && isQueued(p) && !p.GetConfig().GetFlexStart() {
				return apierror.Invalidf("Queued_provisioning doesn't support TPUs.")
			}
			return nil
		},
	},
	poolDefaults(rule.Info{
		ID:       "gke.pool.tpu-threads",
		Does:     "Gives the nodes of a ct6e pool one thread for each core.",
		Advice:   "Send threadsPerCore as 1 for these machines, or treat it as computed.",
		Evidence: rule.Reported("GoogleCloudPlatform/cloud-foundation-fabric#3972"),
	}, func(_ poolFacts, p *pb.NodePool) bool { return tpuModel(p) == tpuModels["ct6e"] },
		row{path: "config.advancedMachineFeatures.threadsPerCore", json: `1`},
	),
	{
		Info: rule.Info{
			ID: "gke.pool.tpu-taint", Fields: []string{"config.taints"},
			Does:     "Adds the taint google.com/tpu=present to a pool of TPU machines.",
			Advice:   "Ignore that taint when comparing.",
			Evidence: rule.Documented(gkeDocs+"concepts/tpus").Inferred("that it reads back", "the taint for GPUs does"),
		},
		Apply: func(_ poolFacts, p *pb.NodePool) {
			if tpuModel(p) != "" {
				ensureTaint(p, "google.com/tpu", "present")
			}
		},
	},
}
