package gke

import (
	"slices"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const sandboxKey = "sandbox.gke.io/runtime"

func isSandboxed(p *pb.NodePool) bool {
	sandbox := p.GetConfig().GetSandboxConfig()
	return sandbox.GetType() == pb.SandboxConfig_GVISOR || (sandbox != nil && field.Get(sandbox, "sandboxType").Text == "gvisor")
}

func addTaint(p *pb.NodePool, key, value string) {
	config := nodes(p)
	config.Taints = append(config.Taints, &pb.NodeTaint{Key: key, Value: value, Effect: pb.NodeTaint_NO_SCHEDULE})
}

// ensureTaint adds a taint unless the pool has one with its key.
func ensureTaint(p *pb.NodePool, key, value string) {
	if !slices.ContainsFunc(p.GetConfig().GetTaints(), func(t *pb.NodeTaint) bool { return t.GetKey() == key }) {
		addTaint(p, key, value)
	}
}

var taintRules = poolList{
	{
		Info: rule.Info{
			ID: "gke.pool.sandbox", Fields: []string{"config.sandboxConfig", "config.labels", "config.taints"},
			Does: "Adds the label and the taint sandbox.gke.io/runtime=gvisor to a sandboxed pool, " +
				"and keeps beta's sandboxType in step with type.",
			Advice:   "Ignore that label and taint when comparing.",
			Evidence: rule.Recorded(module + ":test/integration/node_pool/testdata/TestNodePool.json"),
		},
		Apply: func(_ poolFacts, p *pb.NodePool) {
			if !isSandboxed(p) {
				return
			}
			nodes(p).SandboxConfig.Type = pb.SandboxConfig_GVISOR
			field.Set(p, "config.sandboxConfig.sandboxType", jsontree.Text("gvisor"))
			field.Put(&nodes(p).Labels, sandboxKey, "gvisor")
			ensureTaint(p, sandboxKey, "gvisor")
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.arm-taint", Fields: []string{"config.taints", "config.taintConfig"},
			Does:     "Adds the taint kubernetes.io/arch=arm64 to a pool of Arm machines, unless taintConfig says NONE.",
			Advice:   "Ignore that taint when comparing.",
			Evidence: rule.Documented(providerTests),
		},
		Apply: func(_ poolFacts, p *pb.NodePool) {
			const key = "kubernetes.io/arch"
			switch config := nodes(p); {
			case !machineOf(p).IsArm():
			case config.GetTaintConfig().GetArchitectureTaintBehavior() == pb.TaintConfig_NONE:
				config.Taints = slices.DeleteFunc(config.Taints, func(t *pb.NodeTaint) bool { return t.GetKey() == key })
			default:
				ensureTaint(p, key, "arm64")
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.duplicate-taints", Fields: []string{"config.taints"},
			Does:     "Refuses two taints with one key and effect, also when one of them is the GPU taint that it adds itself.",
			Advice:   "Do not send the taints that GKE adds.",
			Evidence: rule.Reported(provider + "#7928"),
		},
		Verify: func(_ poolFacts, p *pb.NodePool) error {
			type identity struct {
				key    string
				effect pb.NodeTaint_Effect
			}
			seen := map[identity]int{}
			for i, t := range p.GetConfig().GetTaints() {
				if first, repeated := seen[identity{t.GetKey(), t.GetEffect()}]; repeated { // the second may be one that GKE added
					return apierror.Invalidf("Found more than one taint with key %s and effect %s.", t.GetKey(), t.GetEffect()).
						At(field.Item("config.taints", first))
				}
				seen[identity{t.GetKey(), t.GetEffect()}] = i
			}
			return nil
		},
	},
}

// newTaintRules add what a pool gets once, when it is made.
var newTaintRules = poolList{
	{
		Info: rule.Info{
			ID: "gke.pool.gpu-taint", Fields: []string{"config.taints"},
			Does:   "Appends the taint nvidia.com/gpu=present to a GPU pool, if the cluster has a pool without GPUs.",
			Advice: "Ignore that taint when comparing.",
			Evidence: rule.Recorded(module+":test/integration/node_pool/testdata/TestNodePool.json").
				Reported("the diff", module+"#703", provider+"#7928"),
		},
		Apply: func(f poolFacts, p *pb.NodePool) {
			besideOthers := slices.ContainsFunc(f.cluster.GetNodePools(), func(other *pb.NodePool) bool { return !hasGPUs(other) })
			if hasGPUs(p) && besideOthers {
				addTaint(p, "nvidia.com/gpu", "present")
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.windows-taint", Fields: []string{"config.taints"},
			Does:   "Adds the taint node.kubernetes.io/os=windows to a pool with a Windows image.",
			Advice: "Ignore that taint when comparing.",
			Evidence: rule.Reported("GoogleCloudPlatform/cloud-foundation-fabric#374").
				Documented("its key and value", gkeDocs+"how-to/creating-a-cluster-windows"),
		},
		Apply: func(_ poolFacts, p *pb.NodePool) {
			if namesWindows(jsontree.Text(p.GetConfig().GetImageType())) {
				ensureTaint(p, "node.kubernetes.io/os", "windows")
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.queued-taint", Fields: []string{"config.taints"},
			Does:     "Adds the taint cloud.google.com/gke-queued=true to a pool with queued provisioning.",
			Advice:   "Ignore that taint when comparing.",
			Evidence: rule.Recorded(connector + "64d3ef8cf5"),
		},
		Apply: func(_ poolFacts, p *pb.NodePool) {
			if isQueued(p) {
				ensureTaint(p, "cloud.google.com/gke-queued", "true")
			}
		},
	},
}

var taintLimits = constraint.Group{
	Info: rule.Info{
		ID:       "gke.nodes.taint-syntax",
		Does:     "Refuses a taint that has no key or no effect, or whose key or value Kubernetes would not take.",
		Advice:   "Write a taint's key and value like a label's, and name its effect.",
		Evidence: rule.Documented(reference).OurWording(),
	},
	Rows: []constraint.Row{
		{Field: "NodeTaint.key", Must: constraint.Required},
		{Field: "NodeTaint.key", Must: qualifiedName},
		{Field: "NodeTaint.value", Must: constraint.Matches(shortNamePattern)},
		{Field: "NodeTaint.effect", Must: constraint.Required},
	},
}
