package replay

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/paste"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// makeable are the collections whose resources replay makes when a request needs one.
var makeable = []string{
	"clusters", "nodePools", "nodeGroups", "jobs", "autoscalingPolicies", "workflowTemplates", "batches", "sessions", "sessionTemplates",
	"serviceAccounts",
}

// plainest is the least that makes a resource of each collection.
var plainest = map[string]string{
	"nodePools":  `{"initialNodeCount": 1}`,
	"nodeGroups": `{"roles": ["DRIVER"], "nodeGroupConfig": {"numInstances": 1}}`,
	"jobs":       `{"placement": {"clusterName": "my-cluster"}, "sparkJob": {"mainClass": "Main"}}`,
	"autoscalingPolicies": `{"workerConfig": {"maxInstances": 100}, "secondaryWorkerConfig": {"maxInstances": 100},
		"basicAlgorithm": {"yarnConfig": {"gracefulDecommissionTimeout": "0s", "scaleUpFactor": 1, "scaleDownFactor": 1}}}`,
	"workflowTemplates": `{"placement": {"managedCluster": {"clusterName": "my-cluster", "config": {}}},
		"jobs": [{"stepId": "step", "sparkJob": {"mainClass": "Main"}}]}`,
	"batches":          `{"sparkBatch": {"mainClass": "Main"}}`,
	"sessions":         `{"jupyterSession": {"kernel": "PYTHON"}}`,
	"sessionTemplates": `{"jupyterSession": {"kernel": "PYTHON"}}`,
}

// seeds returns the bodies to try for a resource, the most faithful first.
func (s *session) seeds(r *paste.Request, name string, described jsontree.Value) []jsontree.Value {
	plain := jsontree.Record()
	if text, known := plainest[collectionOf(name)]; known {
		plain = jsontree.MustParse(text)
	}
	shaped := plain
	switch collection := collectionOf(name); {
	case collection == "clusters" && r.API == container:
		plain = jsontree.MustParse(`{"initialNodeCount": 1}`)
		shaped = s.gkeClusterFor(r, plain)
	case collection == "clusters":
		shaped = s.dataprocClusterFor(r, name)
	case collection == "workflowTemplates":
		shaped = templateFor(r, plain)
	}
	seeds := []jsontree.Value{shaped, without(shaped, "initialClusterVersion"), plain}
	if described.Exists() {
		requested := requestable(r.API, resourceType(r.API, name), described)
		if requested.Get("nodePools").Exists() {
			plain = plain.Without("initialNodeCount")
		}
		seeds = slices.Insert(seeds, 0, plain.Patched(requested))
	}
	return slices.CompactFunc(seeds, jsontree.Value.Equal)
}

// creation returns the request that creates a resource; nil if there is none.
func (s *session) creation(like *paste.Request, name string, seed jsontree.Value) *paste.Request {
	id := jsontree.Text(names.Last(name))
	path, query := strings.TrimSuffix(name, "/"+id.Text), url.Values{}
	switch collection := collectionOf(name); {
	case collection == "clusters" && like.API == container:
		seed = put(jsontree.Record(), "cluster", seed.With("name", id))
	case collection == "clusters":
		seed = seed.With("clusterName", id)
	case collection == "nodePools":
		seed = put(jsontree.Record(), "nodePool", seed.With("name", id))
	case collection == "jobs":
		path, seed = path+":submit", put(jsontree.Record(), "job", put(seed, "reference.jobId", id))
	case collection == "autoscalingPolicies", collection == "workflowTemplates":
		seed = seed.With("id", id)
	case collection == "sessionTemplates":
		seed = seed.With("name", jsontree.Text(name))
	case collection == "networks":
		seed = seed.With("name", id).With("autoCreateSubnetworks", jsontree.Flag(false))
	case collection == "serviceAccounts":
		account, _, _ := strings.Cut(id.Text, "@")
		seed = object("accountId", account)
	default:
		query.Set(map[string]string{"batches": "batchId", "sessions": "sessionId", "nodeGroups": "nodeGroupId"}[collection], id.Text)
	}
	if r := s.request(like, http.MethodPost, path, query, seed); r.Route.Verb != "" {
		return r
	}
	return nil
}

// about returns the current request, and the later ones for the same resource.
func (s *session) about(r *paste.Request) []*paste.Request {
	requests := []*paste.Request{r}
	if chain := resourcesOn(s.current.Route.Target); len(chain) > 0 {
		inside := chain[0] + "/"
		for _, later := range s.text.Requests[s.place+1:] {
			if target := later.Route.Target; !later.IsRead() && (target == chain[0] || strings.HasPrefix(target, inside)) {
				requests = append(requests, later)
			}
		}
	}
	return requests
}

// shortestLifetimes leave room for any update, which may only lengthen one.
var shortestLifetimes = map[string]string{"idleDeleteTtl": "300s", "idleStopTtl": "300s", "autoDeleteTtl": "600s", "autoStopTtl": "600s"}

