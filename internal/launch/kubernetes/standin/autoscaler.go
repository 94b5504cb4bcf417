package standin

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/emulator/emulator/internal/cloud/controlplane"
)

const (
	maxAdded = 100
	// firstAddedIndex is past that of any node of a pool's own.
	firstAddedIndex = 20_000
	// schedulingTime is how long pods get to move onto a new node, before one that still waits gets another.
	schedulingTime = 2 * time.Second
)

var errTooSoon = errors.New("the last node may yet take the pod")

// additions are what the autoscaler has done.
type additions struct {
	made map[addition]bool
	last time.Time
}

type addition struct{ podUID, group string }

// scaleUp adds a node for a pod that fits on none. Sizes are not weighed, so each group is tried once for a pod.
func (c *Cloud) scaleUp(p pod) error {
	if p.isOwnedBy("DaemonSet") || !slices.ContainsFunc(p.Status.Conditions, func(c condition) bool { return c.Reason == "Unschedulable" }) {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	candidates := slices.DeleteFunc(slices.Concat(c.scalableGroups(), c.tailoredGroups(p)), func(g controlplane.Group) bool {
		return !p.suits(g) || c.added.made[addition{p.Metadata.UID, g.Name}]
	})
	count := len(c.added.made)
	switch {
	case len(candidates) == 0 || count >= maxAdded:
		return nil
	case time.Since(c.added.last) < schedulingTime:
		return errTooSoon
	}
	group := candidates[0]
	if err := c.putNode(nodeName(group.Name, firstAddedIndex+count), group, true); err != nil {
		return err
	}
	c.added.made[addition{p.Metadata.UID, group.Name}], c.added.last = true, time.Now()
	return nil
}

// scalableGroups returns the groups that may grow, the smallest first.
func (c *Cloud) scalableGroups() []controlplane.Group {
	sizes := map[string]int{}
	for _, m := range c.nodes {
		sizes[m.group.Name]++
	}
	groups := slices.DeleteFunc(slices.Clone(c.groups), func(g controlplane.Group) bool { return sizes[g.Name] >= g.MaxSize })
	slices.SortStableFunc(groups, func(a, b controlplane.Group) int { return cmp.Compare(sizes[a.Name], sizes[b.Name]) })
	return groups
}

// tailoredGroups returns the patterns with the labels and devices that a pod asks for, starting with the next zone in turn.
// GKE makes nodes with labels of its own, and with others only for a pod that also tolerates them.
func (c *Cloud) tailoredGroups(p pod) (groups []controlplane.Group) {
	for i := range c.cluster.Patterns {
		g := c.cluster.Patterns[(i+len(c.added.made))%len(c.cluster.Patterns)]
		g.Labels, g.Capacity, g.Allocatable = maps.Clone(g.Labels), maps.Clone(g.Capacity), maps.Clone(g.Allocatable)
		maps.Copy(g.Capacity, p.wantedDevices())
		maps.Copy(g.Allocatable, p.wantedDevices())
		for key, values := range p.wantedLabels() {
			if isChosenByPods(key) || p.tolerates(key, values[0]) {
				g.Labels[key] = values[0]
			}
		}
		groups = append(groups, g)
	}
	return groups
}

func isChosenByPods(label string) bool {
	return label == archLabel || label == "node.kubernetes.io/instance-type" ||
		(strings.HasPrefix(label, "cloud.google.com/") && label != "cloud.google.com/gke-nodepool")
}
