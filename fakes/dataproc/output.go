package dataproc

import (
	"strings"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/fakes/internal/storage"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/store/state"
)

func driverOutput(failure *state.Failure) string {
	if failure != nil {
		return failure.Message + "\n"
	}
	return "The emulator ran no workload.\n"
}

// writeOutput stores output where gcloud streams it from. It waits ten seconds
// for more unless an empty part ends the series.
func writeOutput(tx *state.Tx, uri, text string) {
	storage.WriteObject(tx, uri+".000000000", text)
	storage.WriteObject(tx, uri+".000000001", "")
}

// deleteOutput deletes what writeOutput stored at or below a URI. Google keeps it, but here it would fill the memory.
func deleteOutput(tx *state.Tx, uri string) {
	if bucket, object := storage.SplitURI(uri); object != "" {
		storage.DeleteObjects(tx, uri)
		releaseBucket(tx, bucket)
	}
}

func diagnosesOf(c *pb.Cluster) string {
	return "gs://" + rules.StagingBucket(c) + "/google-cloud-dataproc-metainfo/" + c.GetClusterUuid() + "/diagnostics/"
}

// namedBuckets returns the buckets that a cluster's client chose.
func namedBuckets(c *pb.Cluster) (buckets []string) {
	for _, bucket := range []string{rules.StagingBucket(c), c.GetConfig().GetTempBucket()} {
		if bucket != "" && !rules.IsDefaultBucket(bucket) {
			buckets = append(buckets, bucket)
		}
	}
	return buckets
}

// releaseBucket lets go of a bucket that exists only because something named it, once no cluster of the project does.
func releaseBucket(tx *state.Tx, bucket string) {
	if !rules.IsDefaultBucket(bucket) && !index.HasAny(tx, usingBucket(bucket)) {
		storage.ReleaseBucket(tx, bucket)
	}
}

func diagnose(tx *state.Tx, folder, operation string) *pb.DiagnoseClusterResults {
	output := "gs://" + strings.Trim(strings.TrimPrefix(folder, "gs://"), "/") + "/" + names.Last(operation) + "/diagnostic-output"
	writeOutput(tx, output, "The emulator runs no machines, so there is nothing to diagnose.\n")
	return &pb.DiagnoseClusterResults{OutputUri: output}
}
