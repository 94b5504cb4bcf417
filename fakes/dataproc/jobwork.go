package dataproc

import (
	"time"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/emulator/emulator/fakes/internal/inventory"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// The events of a job. No workload runs: it only walks Google's states.
const (
	jobStarts = "dataproc.job-starts"
	jobEnds   = "dataproc.job-ends"
)

// activeJobs maps CLUSTER/jobs/ID to the name of each job that has not ended.
var activeJobs = state.Records[string]("dataproc.active-job")

func hasActiveJobs(tx *state.Tx, cluster string) bool { return activeJobs.HasAny(tx, cluster+"/") }

// markActive records whether a job keeps its cluster from being idle.
func markActive(tx *state.Tx, name string, j *pb.Job) {
	clusterName := clusters.name(placeOf(name), j.GetPlacement().GetClusterName())
	wasBusy := hasActiveJobs(tx, clusterName)
	if key := clusterName + "/jobs/" + names.Last(name); j.GetDone() {
		activeJobs.Delete(tx, key)
	} else {
		activeJobs.Put(tx, key, name)
	}
	if hasActiveJobs(tx, clusterName) == wasBusy {
		return
	}
	if cluster, found := clusters.Get(tx, clusterName); found && cluster.GetConfig().GetLifecycleConfig() != nil {
		saveCluster(tx, clusterName, cluster)
	}
}

// runJob stores a pending job and sets it going. Args say who waits for it.
func runJob(tx *state.Tx, p place, j *pb.Job, args map[string]string) {
	name := jobs.name(p, j.GetReference().GetJobId())
	tx.NoteStart(name)
	jobs.store(tx, name, j)
	markActive(tx, name, j)
	tx.Schedule(state.Event{Kind: jobStarts, Name: name, Due: tx.Now})
	withFiles(tx, j).Schedule(state.Event{Kind: jobEnds, Name: name, Due: tx.Finish(), Args: args})
}

// withFiles returns the transaction in which a job's end is scheduled: one that fails it, and no other job, if it lacks a file.
func withFiles(tx *state.Tx, j *pb.Job) *state.Tx {
	late, _ := inventory.Check(tx, rules.JobReferences(j))
	if late == nil {
		return tx
	}
	refusal, failing := apierror.From(late), *tx
	failing.JobFailure = &state.Failure{Code: refusal.Code, Message: refusal.Message}
	tx.Notes.Rejected(refusal)
	return &failing
}

func enterJob(tx *state.Tx, j *pb.Job, next pb.JobStatus_State, details string) {
	if j.GetStatus() != nil {
		j.StatusHistory = append(j.StatusHistory, j.GetStatus())
	}
	j.Status = &pb.JobStatus{State: next, Details: details, StateStartTime: timestamppb.New(tx.Now)}
}

func startJob(tx *state.Tx, e *state.Event) {
	if job, found := jobs.Get(tx, e.Name); found && job.GetStatus().GetState() == pb.JobStatus_PENDING {
		enterJob(tx, job, pb.JobStatus_SETUP_DONE, "")
		enterJob(tx, job, pb.JobStatus_RUNNING, "")
		startApplication(tx, placeOf(e.Name), job)
		jobs.Put(tx, e.Name, job)
	}
}

// interruptJob has an active job end now, in a failure or cancelled.
func interruptJob(tx *state.Tx, name string, failure *state.Failure) {
	interruptJobAt(tx, name, tx.Now, failure)
}

func interruptJobAt(tx *state.Tx, name string, due time.Time, failure *state.Failure) {
	if pending := tx.Pending(jobEnds, name); pending != nil {
		ending := *tx
		ending.JobFailure = failure
		ending.Schedule(state.Event{Kind: jobEnds, Name: name, Due: due, Args: pending.Args})
	}
}

// failJobsOf fails the jobs of a cluster that do not end within a grace, and returns how long it takes for all to end.
func failJobsOf(tx *state.Tx, cluster string, grace time.Duration, reason string) (wait time.Duration) {
	for _, name := range activeJobs.All(tx, cluster+"/") {
		if pending := tx.Pending(jobEnds, name); pending != nil && pending.Due.Sub(tx.Now) < grace {
			wait = max(wait, pending.Due.Sub(tx.Now))
		} else {
			wait = grace
			interruptJobAt(tx, name, tx.Now.Add(grace), &state.Failure{Code: codes.Aborted, Message: reason})
		}
	}
	return wait
}

func endJob(tx *state.Tx, e *state.Event) {
	job, found := jobs.Get(tx, e.Name)
	if !found { // drift ended it, and it was deleted
		finish(tx, e.Args["operation"], cancelled, nil, func(*pb.JobMetadata) {})
		wakeWorkflow(tx, e)
		return
	}
	switch failure := tx.JobFailure; {
	case failure == nil:
		field.Ensure(&job.Status).Details = "Agent reported job success"
		enterJob(tx, job, pb.JobStatus_DONE, "")
	case failure.Code == codes.Canceled:
		enterJob(tx, job, pb.JobStatus_CANCEL_STARTED, "")
		enterJob(tx, job, pb.JobStatus_CANCELLED, "")
		tx.NoteFailure(e.Name, "The job was cancelled.")
	default:
		enterJob(tx, job, pb.JobStatus_ERROR, failure.Message)
		tx.NoteFailure(e.Name, failure.Message)
	}
	job.Done = true
	endApplication(job)
	jobs.Put(tx, e.Name, job)
	markActive(tx, e.Name, job)
	writeOutput(tx, job.GetDriverOutputResourceUri(), driverOutput(tx.JobFailure))
	finish(tx, e.Args["operation"], tx.JobFailure, job, func(m *pb.JobMetadata) { m.Status = job.GetStatus() })
	wakeWorkflow(tx, e)
}
