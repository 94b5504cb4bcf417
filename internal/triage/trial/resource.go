package trial

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/intent"
	"github.com/emulator/emulator/internal/triage/replay"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
	"github.com/emulator/emulator/server"
)

// kind is the API's resource beneath one of the provider's.
type kind struct{ api, collection, message string }

var kinds = map[string]kind{
	"google_container_cluster":           {"container", "clusters", "google.container.v1.Cluster"},
	"google_container_node_pool":         {"container", "nodePools", "google.container.v1.NodePool"},
	"google_dataproc_cluster":            {"dataproc", "clusters", "google.cloud.dataproc.v1.Cluster"},
	"google_dataproc_job":                {"dataproc", "jobs", "google.cloud.dataproc.v1.Job"},
	"google_dataproc_autoscaling_policy": {"dataproc", "autoscalingPolicies", "google.cloud.dataproc.v1.AutoscalingPolicy"},
	"google_dataproc_workflow_template":  {"dataproc", "workflowTemplates", "google.cloud.dataproc.v1.WorkflowTemplate"},
	"google_dataproc_batch":              {"dataproc", "batches", "google.cloud.dataproc.v1.Batch"},
	"google_dataproc_session_template":   {"dataproc", "sessionTemplates", "google.cloud.dataproc.v1.SessionTemplate"},
}

// resource is one instance after a step, in each of its forms.
type resource struct {
	intent.Resource
	address string
	state   jsontree.Value
	stored  jsontree.Value // by the emulator
	earlier *resource      // after the step before; nil if it is new

	writes []server.Exchange // that succeeded, the newest first
	recent int               // how many of them are this step's
}

var addressEnd = lazy.Regexp(`([\w-]+\.[\w-]+)(?:\[\d+\]|\[".*"\])?$`)

// blockOf returns the type and the name in an address.
func blockOf(address string) string {
	if m := addressEnd().FindStringSubmatch(address); m != nil {
		return m[1]
	}
	return address
}

func typeOf(address string) string {
	name, _, _ := strings.Cut(blockOf(address), ".")
	return name
}

func (r *resource) message() *schema.Message {
	if k, known := kinds[typeOf(r.address)]; known {
		return schema.Lookup(k.message)
	}
	return nil
}

// owns reports whether a write went to the resource, or to one of a cluster's pools.
func (r *resource) owns(x server.Exchange) bool {
	k, id := kinds[typeOf(r.address)], r.state.Get("id").Text
	agrees := func(attribute, collection string) bool {
		own, written := names.Last(r.state.Get(attribute).Text), names.Segment(x.Resource, collection)
		return own == "" || written == "" || own == written
	}
	isElsewhere := !agrees("location", "locations") || !agrees("region", "regions") || k.collection == "nodePools" && !agrees("cluster", "clusters")
	return id != "" && x.API == k.api && names.Segment(x.Resource, k.collection) == names.Last(id) && agrees("project", "projects") && !isElsewhere
}

// link finds the resource's writes, and reads it from the emulator in the version of the API that the provider uses.
func (r *resource) link(exchanges []server.Exchange, stepStart int, emulator http.Handler) {
	for i, x := range slices.Backward(exchanges) {
		if x.Error == "" && r.owns(x) && !strings.Contains(x.Method, "IamPolicy") {
			if r.writes = append(r.writes, x); i >= stepStart {
				r.recent++
			}
		}
	}
	if len(r.writes) == 0 {
		return
	}
	create, version := r.writes[len(r.writes)-1], "v1"
	if beta := betaVersion().FindString(create.Path); beta != "" {
		version = beta
	}
	if stored, found := replay.Get(context.Background(), emulator, create.API, "/"+version+"/"+create.Resource); found {
		r.stored = stored
	}
}

var betaVersion = lazy.Regexp(`v1beta\d`)

func isCreate(x server.Exchange) bool {
	return strings.HasPrefix(x.Method, "Create") || strings.HasPrefix(x.Method, "Submit")
}

// keysOf returns the names in a path, without its indexes.
func keysOf(path jsontree.Path) (keys []string) {
	for _, step := range path {
		if !step.IsItem {
			keys = append(keys, step.Key)
		}
	}
	return keys
}

func overlap(a, b jsontree.Path) bool { return tfconfig.Overlap(keysOf(a), keysOf(b)) }

// spell writes an attribute's path as a configuration does, with an index only past a block's first.
func spell(path jsontree.Path) string {
	return slices.DeleteFunc(slices.Clone(path), func(step jsontree.Step) bool { return step.IsItem && step.Index == 0 }).String()
}

func isBlocks(value jsontree.Value) bool {
	return len(value.Items) > 0 && value.Items[0].Kind == jsontree.Object
}

// eachAttribute visits the attributes of a value that is laid out as the state is.
func eachAttribute(path jsontree.Path, block jsontree.Value, visit func(jsontree.Path, jsontree.Value)) {
	for _, m := range block.Members {
		inner := path.Then(jsontree.Step{Key: m.Key})
		if !isBlocks(m.Value) {
			visit(inner, m.Value)
			continue
		}
		for i, item := range m.Value.Items {
			eachAttribute(inner.Then(jsontree.Step{IsItem: true, Index: i}), item, visit)
		}
	}
}

// isZero reports whether a value says no more than its absence.
func isZero(value jsontree.Value) bool {
	text := strings.ToLower(value.Text)
	return len(value.Items) == 0 && len(value.Members) == 0 && (text == "" || text == "0" || text == "false" || text == "0s" || strings.HasSuffix(text, "unspecified"))
}

// isUnknown reports whether a configured value, or a block on the way to it, could not be worked out.
func isUnknown(configured jsontree.Value, path jsontree.Path) bool {
	for i := range path {
		if configured.Follow(path[:i+1]).Kind == jsontree.Null {
			return true
		}
	}
	value := configured.Follow(path)
	return !configured.Exists() || slices.ContainsFunc(value.Items, func(item jsontree.Value) bool { return item.Kind == jsontree.Null })
}
