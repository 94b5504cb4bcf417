package dataproc

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/identity"
	"github.com/emulator/emulator/internal/cloud/names"
	ref "github.com/emulator/emulator/internal/explain/reference"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// ClusterReferences returns what a new cluster names, or relies on by default.
func (rulebook) ClusterReferences(f facts, sent, made *pb.Cluster) []ref.Reference {
	all := references(f, sent, book.ComputeRegion(f.Region, made), zoneOf(made))
	if made.GetVirtualClusterConfig() != nil {
		return all
	}
	g := sent.GetConfig().GetGceClusterConfig()
	if g.GetServiceAccount() == "" {
		all = append(all, ref.Reference{Row: accountRow, Field: "config.gceClusterConfig.serviceAccount", Name: f.ProjectNumber() + identity.ComputeSuffix})
	}
	return withDefaultNetwork(f, all, networkField)
}

// WorkloadReferences is ClusterReferences for a batch or a session, as it was made: with what its template gave it.
func (rulebook) WorkloadReferences(f facts, made proto.Message) []ref.Reference {
	return withDefaultNetwork(f, references(f, made, f.Region, ""), "environmentConfig.executionConfig.networkUri")
}

// JobReferences returns the files of a job.
func (rulebook) JobReferences(j *pb.Job) []ref.Reference { return references(facts{}, j, "", "") }

// WorkflowReferences returns what a template names, once its parameters are filled in.
func (rulebook) WorkflowReferences(f facts, t *pb.WorkflowTemplate) []ref.Reference {
	cluster := &pb.Cluster{Config: t.GetPlacement().GetManagedCluster().GetConfig()}
	all := references(f, t, book.ComputeRegion(f.Region, cluster), zoneOf(cluster))
	if t.GetPlacement().GetManagedCluster() == nil {
		return all
	}
	return withDefaultNetwork(f, all, "placement.managedCluster."+networkField)
}

func withDefaultNetwork(f facts, all []ref.Reference, path string) []ref.Reference {
	if slices.ContainsFunc(all, func(r ref.Reference) bool { return r.Kind == ref.Network || r.Kind == ref.Subnetwork }) {
		return all
	}
	return append(all, ref.Reference{Row: networkRow, Field: path, Name: names.Network(f.Project, "default")})
}

func references(f facts, m proto.Message, region, zone string) []ref.Reference {
	return referenceTable().Find(m, "", func(r *ref.Reference, _ ref.Holder) bool {
		switch r.Region = region; r.Kind {
		case ref.Network:
			r.Name = names.Network(f.Project, r.Name)
		case ref.Subnetwork:
			r.Name = names.Subnetwork(f.Project, region, r.Name)
		case ref.Account:
			r.Name = names.Last(r.Name)
			return r.Name != "default"
		case ref.Bucket:
			r.Name = strings.TrimPrefix(r.Name, "gs://")
			return !book.IsDefaultBucket(r.Name) // Dataproc makes those
		case ref.Object:
			return strings.HasPrefix(r.Name, "gs://")
		case ref.Key:
			r.Name = names.Relative(r.Name)
		case ref.MachineType:
			r.Name = "projects/" + f.Project + "/zones/" + cmp.Or(zone, cmp.Or(geography.Zones(region)...)) + "/machineTypes/" + names.Last(r.Name)
		}
		return true
	})
}

var referenceTable = sync.OnceValue(func() *ref.Table {
	return ref.NewTable(networkRow, accountRow, &ref.Row{
		Rule: &namedSubnetwork, Kind: ref.Subnetwork, Place: ref.InRegion, Fields: []string{"*.subnetworkUri"},
		Refuse: func(r ref.Reference, found ref.Found) *apierror.Error {
			if found.State == ref.Elsewhere && names.Segment(r.Name, "regions") != r.Region {
				return apierror.Invalidf("Subnetwork '%s' is not in region '%s'.", r.Name, r.Region)
			}
			return notInCompute(r, found)
		},
	}, &ref.Row{
		Rule: &namedBucket, Kind: ref.Bucket, Fields: []string{"*.configBucket", "*.tempBucket", "*.diagnosticBucket", "*.stagingBucket"},
		Refuse: func(r ref.Reference, _ ref.Found) *apierror.Error {
			return apierror.Invalidf("Google Cloud Storage bucket does not exist '%s'.", r.Name)
		},
	}, &ref.Row{
		Rule: &namedScript, Kind: ref.Object, Fields: []string{"NodeInitializationAction.executableFile"},
		Refuse: func(r ref.Reference, _ ref.Found) *apierror.Error {
			return apierror.Invalidf("Google Cloud Storage object does not exist '%s'.", r.Name)
		},
	}, &ref.Row{
		Rule: &namedJobFile, Kind: ref.Object, Moment: ref.InJob,
		Fields: []string{
			"*.mainJarFileUri", "*.mainPythonFileUri", "*.mainRFileUri", "*.queryFileUri", "*.notebookFileUri",
			"*.jarFileUris", "*.pythonFileUris", "*.fileUris", "*.archiveUris",
		},
		Refuse: func(r ref.Reference, _ ref.Found) *apierror.Error {
			return apierror.Newf(codes.Aborted, "File not found: %s", r.Name)
		},
	}, &ref.Row{
		Rule: &namedKey, Kind: ref.Key, Place: ref.InNoOtherRegion, Refuse: ref.RefuseKey, Fields: []string{"*.kmsKey"},
	}, &ref.Row{
		Rule: &namedKey, Kind: ref.Key, Place: ref.InNoOtherRegion, Moment: ref.InOperation, Refuse: ref.RefuseKey,
		Fields: []string{"*.gcePdKmsKeyName", "*.bootDiskKmsKey"},
	}, &ref.Row{
		Rule: &namedKey, Kind: ref.Key, Moment: ref.InOperation, Refuse: ref.RefuseKey, Fields: []string{"KerberosConfig.kmsKeyUri"},
	}, &ref.Row{
		Rule: &namedMachine, Kind: ref.MachineType, Refuse: notInCompute,
		Fields: []string{"InstanceGroupConfig.machineTypeUri", "InstanceSelection.machineTypes", "GkeNodeConfig.machineType"},
	})
})

