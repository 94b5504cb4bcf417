package replay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/triage/paste"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

const (
	dataproc  = "dataproc"
	container = "container"
)

// resourceKey is one spelling of a resource's name, whichever of its routes named it.
func resourceKey(api, name string) string {
	return api + ":" + strings.ReplaceAll(strings.ReplaceAll(name, "/zones/", "/locations/"), "/regions/", "/locations/")
}

// idKey names a resource without its place, which a pasted description may have redacted otherwise, or lack.
func idKey(api, name string) string { return api + ":" + names.Last(name) }

// placeOf returns projects/P/regions/R of a name, or what its API has for that.
func placeOf(name string) string {
	parts := strings.Split(name, "/")
	return strings.Join(parts[:min(4, len(parts))], "/")
}

func locationOf(name string) string {
	return cmp.Or(names.Segment(name, "regions"), names.Segment(name, "locations"), names.Segment(name, "zones"))
}

func collectionOf(name string) string {
	return names.Last(strings.TrimSuffix(name, "/"+names.Last(name)))
}

func resourceType(api, name string) *schema.Message {
	kind := map[string]string{
		"clusters": "Cluster", "nodePools": "NodePool", "nodeGroups": "NodeGroup", "jobs": "Job", "autoscalingPolicies": "AutoscalingPolicy",
		"workflowTemplates": "WorkflowTemplate", "batches": "Batch", "sessions": "Session", "sessionTemplates": "SessionTemplate",
	}[collectionOf(name)]
	switch {
	case kind == "":
		return nil
	case api == container:
		return schema.Lookup("google.container.v1." + kind)
	default:
		return schema.Lookup("google.cloud.dataproc.v1." + kind)
	}
}

// resourcesOn returns the resources along a name that replay knows how to make, outermost first.
func resourcesOn(name string) (chain []string) {
	parts := strings.Split(name, "/")
	for end := 2; end <= len(parts); end += 2 {
		if slices.Contains(makeable, parts[end-2]) {
			chain = append(chain, strings.Join(parts[:end], "/"))
		}
	}
	return chain
}

func within(place, collection, reference string) string {
	if name := names.Relative(reference); strings.HasPrefix(name, "projects/") {
		return name
	}
	return place + "/" + collection + "/" + reference
}

func isCreate(r *paste.Request) bool {
	return strings.HasPrefix(r.Route.RPC, "Create") || strings.HasPrefix(r.Route.RPC, "Submit")
}

// created returns the name of what a request creates; "" if it is no create.
func created(r *paste.Request) string {
	id := cmp.Or(r.Body.Get("clusterName").Text, r.Body.At("cluster.name").Text, r.Body.At("nodePool.name").Text, r.Body.Get("id").Text,
		r.Values.Get("batchId"), r.Values.Get("sessionId"), r.Body.At("job.reference.jobId").Text, names.Last(r.Body.Get("name").Text))
	if id == "" || !isCreate(r) {
		return ""
	}
	return r.Route.Target + "/" + id
}

// madeByNeighbour returns the name of what a write to Compute, IAM or Storage was about, as its answer gives it.
func madeByNeighbour(answer jsontree.Value) string {
	if name := names.Relative(cmp.Or(answer.Get("targetLink").Text, answer.Get("name").Text)); strings.HasPrefix(name, "projects/") {
		return name
	}
	if answer.Get("kind").Text == "storage#bucket" {
		return "b/" + answer.Get("name").Text
	}
	return ""
}

// resourceField returns the field of a body that holds its resource; "" if the body is the resource.
func resourceField(body jsontree.Value) string {
	for _, name := range []string{"cluster", "nodePool", "job"} {
		if body.Get(name).Exists() {
			return name
		}
	}
	return ""
}

func resourceIn(r *paste.Request) jsontree.Value { return r.Body.At(resourceField(r.Body)) }
