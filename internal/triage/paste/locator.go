package paste

import (
	"cmp"
	"strings"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// locator works out where a bare message was sent: from the message, else from the text around it, else by default.
type locator struct {
	*collection
	*bare
	request  jsontree.Value
	resource string
}

func (l locator) first(paths ...string) string {
	for _, path := range paths {
		if text := l.request.At(path).Text; text != "" {
			return text
		}
	}
	return ""
}

// mentioned returns the first id of a collection that the message's own URIs hold.
func (l locator) mentioned(collection string) string {
	for _, path := range []string{
		"cluster.config.gceClusterConfig.zoneUri", "cluster.config.gceClusterConfig.subnetworkUri",
		"cluster.config.gceClusterConfig.networkUri", "cluster.config.autoscalingConfig.policyUri",
		"cluster.subnetwork", "cluster.network", "batch.environmentConfig.executionConfig.subnetworkUri",
	} {
		if id := names.Segment(l.request.At(path).Text, collection); id != "" {
			return id
		}
	}
	return ""
}

func (l locator) assumed(what, fromMessage, hint, fallback string) string {
	switch hinted, isHinted := l.hints[hint]; {
	case fromMessage != "":
		l.assume(l.line, "the %s is %s, as the body suggests", what, fromMessage)
		return fromMessage
	case isHinted:
		if what == "region" {
			hinted.Text = geography.RegionOf(hinted.Text)
		}
		l.assume(l.line, "the %s is %s, as on line %d", what, hinted.Text, hinted.Line)
		return hinted.Text
	default:
		l.assume(l.line, "the %s is %s; the text names none", what, fallback)
		return fallback
	}
}

func (l locator) project() string {
	if id := cmp.Or(l.first("projectId", "cluster.projectId", "job.reference.projectId"), names.Segment(l.resource, "projects")); id != "" {
		return id
	}
	pool, _ := strings.CutSuffix(l.first("cluster.workloadIdentityConfig.workloadPool"), ".svc.id.goog")
	return l.assumed("project", cmp.Or(pool, l.mentioned("projects")), "project", "my-project")
}

func (l locator) region() string {
	stated := l.first("region", `cluster.labels["goog-dataproc-location"]`)
	if id := cmp.Or(stated, names.Segment(l.resource, "regions"), names.Segment(l.resource, "locations")); id != "" {
		return id
	}
	zone := names.Last(l.first("cluster.config.gceClusterConfig.zoneUri", "template.placement.managedCluster.config.gceClusterConfig.zoneUri"))
	if !geography.IsZone(zone) {
		zone = ""
	}
	return l.assumed("region", cmp.Or(geography.RegionOf(zone), l.mentioned("regions"), l.mentioned("locations")), "location", "us-central1")
}

func (l locator) location() string {
	if id := cmp.Or(names.Segment(l.resource, "locations"), l.first("zone", "cluster.location", "cluster.zone")); id != "" {
		return id
	}
	zone := l.first("cluster.locations[0]", "nodePool.locations[0]")
	if _, isHinted := l.hints["location"]; isHinted && zone == "" {
		return l.assumed("location", "", "location", "")
	}
	return l.assumed("location", cmp.Or(geography.RegionOf(zone), l.mentioned("regions")), "location", "us-central1")
}

func (l locator) cluster() string {
	if id := cmp.Or(l.first("clusterName", "clusterId", "cluster.clusterName"), names.Segment(l.resource, "clusters")); id != "" {
		return id
	}
	return l.assumed("cluster", "", "cluster", "my-cluster")
}

// located returns a request with the fields that its path needs.
func (c *collection) located(b *bare, typ *schema.Message, request jsontree.Value) jsontree.Value {
	resource := strings.Replace(b.resource, "/zones/", "/locations/", 1)
	for _, key := range []string{"name", "parent"} {
		if name := request.Get(key).Text; strings.HasPrefix(name, "projects/") {
			return request.With(key, jsontree.Text(strings.Replace(name, "/zones/", "/locations/", 1)))
		}
	}
	if request.Get("projectId").Text != "" && request.Get("zone").Text != "" {
		return request.Without("name", "parent")
	}
	place := locator{c, b, request, resource}
	if typ.Field("region") != nil {
		request = request.With("projectId", jsontree.Text(place.project())).With("region", jsontree.Text(place.region()))
		if typ.Field("clusterName") != nil && request.Get("clusterName").Text == "" {
			request = request.With("clusterName", jsontree.Text(place.cluster()))
		}
		return request.With("jobId", jsontree.Text(cmp.Or(request.Get("jobId").Text, names.Segment(resource, "jobs"))))
	}
	if b.isAudit && typ.Field("parent") == nil {
		return request.With("name", jsontree.Text(resource)).With("resource", jsontree.Text(resource))
	}
	if b.api == dataproc {
		return request.With("parent", jsontree.Text("projects/"+place.project()+"/locations/"+place.region()))
	}
	name := "projects/" + place.project() + "/locations/" + place.location()
	if b.rpc != "CreateCluster" && b.rpc != "ListClusters" {
		name += "/clusters/" + place.cluster()
	}
	if pool := request.Get("nodePoolId").Text; pool != "" {
		name += "/nodePools/" + pool
	}
	return request.With("name", jsontree.Text(name)).With("parent", jsontree.Text(name))
}
