package standin

import (
	"errors"
	"maps"
	"math/bits"
	"net/netip"
	"reflect"
	"slices"
	"strconv"

	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/launch/kubernetes/kubeapi"
)

// machine is a node that was registered.
type machine struct {
	group    controlplane.Group // without its sizes
	address  string
	podRange netip.Prefix
	isAdded  bool // by the autoscaler
	isLost   bool // a client has deleted its node
}

type node struct {
	APIVersion string       `json:"apiVersion"`
	Kind       string       `json:"kind"`
	Metadata   kubeapi.Meta `json:"metadata"`
	Spec       struct {
		ProviderID string               `json:"providerID"`
		PodCIDR    string               `json:"podCIDR"`
		Taints     []controlplane.Taint `json:"taints,omitempty"`
	} `json:"spec"`
	Status nodeStatus `json:"status"`
}

type nodeStatus struct {
	Capacity    map[string]string `json:"capacity"`
	Allocatable map[string]string `json:"allocatable"`
	Conditions  []condition       `json:"conditions"`
	Addresses   []nodeAddress     `json:"addresses"`
	NodeInfo    map[string]string `json:"nodeInfo"`
}

type nodeAddress struct {
	Type    string `json:"type"`
	Address string `json:"address"`
}

func nodePath(name string) string { return core + "/nodes/" + name }

// nodeName ends in four characters that look random, and differ for each index.
func nodeName(group string, index int) string {
	const count, step = 36 * 36 * 36 * 36, 1_000_003 // they share no factor
	number := (int64(mint.Source(group).Int("node", count)) + int64(index)*step) % count
	return group + "-" + strconv.FormatInt(count+number, 36)[1:]
}

// Follow returns once the nodes are those of the groups.
func (c *Cloud) Follow(groups []controlplane.Group) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.inStep && reflect.DeepEqual(groups, c.groups) {
		return nil
	}
	c.groups, c.inStep = nil, false // until all is done
	wanted := c.wantedNodes(groups)
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if err := c.putNode(name, wanted[name], c.nodes[name].isAdded); err != nil {
			return err
		}
	}
	for name := range c.nodes {
		if _, stays := wanted[name]; !stays {
			if err := c.removeNode(name); err != nil {
				return err
			}
		}
	}
	c.groups, c.inStep = groups, true
	return nil
}

// wantedNodes returns each node's group. One that the autoscaler added stays while its group scales, or if it is of a pattern.
func (c *Cloud) wantedNodes(groups []controlplane.Group) map[string]controlplane.Group {
	wanted := map[string]controlplane.Group{}
	for _, group := range groups {
		for i := range group.Size {
			wanted[nodeName(group.Name, i)] = group
		}
	}
	for name, m := range c.nodes {
		isOwn := func(g controlplane.Group) bool { return m.isAdded && g.Name == m.group.Name }
		if i := slices.IndexFunc(groups, isOwn); i >= 0 && groups[i].MaxSize > 0 {
			wanted[name] = groups[i]
		} else if slices.ContainsFunc(c.cluster.Patterns, isOwn) {
			wanted[name] = m.group
		}
	}
	return wanted
}

// putNode needs the lock.
func (c *Cloud) putNode(name string, group controlplane.Group, isAdded bool) error {
	group.Size, group.MaxSize = 0, 0
	m, exists := c.nodes[name]
	if exists && !m.isLost && reflect.DeepEqual(m.group, group) {
		return nil
	}
	m.group, m.isAdded, m.isLost = group, isAdded, false
	maxPods, _ := strconv.ParseUint(group.Capacity["pods"], 10, 10)
	// GKE gives a node at least twice as many addresses as it may have pods.
	m.podRange = c.addresses.block(name+"/pods", group.PodRange, 32-bits.Len64(2*max(maxPods, 8)-1))
	m.address = c.addresses.address(name, c.cluster.NodeRange)
	described := c.describeNode(name, m)
	err := kubeapi.Apply(c.ctx, c.api, nodePath(name), described)
	if err == nil && exists { // only a create takes the status too
		err = kubeapi.SetStatus(c.ctx, c.api, nodePath(name), kubeapi.Meta{}, described.Status)
	}
	if err == nil {
		c.nodes[name] = m
		delete(c.retired, name)
	}
	return err
}

func (c *Cloud) describeNode(name string, m machine) node {
	g := m.group
	n := node{APIVersion: "v1", Kind: "Node", Metadata: kubeapi.Meta{Name: name, Labels: maps.Clone(g.Labels)}}
	n.Metadata.Labels["kubernetes.io/hostname"] = name
	n.Spec.ProviderID, n.Spec.PodCIDR, n.Spec.Taints = "gce://"+c.cluster.Project+"/"+g.Zone+"/"+name, m.podRange.String(), g.Taints
	n.Status = nodeStatus{
		Capacity: g.Capacity, Allocatable: g.Allocatable, Addresses: []nodeAddress{{"InternalIP", m.address}, {"Hostname", name}},
		Conditions: []condition{
			{"MemoryPressure", "False", "KubeletHasSufficientMemory", now(), now()}, {"DiskPressure", "False", "KubeletHasNoDiskPressure", now(), now()},
			{"PIDPressure", "False", "KubeletHasSufficientPID", now(), now()}, {"Ready", "True", "KubeletReady", now(), now()},
		},
		NodeInfo: map[string]string{
			"kubeletVersion": g.Version, "architecture": g.Labels["kubernetes.io/arch"], "operatingSystem": g.Labels["kubernetes.io/os"],
		},
	}
	return n
}

// removeNode takes the node's pods with it, as a drain would. It needs the lock.
func (c *Cloud) removeNode(name string) error {
	if err := c.api.Delete(c.ctx, nodePath(name), ""); err != nil {
		return err
	}
	pods, err := kubeapi.Get[struct{ Items []pod }](c.ctx, c.api, core+"/pods?fieldSelector=spec.nodeName%3D"+name)
	for _, p := range pods.Items {
		err = errors.Join(err, c.removePod(p))
	}
	if err == nil {
		delete(c.nodes, name)
		c.retired[name] = true
		c.addresses.release(name, name+"/pods")
	}
	return err
}

// onNode has the next Follow register a node again that a client has deleted, since its pool still has the machine.
func (c *Cloud) onNode(n struct{ Metadata kubeapi.Meta }, gone bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if m, exists := c.nodes[n.Metadata.Name]; exists && gone {
		m.isLost = true
		c.nodes[n.Metadata.Name], c.inStep = m, false
	}
	return nil
}

func (c *Cloud) machine(name string) (m machine, exists, retired bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	m, exists = c.nodes[name]
	return m, exists, c.retired[name]
}
