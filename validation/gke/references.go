package gke

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/cloud/identity"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/field"
	ref "github.com/emulator/emulator/internal/explain/reference"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// ClusterReferences returns what a new cluster names, or relies on by default.
func (rulebook) ClusterReferences(f facts, sent, made *pb.Cluster) []ref.Reference {
	f.Cluster = made
	all := references(f, sent, "")
	if sent.GetNetwork() == "" {
		all = slices.Insert(all, 0, ref.Reference{Row: networkRow, Field: "network", Name: made.GetNetworkConfig().GetNetwork()})
	}
	for i, p := range made.GetNodePools() {
		path := "nodeConfig"
		if len(sent.GetNodePools()) > 0 {
			path = field.Item("nodePools", i) + ".config"
		}
		if !isAutopilot(made) {
			all = append(all, defaultAccount(f, p, path)...)
		}
	}
	return all
}

// PoolReferences is ClusterReferences for a pool that is added to f.Cluster.
func (rulebook) PoolReferences(f facts, sent, made *pb.NodePool) []ref.Reference {
	return append(slices.DeleteFunc(references(f, sent, ""), func(r ref.Reference) bool {
		return r.Name == f.Cluster.GetNetworkConfig().GetSubnetwork() // GKE may have made it
	}), defaultAccount(f, made, "config")...)
}

// UpdateReferences returns what an update of f.Cluster, or of one of its pools, names anew. It lies at a path of the request.
func (rulebook) UpdateReferences(f facts, update proto.Message, path string) []ref.Reference {
	all := references(f, update, path)
	if len(all) == 0 {
		return nil
	}
	return ref.Except(all, references(f, f.Cluster, ""))
}

func defaultAccount(f facts, p *pb.NodePool, configPath string) []ref.Reference {
	if p.GetConfig().GetServiceAccount() != "default" {
		return nil
	}
	return []ref.Reference{{Row: accountRow, Field: configPath + ".serviceAccount", Name: f.ProjectNumber() + identity.ComputeSuffix}}
}

func references(f facts, m proto.Message, path string) []ref.Reference {
	return referenceTable().Find(m, path, func(r *ref.Reference, h ref.Holder) bool {
		switch r.Region = f.Region(); r.Kind {
		case ref.Network:
			r.Name = names.Network(f.Project, r.Name)
		case ref.Subnetwork:
			return resolveSubnetwork(f, r, h)
		case ref.Range:
			return resolveRange(f, r, h)
		case ref.Account:
			r.Name = names.Last(r.Name)
			return r.Name != "default"
		case ref.Key:
			return !decrypts(m, r)
		case ref.MachineType:
			r.Within = cmp.Or(cmp.Or(f.Cluster.GetLocations()...), f.Location)
		case ref.Bucket, ref.Object:
		}
		return true
	})
}

func resolveSubnetwork(f facts, r *ref.Reference, h ref.Holder) bool {
	r.Within = f.Cluster.GetNetworkConfig().GetNetwork()
	project := names.Segment(r.Within, "projects")
	if network := h.Text("network"); network != "" {
		r.Within = names.Network(f.Project, network)
		project = names.Segment(r.Within, "projects")
	} else if r.Row == additionalSubnetworkRow {
		r.Within = ""
	}
	r.Name = names.Subnetwork(project, r.Region, r.Name)
	return !f.Cluster.GetIpAllocationPolicy().GetCreateSubnetwork() || names.Last(r.Name) != f.Cluster.GetSubnetwork()
}

// resolveRange passes over the ranges that GKE made, which their subnetwork does not list.
func resolveRange(f facts, r *ref.Reference, h ref.Holder) bool {
	own := f.Cluster.GetNetworkConfig().GetSubnetwork()
	r.Within = names.Subnetwork(names.Segment(own, "projects"), r.Region, cmp.Or(h.Text("subnetwork"), own))
	inUse := slices.ContainsFunc(f.Cluster.GetNodePools(), func(p *pb.NodePool) bool { return p.GetNetworkConfig().GetPodRange() == r.Name })
	return !inUse && r.Name != f.Cluster.GetIpAllocationPolicy().GetClusterSecondaryRangeName() && !strings.Contains(r.Field, "removed")
}