// dataprocClusterFor shapes a cluster so that the text's updates are possible, and leaves the rest to the defaults.
func (s *session) dataprocClusterFor(r *paste.Request, name string) jsontree.Value {
	cluster := jsontree.Record()
	for _, path := range []string{"job.placement.clusterLabels", "placement.clusterSelector.clusterLabels"} {
		cluster = put(cluster, "labels", r.Body.At(path))
	}
	for _, request := range s.about(r) {
		if group := names.Segment(request.Route.Target, "nodeGroups"); group != "" || request.Body.At("job.driverSchedulingConfig").Exists() {
			driver := put(jsontree.Record(), "nodeGroup", jsontree.MustParse(plainest["nodeGroups"]))
			cluster = put(cluster, "config.auxiliaryNodeGroups", jsontree.List(driver.With("nodeGroupId", jsontree.Text(group))))
		}
		for path := range strings.SplitSeq(schema.CamelCase(request.Query["updateMask"]), ",") {
			switch leaf := path[strings.LastIndexByte(path, '.')+1:]; {
			case strings.HasPrefix(path, "config.lifecycleConfig."):
				ttl := strings.Replace(leaf, "Time", "Ttl", 1)
				cluster = put(cluster, "config.lifecycleConfig."+ttl, optional(shortestLifetimes[ttl]))
			case path == "config.autoscalingConfig.policyUri":
				cluster = put(cluster, path, jsontree.Text(placeOf(name)+"/autoscalingPolicies/my-earlier-policy"))
			case strings.HasPrefix(path, "config.secondaryWorkerConfig.") && leaf != "numInstances":
				cluster = put(cluster, "config.secondaryWorkerConfig.numInstances", jsontree.Int(2))
			case path == "config.securityConfig.identityConfig.userServiceAccountMapping":
				account := "my-account@" + names.Segment(name, "projects") + ".iam.gserviceaccount.com"
				cluster = put(cluster, path+`["user@example.com"]`, jsontree.Text(account))
				cluster = put(cluster, "config.gceClusterConfig.serviceAccount", jsontree.Text(account))
			}
		}
	}
	return cluster
}

var channelInMessage = lazy.Regexp(`release_channel (RAPID|REGULAR|STABLE|EXTENDED)`)

// gkeClusterFor gives a cluster the features that the text's pools and updates rest on.
func (s *session) gkeClusterFor(r *paste.Request, cluster jsontree.Value) jsontree.Value {
	for _, request := range s.about(r) {
		body, refusal := request.Body, ""
		if request.Answer != nil {
			refusal = request.Answer.Message
		}
		pool, text := resourceIn(request), body.String()
		if strings.Contains(text, `"GKE_METADATA`) && !strings.Contains(strings.ToLower(refusal), "workload") {
			project := names.Segment(r.Route.Target, "projects")
			cluster = put(cluster, "workloadIdentityConfig.workloadPool", jsontree.Text(project+".svc.id.goog"))
		}
		management := pool.Get("management")
		if m := channelInMessage().FindStringSubmatch(refusal); m != nil {
			cluster = put(cluster, "releaseChannel.channel", jsontree.Text(m[1]))
		} else if management.Exists() && (!management.Get("autoUpgrade").True() || !management.Get("autoRepair").True()) {
			cluster = put(cluster, "releaseChannel.channel", jsontree.Text("UNSPECIFIED"))
		}
		if body.At("networkPolicy.enabled").True() && !strings.Contains(refusal, "addon") {
			cluster = put(cluster, "addonsConfig.networkPolicyConfig.disabled", jsontree.Flag(false))
		}
		if pool.Get("networkConfig").Exists() || pool.Get("maxPodsConstraint").Exists() || strings.Contains(strings.ToLower(text), "podranges") {
			cluster = put(cluster, "ipAllocationPolicy.useIpAliases", jsontree.Flag(true))
		}
		for _, path := range []string{
			"nodePool.version", "nodeVersion", "masterVersion", "update.desiredNodeVersion", "update.desiredMasterVersion",
		} {
			if version := body.At(path); strings.HasPrefix(version.Text, "1.") && refusal == "" {
				cluster = cluster.With("initialClusterVersion", version)
			}
		}
	}
	return cluster
}

// templateFor declares the parameters that an instantiation gives values to.
func templateFor(r *paste.Request, template jsontree.Value) jsontree.Value {
	var parameters, args []jsontree.Value
	for _, m := range r.Body.Get("parameters").Members {
		place := fmt.Sprintf("jobs['step'].sparkJob.args[%d]", len(args))
		parameters = append(parameters, object("name", m.Key).With("fields", jsontree.Texts(place)))
		args = append(args, jsontree.Text("value"))
	}
	if len(parameters) == 0 {
		return template
	}
	return put(template, "jobs[0].sparkJob.args", jsontree.List(args...)).With("parameters", jsontree.List(parameters...))
}
