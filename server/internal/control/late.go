package control

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"cloud.google.com/go/container/apiv1/containerpb"
	"cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"cloud.google.com/go/longrunning/autogen/longrunningpb"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/store/journal"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// failure is an operation or a job that has ended in an error, with what it tells of the request that started it.
type failure struct {
	message string
	project string
	started time.Time
	api     string
	id      string   // the last part of the request's resource; "" if the work does not say
	verbs   []string // in upper case; the request's method starts with one
}

// noteLateFailures tells the journal of the work that was cancelled, cut short or timed out after its request.
// No work names its request. If several fit, which takes a clock that stands still, none is blamed.
func (p *Panel) noteLateFailures(project string) {
	objects, _ := p.World.Objects(project, p.workKinds(), math.MaxInt)
	failures := p.failures.among(objects)
	if len(failures) == 0 {
		return
	}
	writes, _ := p.Journal.List(journal.Query{Project: project, WritesOnly: true})
	accepted := map[int64][]*journal.Entry{}
	for _, e := range writes {
		if e.Outcome() != journal.Refused {
			accepted[e.Time.UnixNano()] = append(accepted[e.Time.UnixNano()], e)
		}
	}
	for _, f := range failures {
		if e := f.starter(accepted[f.started.UnixNano()]); e != nil {
			p.Journal.Fail(e, f.message)
		}
	}
}

// starter returns the only one of some requests that can have started the work; nil if there is none such.
func (f *failure) starter(requests []*journal.Entry) (only *journal.Entry) {
	for _, e := range requests {
		if e.Project != f.project || e.API != f.api || f.id != "" && names.Last(e.Resource) != f.id ||
			!slices.ContainsFunc(f.verbs, func(verb string) bool { return strings.HasPrefix(strings.ToUpper(e.Method), verb) }) {
			continue
		}
		if only != nil {
			return nil
		}
		only = e
	}
	return only
}

func (p *Panel) workKinds() (kinds []*state.Kind) {
	for _, a := range p.APIs {
		for _, kind := range slices.Concat(a.Resources, a.Bookkeeping) {
			if slices.Contains([]string{"dataproc.operation", "dataproc.job", "gke.operation"}, kind.Name) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

// knownFailures remembers the objects of the last look, which never change, so that a poll decodes only the new ones.
type knownFailures struct {
	mu   sync.Mutex
	last map[state.Object]*failure
}

func (k *knownFailures) among(objects []state.Object) (failures []*failure) {
	k.mu.Lock()
	defer k.mu.Unlock()
	now := make(map[state.Object]*failure, len(objects))
	for _, object := range objects {
		f, known := k.last[object]
		if !known {
			f = failureOf(object)
		}
		if now[object] = f; f != nil {
			failures = append(failures, f)
		}
	}
	k.last = now
	return failures
}

// failureOf returns nil for work that runs or has succeeded.
func failureOf(object state.Object) *failure {
	_, name := object.Identity()
	f := failure{project: names.Segment(name, "projects"), api: "dataproc"}
	switch work := object.Message().(type) {
	case *longrunningpb.Operation:
		if f.message = work.GetError().GetMessage(); f.message != "" {
			operation, _ := jsontree.ParseOwn(object.Print().Value)
			f.readMetadata(operation.Get("metadata"))
		}
	case *dataprocpb.Job:
		if status := work.GetStatus(); status.GetState() == dataprocpb.JobStatus_CANCELLED {
			f.message = "The job was cancelled."
		} else if status.GetState() == dataprocpb.JobStatus_ERROR {
			f.message = status.GetDetails()
		}
		f.started = append(work.GetStatusHistory(), work.GetStatus())[0].GetStateStartTime().AsTime()
		f.id, f.verbs = names.Last(name), []string{"SUBMIT"}
	case *containerpb.Operation:
		if work.GetOperationType() == containerpb.Operation_UPGRADE_NODES { // no other can be cancelled
			f.message, f.api, f.verbs = work.GetError().GetMessage(), "container", []string{"UPDATE", "SET", "ROLLBACK"}
			f.started, _ = time.Parse(time.RFC3339, work.GetStartTime())
			f.id = names.Last(work.GetTargetLink())
		}
	}
	if f.message == "" {
		return nil
	}
	return &f
}

// readMetadata takes that of any Dataproc operation. A job's fits no request, as the job speaks for itself.
func (f *failure) readMetadata(metadata jsontree.Value) {
	first := func(paths ...string) (text string) {
		for _, path := range paths {
			text = cmp.Or(text, metadata.At(path).Text)
		}
		return text
	}
	f.started, _ = time.Parse(time.RFC3339, first("createTime", "startTime", "statusHistory[0].stateStartTime", "status.stateStartTime"))
	switch kind, _, _ := strings.Cut(first("operationType"), "_"); kind {
	case "": // a workflow's
		f.id, f.verbs = first("template"), []string{"INSTANTIATE"}
	case "BATCH":
		f.id, f.verbs = names.Last(first("batch")), []string{"CREATE"}
	default:
		f.id, f.verbs = names.Last(first("session", "nodeGroupId", "clusterName")), []string{kind}
	}
}