// decrypts reports whether a key for secrets is named though it is not to be used.
func decrypts(m proto.Message, r *ref.Reference) bool {
	var encryption *pb.DatabaseEncryption
	switch m := m.(type) {
	case *pb.Cluster:
		encryption = m.GetDatabaseEncryption()
	case *pb.ClusterUpdate:
		encryption = m.GetDesiredDatabaseEncryption()
	}
	return r.Row == secretsKeyRow && encryption.GetState() == pb.DatabaseEncryption_DECRYPTED
}

var referenceTable = sync.OnceValue(func() *ref.Table {
	return ref.NewTable(networkRow, &ref.Row{
		Rule: &namedSubnetwork, Kind: ref.Subnetwork, Place: ref.InRegion, Refuse: refuseSubnetwork,
		Fields: []string{"Cluster.subnetwork", "NodeNetworkConfig.subnetwork", "AdditionalIPRangesConfig.subnetwork", "*.privateEndpointSubnetwork"},
	}, additionalSubnetworkRow, &ref.Row{
		Rule: &namedRange, Kind: ref.Range,
		Fields: []string{
			"AdditionalPodRangesConfig.podRangeNames", "AdditionalIPRangesConfig.podIpv4RangeNames", "AdditionalPodNetworkConfig.secondaryPodRange",
		},
		Refuse: func(r ref.Reference, _ ref.Found) *apierror.Error {
			return apierror.Invalidf("Pod secondary range %q not found in subnetwork %q.", r.Name, names.Last(r.Within))
		},
	}, accountRow, secretsKeyRow, &ref.Row{
		Rule: &namedKey, Kind: ref.Key, Place: ref.InNoOtherRegion, Moment: ref.InOperation, Refuse: ref.RefuseKey,
		Fields: []string{"*.bootDiskKmsKey", "UserManagedKeysConfig.controlPlaneDiskEncryptionKey"},
	}, &ref.Row{
		Rule: &namedKey, Kind: ref.Key, Refuse: ref.RefuseKey,
		Fields: []string{"*.gkeopsEtcdBackupEncryptionKey", "*.serviceAccountSigningKeys", "*.serviceAccountVerificationKeys"},
	}, &ref.Row{
		Rule: &namedMachine, Kind: ref.MachineType, Fields: []string{"NodeConfig.machineType", "UpdateNodePoolRequest.machineType"},
		Refuse: func(r ref.Reference, _ ref.Found) *apierror.Error {
			return noSuchMachine(r.Name, r.Within)
		},
	})
})

// The rows that the code above has to tell apart.
var (
	networkRow = &ref.Row{
		Rule: &namedNetwork, Kind: ref.Network, Fields: []string{"Cluster.network", "AdditionalNodeNetworkConfig.network"},
		Refuse: func(r ref.Reference, _ ref.Found) *apierror.Error {
			return apierror.Invalidf("network %q does not exist.", names.Last(r.Name))
		},
	}
	additionalSubnetworkRow = &ref.Row{
		Rule: &namedSubnetwork, Kind: ref.Subnetwork, Place: ref.InRegion, Refuse: refuseSubnetwork,
		Fields: []string{"AdditionalNodeNetworkConfig.subnetwork", "AdditionalPodNetworkConfig.subnetwork"},
	}
	accountRow = &ref.Row{
		Rule: &namedAccount, Kind: ref.Account, Fields: []string{"NodeConfig.serviceAccount", "AutoprovisioningNodePoolDefaults.serviceAccount"},
		Refuse: func(r ref.Reference, found ref.Found) *apierror.Error {
			if found.State == ref.Disabled {
				return apierror.Invalidf("Service account %q is disabled.", r.Name)
			}
			// Terraform would take the reason failedPrecondition for a busy cluster, and retry a pool until its time-out.
			return apierror.Preconditionf("Failed precondition: failed to check status for %q; Verify if principal exists and is valid.", r.Name).
				WithReason("badRequest")
		},
	}
	secretsKeyRow = &ref.Row{
		Rule: &namedKey, Kind: ref.Key, Place: ref.InRegion, Fields: []string{"DatabaseEncryption.keyName"}, Refuse: ref.RefuseKey,
	}
)

