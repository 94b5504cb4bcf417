package gke

import (
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	ref "github.com/emulator/emulator/internal/explain/reference"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestWhatANewClusterNames(t *testing.T) {
	for kind, table := range map[ref.Kind]cases{
		ref.Network: {
			"named":    {Rule: "gke.reference.network", Sent: cluster(`"network": "n"`), Refusal: `network "n" does not exist.`},
			"left out": {Rule: "gke.reference.network", Sent: cluster(""), Refusal: `"default"`, Missing: "network"},
		},
		ref.Subnetwork: {
			"in the host's project": {
				Rule: "gke.reference.subnetwork", Sent: cluster(`"network": "projects/host/global/networks/n", "subnetwork": "s"`),
				Refusal: `Subnetwork "projects/host/regions/us-central1/subnetworks/s" is not valid for Network "n".`,
			},
			"to be made": {Sent: cluster(`"subnetwork": "s", "ipAllocationPolicy": {"useIpAliases": true, "createSubnetwork": true, "subnetworkName": "s"}`)},
		},
		ref.Account: {
			"of a second pool": {
				Rule: "gke.reference.service-account", Refusal: `"a@b"`, Field: "nodePools[1].config.serviceAccount",
				Sent: `{"name": "c", "nodePools": [{"name": "a"}, {"name": "b", "config": {"serviceAccount": "a@b"}}]}`,
			},
			"left out": {Rule: "gke.reference.service-account", Sent: cluster(""), Refusal: "-compute@developer", Missing: "nodeConfig.serviceAccount"},
		},
		ref.Key: {
			"for secrets": {
				Rule: "gke.reference.key", Sent: cluster(`"databaseEncryption": {"state": "ENCRYPTED", "keyName": ` + someKey + `}`), Refusal: "not found",
			},
			"not in use": {Sent: cluster(`"databaseEncryption": {"state": "DECRYPTED", "keyName": ` + someKey + `}`)},
		},
		ref.MachineType: {
			"named": {Rule: "gke.reference.machine-type", Sent: cluster(`"nodeConfig": {"machineType": "q9-standard-4"}`), Refusal: `in zone "us-central1-a"`},
		},
	} {
		ruletest.Run(t, func(common rule.Facts, sent *pb.Cluster) (*pb.Cluster, error) {
			made, err := createIn(zone)(common, sent)
			if err != nil {
				return nil, err
			}
			return made, ruletest.Strictly(kind, book.ClusterReferences(facts{Facts: common, Location: zone}, sent, made))
		}, table)
	}
}

func TestWhatAnUpdateNames(t *testing.T) {
	defaults := func(account string) string {
		return `{"autoprovisioningNodePoolDefaults": {"serviceAccount": "` + account + `"}}`
	}
	f := existing(t, 0, `"autoscaling": `+defaults("old@b"))
	for kind, table := range map[ref.Kind]cases{
		ref.Account: {
			"another":   {Rule: "gke.reference.service-account", Sent: `{"desiredClusterAutoscaling": ` + defaults("new@b") + `}`, Refusal: "new@b"},
			"unchanged": {Sent: `{"desiredClusterAutoscaling": ` + defaults("old@b") + `}`},
		},
		ref.Range: {
			"added":   {Rule: "gke.reference.range", Sent: `{"additionalPodRangesConfig": {"podRangeNames": ["more"]}}`, Refusal: `"more" not found`},
			"removed": {Sent: `{"removedAdditionalPodRangesConfig": {"podRangeNames": ["more"]}}`},
		},
	} {
		ruletest.Run(t, func(_ rule.Facts, u *pb.ClusterUpdate) (*pb.Cluster, error) {
			return f.Cluster, ruletest.Strictly(kind, book.UpdateReferences(f, u, "update"))
		}, table)
	}
}

func TestEachReferenceIsAField(t *testing.T) {
	if unmatched := referenceTable().Unmatched(&pb.Cluster{}, &pb.ClusterUpdate{}, &pb.UpdateNodePoolRequest{}); unmatched != nil {
		t.Errorf("no request has %q", unmatched)
	}
}