// The rows of what a request may leave to a default.
var (
	networkRow = &ref.Row{Rule: &namedNetwork, Kind: ref.Network, Fields: []string{"*.networkUri"}, Refuse: notInCompute}
	accountRow = &ref.Row{
		Rule: &namedAccount, Kind: ref.Account, Fields: []string{"*.serviceAccount"},
		Refuse: func(r ref.Reference, found ref.Found) *apierror.Error {
			if found.State == ref.Disabled {
				return apierror.Invalidf("Service account '%s' is disabled.", r.Name)
			}
			return apierror.Invalidf("Service account '%s' not found.", r.Name)
		},
	}
)

func notInCompute(r ref.Reference, _ ref.Found) *apierror.Error {
	return apierror.Invalidf("The resource '%s' was not found", r.Name)
}

var asAccelerators = rule.Inferred("an accelerator type that does not exist is refused at once in these words, in " + provider + "#5860")

var (
	namedNetwork = rule.Info{
		ID: "dataproc.reference.network", Fields: []string{networkField},
		Does:     "Refuses a network that does not exist: the default one once it is deleted, and with --strict any that was not made.",
		Advice:   "Create the network first, or --load what gcloud compute networks describe prints.",
		Evidence: asAccelerators,
	}
	namedSubnetwork = rule.Info{
		ID: "dataproc.reference.subnetwork", Fields: []string{subnetworkField},
		Does:     "Refuses a subnetwork that was made in another region, and with --strict one that was not made.",
		Advice:   "Create the subnetwork in the workload's region first, or --load what gcloud compute networks subnets describe prints, after its network.",
		Evidence: asAccelerators.Inferred("the wording for a link to another region", "it is ours"),
	}
	namedAccount = rule.Info{
		ID: "dataproc.reference.service-account", Fields: []string{"config.gceClusterConfig.serviceAccount"},
		Does:     "Refuses a service account that is deleted or disabled, and with --strict one that was not made and is not Google's own.",
		Advice:   "Create or enable the account first and send its email, or --load what gcloud iam service-accounts describe prints.",
		Evidence: rule.Reported(provider+"#5466").Inferred("a disabled account", "no machine can act as one").OurWording(),
	}
	namedBucket = rule.Info{
		ID: "dataproc.reference.bucket", Fields: []string{"config.configBucket", "config.tempBucket"},
		Does:     "With --strict, refuses a bucket that was not made.",
		Advice:   "Create the bucket first, or --load what gcloud storage buckets describe prints.",
		Evidence: rule.Inferred("a missing script is refused at once in like words, in " + missingScript),
	}
	namedScript = rule.Info{
		ID: "dataproc.reference.script", Fields: []string{"config.initializationActions"},
		Does:     "With --strict, refuses an initialization action that was not uploaded and is in none of Google's public buckets.",
		Advice:   uploadFirst,
		Evidence: rule.Reported(missingScript),
	}
	namedJobFile = rule.Info{
		ID: "dataproc.reference.job-file", Fields: []string{"pysparkJob.mainPythonFileUri", "sparkJob.jarFileUris"},
		Does:     "With --strict, accepts a job or batch whose gs:// file was not uploaded and is in none of Google's public buckets, then fails it.",
		Advice:   uploadFirst,
		Evidence: rule.Inferred("the files are fetched on the cluster, after the job is accepted").OurWording(),
	}
	namedKey = rule.Info{
		ID: "dataproc.reference.key", Fields: []string{"config.encryptionConfig", "environmentConfig.executionConfig.kmsKey"},
		Does: "Refuses a key that is disabled, destroyed or in another region, and with --strict one that was not made. " +
			"A key that is only for disks or Kerberos fails the operation.",
		Advice: "Create the key in the workload's region first, or --load what gcloud kms keys describe prints.",
		Evidence: rule.Inferred("Compute encrypts a disk only with an enabled key that serves the disk's region").
			Documented("that a global key passes", providerTests).
			Inferred("the moment and the wording", "they follow Compute and Cloud KMS as quoted in public repositories"),
	}
	namedMachine = rule.Info{
		ID: "dataproc.reference.machine-type", Fields: []string{"config.workerConfig.machineTypeUri"},
		Does:     "With --strict, refuses a machine type of a family or class that the emulator does not know.",
		Advice:   "Pick a type from gcloud compute machine-types list; for a family newer than the emulator, leave out --strict.",
		Evidence: asAccelerators,
	}
)

const (
	missingScript = "GoogleCloudDataproc/initialization-actions#388"
	uploadFirst   = "Upload the file first, or --load what gcloud storage objects describe prints."
)