func refuseSubnetwork(r ref.Reference, _ ref.Found) *apierror.Error {
	if r.Within == "" {
		return apierror.Invalidf("Subnetwork %q does not exist in region %q.", r.Name, r.Region)
	}
	return apierror.Invalidf("Subnetwork %q is not valid for Network %q.", r.Name, names.Last(r.Within))
}

var (
	namedNetwork = rule.Info{
		ID: "gke.reference.network", Fields: []string{"network"},
		Does:     "Refuses a network that does not exist: the default one once it is deleted, and with --strict any that was not made.",
		Advice:   "Create the network first, or --load what gcloud compute networks describe prints.",
		Evidence: rule.Reported("gitpod-io/gitpod-gke-guide#21"),
	}
	namedSubnetwork = rule.Info{
		ID: "gke.reference.subnetwork", Fields: []string{"subnetwork"},
		Does:   "Refuses a subnetwork that was made in another region or network, and with --strict one that was not made.",
		Advice: "Create the subnetwork in the cluster's region first, or --load what gcloud compute networks subnets describe prints, after its network.",
		Evidence: rule.Reported("kyma-project/test-infra#1173", "jetstack/terraform-google-gke-cluster#52").
			Inferred("a link to another region, and the subnetworks of pools and endpoints", "they are taken to be refused alike"),
	}
	namedRange = rule.Info{
		ID: "gke.reference.range", Fields: []string{"ipAllocationPolicy.additionalPodRangesConfig"},
		Does:     "Refuses an additional pod range that its subnetwork lacks.",
		Advice:   "Add the secondary range to the subnetwork first, or --load the subnetwork with its ranges.",
		Evidence: rule.Documented(reference).OurWording(),
	}
	namedAccount = rule.Info{
		ID: "gke.reference.service-account", Fields: []string{"nodeConfig.serviceAccount"},
		Does:   "Refuses a node service account that is deleted or disabled, and with --strict one that was not made and is not Google's own.",
		Advice: "Create or enable the account first and send its email, or --load what gcloud iam service-accounts describe prints.",
		Evidence: rule.Reported("DataBiosphere/leonardo#4623").Reported("a disabled account", provider+"#20230").
			Inferred("the wording for a disabled account", "it is ours").
			Inferred("the reason badRequest", "Google's is failedPrecondition, on which Terraform retries a pool until its time-out"),
	}
	namedKey = rule.Info{
		ID: "gke.reference.key", Fields: []string{"databaseEncryption.keyName", "nodeConfig.bootDiskKmsKey"},
		Does: "Refuses a key that is disabled, destroyed or in another region, a global one for secrets, and with --strict one that was not made. " +
			"A key for disks fails the operation.",
		Advice: "Create the key in the cluster's region first, or --load what gcloud kms keys describe prints.",
		Evidence: rule.Documented(guides+"encrypting-secrets read in a copy").
			Inferred("keys for disks", "Compute meets one when it makes the disk, and needs it enabled and serving the disk's region").
			Inferred("the wording", "it is that of Compute and Cloud KMS as quoted in public repositories, and ours for the region"),
	}
	namedMachine = rule.Info{
		ID: "gke.reference.machine-type", Fields: []string{"nodeConfig.machineType"},
		Does:     "With --strict, refuses a machine type of a family or class that the emulator does not know.",
		Advice:   "Pick a type from gcloud compute machine-types list; for a family newer than the emulator, leave out --strict.",
		Evidence: rule.Reported("keras-team/kinetic#305"),
	}
)
