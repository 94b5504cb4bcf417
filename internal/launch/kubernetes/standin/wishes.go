package standin

import (
	"maps"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/launch/kubernetes/kubeapi"
)

// What a pod asks of its node is read here only to know which node to add. The scheduler has the last word.

type toleration struct{ Key, Operator, Value string }

// wantedLabels returns the values that a pod allows for labels of its node.
func (p pod) wantedLabels() map[string][]string {
	labels := map[string][]string{}
	if terms := p.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms; len(terms) > 0 {
		for _, r := range terms[0].MatchExpressions {
			if r.Operator == "In" && len(r.Values) > 0 {
				labels[r.Key] = r.Values
			}
		}
	}
	for key, value := range p.Spec.NodeSelector {
		labels[key] = []string{value}
	}
	return labels
}

// wantedDevices returns the GPUs and TPUs that a pod asks for.
func (p pod) wantedDevices() map[string]string {
	devices := map[string]string{}
	for _, c := range p.Spec.Containers {
		maps.Copy(devices, c.Resources.Limits)
	}
	maps.DeleteFunc(devices, func(resource, _ string) bool { return !strings.Contains(resource, "/") })
	return devices
}

func (p pod) tolerates(key, value string) bool {
	return slices.ContainsFunc(p.Spec.Tolerations, func(t toleration) bool {
		return (t.Key == key || t.Key == "") && (t.Operator == "Exists" || t.Value == value)
	})
}

func (p pod) suits(g controlplane.Group) bool {
	for key, values := range p.wantedLabels() {
		if !slices.Contains(values, g.Labels[key]) {
			return false
		}
	}
	for resource := range p.wantedDevices() {
		if g.Capacity[resource] == "" {
			return false
		}
	}
	return !slices.ContainsFunc(g.Taints, func(t controlplane.Taint) bool { return t.Effect != "PreferNoSchedule" && !p.tolerates(t.Key, t.Value) })
}

const archLabel, arm = "kubernetes.io/arch", "arm64"

func (p pod) lacksArmToleration() bool {
	return slices.Contains(p.wantedLabels()[archLabel], arm) && !p.tolerates(archLabel, arm)
}

// tolerateArm does what GKE's guide to Arm workloads promises a pod that selects Arm nodes.
func (c *Cloud) tolerateArm(p pod) error {
	tolerated := controlplane.Taint{Key: archLabel, Value: arm, Effect: "NoSchedule"}
	return kubeapi.Append(c.ctx, c.api, p.Metadata.Path(core, "pods"), p.Metadata, "/spec/tolerations", tolerated)
}
