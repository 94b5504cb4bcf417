package gke

import (
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/fakes/internal/compute"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/store/state"
)

// saveGroups brings a cluster's instance groups in step, and returns its number of nodes.
func saveGroups(tx *state.Tx, before, after *pb.Cluster, resized string) (nodes int32) {
	kept := map[string]bool{}
	for _, pool := range after.GetNodePools() {
		nodes += savePoolGroups(tx, findPool(before, pool.GetName()), pool, pool.GetName() == resized)
		for _, url := range pool.GetInstanceGroupUrls() {
			kept[url] = true
		}
	}
	// Groups go last, since a zone that is added copies the size of one that may go.
	for _, pool := range before.GetNodePools() {
		for _, url := range pool.GetInstanceGroupUrls() {
			if !kept[url] {
				compute.DeleteGroup(tx, url)
			}
		}
	}
	return nodes
}

func savePoolGroups(tx *state.Tx, before, pool *pb.NodePool, resized bool) (nodes int32) {
	perZone := pool.GetInitialNodeCount()
	if urls := before.GetInstanceGroupUrls(); len(urls) > 0 && !resized {
		perZone, _, _ = compute.Group(tx, urls[0])
	}
	rebuilt := before.GetVersion() != pool.GetVersion() || !proto.Equal(before.GetConfig(), pool.GetConfig())
	for _, url := range pool.GetInstanceGroupUrls() {
		size, template, found := compute.Group(tx, url)
		switch {
		case !found:
			size, template = perZone, firstTemplate(url)
		case resized:
			size = perZone
		case rebuilt:
			template = nextTemplate(tx, url)
		}
		if !found || resized || rebuilt {
			compute.PutGroup(tx, url, size, template)
		}
		nodes += size
	}
	return nodes
}

// firstTemplate is named as its group is, and so ends in a hash.
func firstTemplate(groupURL string) string { return strings.TrimSuffix(names.Last(groupURL), "-grp") }

func nextTemplate(tx *state.Tx, groupURL string) string {
	const hashDigits = 8
	first := firstTemplate(groupURL)
	return first[:max(0, len(first)-hashDigits)] + tx.Mint().Hex("template", hashDigits)
}
