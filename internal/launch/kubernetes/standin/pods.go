package standin

import (
	"github.com/emulator/emulator/internal/launch/kubernetes/kubeapi"
)

type pod struct {
	Metadata kubeapi.Meta
	Spec     struct {
		NodeName, RestartPolicy    string
		HostNetwork                bool
		InitContainers, Containers []container
		ReadinessGates             []struct{ ConditionType string }

		NodeSelector map[string]string
		Tolerations  []toleration
		Affinity     struct {
			NodeAffinity struct{ RequiredDuringSchedulingIgnoredDuringExecution selector }
		}
	}
	Status podStatus
}

type container struct {
	Name, Image, RestartPolicy string
	Resources                  struct{ Limits map[string]string }
}

type podStatus struct {
	Phase                 string            `json:"phase"`
	HostIP                string            `json:"hostIP"`
	PodIP                 string            `json:"podIP"`
	StartTime             string            `json:"startTime"`
	Conditions            []condition       `json:"conditions"`
	InitContainerStatuses []containerStatus `json:"initContainerStatuses,omitempty"`
	ContainerStatuses     []containerStatus `json:"containerStatuses"`
}

type containerStatus struct {
	Name    string `json:"name"`
	Image   string `json:"image"`
	Ready   bool   `json:"ready"`
	Started bool   `json:"started"`
	State   struct {
		Running    containerState `json:"running,omitzero"`
		Terminated containerState `json:"terminated,omitzero"`
	} `json:"state"`
}

// containerState has no exit code, since the only one is 0.
type containerState struct {
	Reason     string `json:"reason,omitempty"`
	StartedAt  string `json:"startedAt"`
	FinishedAt string `json:"finishedAt,omitempty"`
}

func (p pod) isOwnedBy(kind string) bool {
	return len(p.Metadata.OwnerReferences) > 0 && p.Metadata.OwnerReferences[0].Kind == kind
}

// runsToAnEnd reports whether something waits for the pod to succeed.
func (p pod) runsToAnEnd() bool {
	return p.Spec.RestartPolicy != "Always" && (p.isOwnedBy("Job") || p.Metadata.Annotations["helm.sh/hook"] != "")
}

// onPod is the kubelet of every node.
func (c *Cloud) onPod(p pod, gone bool) error {
	switch m, exists, retired := c.machine(p.Spec.NodeName); {
	case gone:
		c.addresses.release(p.Metadata.UID)
		return nil
	case p.Spec.NodeName == "" && p.lacksArmToleration():
		return c.tolerateArm(p)
	case p.Spec.NodeName == "":
		return c.scaleUp(p)
	case retired || (exists && p.Metadata.DeletionTimestamp != ""):
		return c.removePod(p)
	case exists && p.Status.Phase == "Pending":
		return c.runPod(p, m)
	default:
		return nil
	}
}

func (c *Cloud) removePod(p pod) error {
	return c.api.Delete(c.ctx, p.Metadata.Path(core, "pods"), p.Metadata.UID)
}

func (c *Cloud) runPod(p pod, m machine) error {
	status := podStatus{Phase: "Running", HostIP: m.address, PodIP: m.address, StartTime: now()}
	if !p.Spec.HostNetwork {
		status.PodIP = c.addresses.address(p.Metadata.UID, m.podRange)
	}
	ends := p.runsToAnEnd()
	ready := condition{Status: "True", LastTransitionTime: now()}
	if ends {
		status.Phase, ready.Status, ready.Reason = "Succeeded", "False", "PodCompleted"
		defer c.addresses.release(p.Metadata.UID)
	}
	status.Conditions = []condition{{Type: "Initialized", Status: "True", LastTransitionTime: now()}}
	kinds := []string{"ContainersReady", "Ready"}
	for _, gate := range p.Spec.ReadinessGates {
		kinds = append(kinds, gate.ConditionType)
	}
	for _, ready.Type = range kinds {
		status.Conditions = append(status.Conditions, ready)
	}
	for _, first := range p.Spec.InitContainers {
		isSidecar := first.RestartPolicy == "Always"
		status.InitContainerStatuses = append(status.InitContainerStatuses, first.status(ends || !isSidecar))
	}
	for _, main := range p.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, main.status(ends))
	}
	return kubeapi.SetStatus(c.ctx, c.api, p.Metadata.Path(core, "pods"), p.Metadata, status)
}

func (c container) status(hasEnded bool) containerStatus {
	status := containerStatus{Name: c.Name, Image: c.Image, Ready: !hasEnded, Started: !hasEnded}
	if hasEnded {
		status.State.Terminated = containerState{"Completed", now(), now()}
	} else {
		status.State.Running = containerState{StartedAt: now()}
	}
	return status
}
