// Package standin does in a cluster what GKE's machines and cloud controllers would: it registers nodes, reports
// pods as running, and gives addresses to load balancers and volumes to claims. It runs no container.
package standin

import (
	"context"
	"sync"
	"time"

	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/launch/kubernetes/kubeapi"
)

const core = "/api/v1"

// Cloud stands in for all that is around one cluster's control plane.
type Cloud struct {
	ctx       context.Context // the cluster's lifetime
	api       kubeapi.Client
	cluster   controlplane.Cluster
	addresses *addressBook

	mu      sync.Mutex
	groups  []controlplane.Group // as last followed
	inStep  bool                 // the nodes are those of the groups
	nodes   map[string]machine
	retired map[string]bool // the nodes that were removed
	added   additions
}

// Start seeds a new cluster and registers its nodes, and then looks after it until ctx ends.
func Start(ctx context.Context, api kubeapi.Client, cluster controlplane.Cluster) (*Cloud, error) {
	c := &Cloud{
		ctx: ctx, api: api, cluster: cluster, addresses: newAddressBook(cluster.Address),
		nodes: map[string]machine{}, retired: map[string]bool{}, added: additions{made: map[addition]bool{}},
	}
	if err := c.seed(); err != nil {
		return nil, err
	}
	if err := c.Follow(cluster.Groups); err != nil {
		return nil, err
	}
	go kubeapi.Watch(ctx, api, core+"/nodes", c.onNode)
	go kubeapi.Watch(ctx, api, core+"/pods", c.onPod)
	go kubeapi.Watch(ctx, api, core+"/services", c.onService)
	go kubeapi.Watch(ctx, api, networking+"/ingresses", c.onIngress)
	go kubeapi.Watch(ctx, api, core+"/persistentvolumeclaims", c.onClaim)
	go kubeapi.Watch(ctx, api, core+"/persistentvolumes", c.onVolume)
	return c, nil
}

type condition struct {
	Type               string `json:"type"`
	Status             string `json:"status"`
	Reason             string `json:"reason,omitempty"`
	LastTransitionTime string `json:"lastTransitionTime,omitempty"`
	LastHeartbeatTime  string `json:"lastHeartbeatTime,omitempty"`
}

// selector is a node affinity that is required.
type selector struct {
	NodeSelectorTerms []term `json:"nodeSelectorTerms"`
}

type term struct {
	MatchExpressions []requirement `json:"matchExpressions"`
}

type requirement struct {
	Key      string   `json:"key"`
	Operator string   `json:"operator"`
	Values   []string `json:"values"`
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }
