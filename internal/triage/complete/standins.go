package complete

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// companion is what Google or the provider needs of a resource, and its schema does not say. It is added where the report shows only a part.
type companion struct {
	kind   string
	when   string   // a path that the resource has; "" for always
	unless []string // paths, any of which would do instead
	add    string
}

const (
	gkeCluster      = "google_container_cluster"
	gkePool         = "google_container_node_pool"
	dataprocCluster = "google_dataproc_cluster"
	dataprocPolicy  = "google_dataproc_autoscaling_policy"
	dataprocJob     = "google_dataproc_job"
	network         = "google_compute_network"
	workloadPool    = "workload_identity_config {\nworkload_pool = \"PROJECT.svc.id.goog\"\nidentity_namespace = \"PROJECT.svc.id.goog\"\n}"
)

var companions = []companion{
	{kind: gkeCluster, unless: []string{"zone", "region"}, add: `location = "REGION"`},
	{kind: gkeCluster, unless: []string{"node_pool", "enable_autopilot"}, add: "initial_node_count = 1"},
	{kind: gkeCluster, when: "private_cluster_config", add: "ip_allocation_policy {}"},
	{kind: gkeCluster, when: "enable_autopilot", add: "ip_allocation_policy {}"},
	{kind: gkeCluster, when: "default_max_pods_per_node", add: "ip_allocation_policy {}"},
	{kind: gkeCluster, when: "networking_mode", add: "ip_allocation_policy {}"},
	{kind: gkeCluster, when: "private_cluster_config.enable_private_endpoint", add: "master_authorized_networks_config {}"},
	{kind: gkeCluster, when: "enable_cilium_clusterwide_network_policy", add: `datapath_provider = "ADVANCED_DATAPATH"`},
	{kind: gkeCluster, when: "node_config.workload_metadata_config", unless: []string{"enable_autopilot"}, add: workloadPool},
	{kind: gkeCluster, when: "cluster_autoscaling.enabled", unless: []string{"enable_autopilot"}, add: "cluster_autoscaling {\n" +
		"resource_limits {\nresource_type = \"cpu\"\nmaximum = 64\n}\nresource_limits {\nresource_type = \"memory\"\nmaximum = 256\n}\n}"},
	{kind: gkePool, unless: []string{"initial_node_count", "autoscaling"}, add: "node_count = 1"},
	{kind: dataprocCluster, add: `region = "REGION"`},
	{kind: dataprocPolicy, add: `location = "REGION"`},
	{kind: dataprocPolicy, add: "worker_config {\nmax_instances = 4\n}"},
	{kind: dataprocPolicy, add: "basic_algorithm {\nyarn_config {\ngraceful_decommission_timeout = \"60s\"\nscale_up_factor = 0.5\nscale_down_factor = 0.5\n}\n}"},
	{kind: dataprocJob, add: "region = \"REGION\"\nplacement {\ncluster_name = \"example\"\n}"},
	{
		kind: dataprocJob, add: "pyspark_config {\nmain_python_file_uri = \"gs://example/main.py\"\n}",
		unless: []string{"spark_config", "hadoop_config", "hive_config", "pig_config", "sparksql_config", "presto_config"},
	},
	{kind: "google_dataproc_batch", add: "location = \"REGION\"\nbatch_id = \"example\""},
	{kind: network, add: "auto_create_subnetworks = false"},
	{
		kind: "google_dataproc_batch", add: "pyspark_batch {\nmain_python_file_uri = \"gs://example/main.py\"\n}",
		unless: []string{"spark_batch", "spark_r_batch", "spark_sql_batch"},
	},
	{
		kind: "google_dataproc_workflow_template", add: "jobs {\nspark_job {\nmain_class = \"Main\"\n}\n}",
		unless: []string{"jobs.spark_job", "jobs.pyspark_job", "jobs.hadoop_job", "jobs.hive_job", "jobs.pig_job", "jobs.presto_job", "jobs.spark_r_job", "jobs.spark_sql_job"},
	},
	{kind: "google_dataproc_session_template", add: `location = "REGION"`},
}

func (s *step) addCompanions(resource *tfconfig.Node) {
	has := func(path string) bool {
		node := resource.Get(strings.Split(path, ".")...)
		return node != nil && node.Expr != "false"
	}
	for _, c := range companions {
		if resource.Partial && c.kind == resource.Type() && (c.when == "" || has(c.when)) && !slices.ContainsFunc(c.unless, has) {
			s.addMissing(resource, s.madeUp(resource, c.add), resource.Origin != tfconfig.MadeUp)
		}
	}
	s.addMissing(resource, s.madeUp(resource, "deletion_protection = false"), false)
}

// madeUp reads our own HCL, less what the release does not have.
func (s *step) madeUp(resource *tfconfig.Node, source string) *tfconfig.Node {
	block, _ := tfconfig.Read(s.localised(source, site{owner: resource}, ""))
	for path, node := range block.All() {
		field := s.shapes[resource.Type()].Field(path...)
		if field == nil || node.Name == "identity_namespace" && block.Get(path[0], "workload_pool") != nil {
			block.Remove(node)
		}
	}
	return block.Mark(tfconfig.MadeUp)
}

func (s *step) addMissing(into, additions *tfconfig.Node, tell bool) {
	had := tfconfig.Block("", slices.Clone(into.Content().Body)...)
	for _, node := range additions.Body {
		switch own := had.Get(node.Key()); {
		case own == nil:
			if into.Content().Body = append(into.Content().Body, node); tell {
				s.notes.add(added, tfconfig.Block("", node).Print())
			}
		case own.IsBlock() && node.IsBlock() && node.Name != "workload_identity_config":
			s.addMissing(own, node, tell)
		}
	}
}

// need is an attribute that names a resource which has to exist.
type need struct {
	kind, path string // the three IAM resources of a type are one kind
	needs      string
}

var needs = []need{
	{gkePool, "cluster", gkeCluster},
	{dataprocCluster, "virtual_cluster_config.kubernetes_cluster_config.gke_cluster_config.gke_cluster_target", gkeCluster},
	{dataprocCluster, "cluster_config.autoscaling_config.policy_uri", dataprocPolicy},
	{"google_compute_subnetwork", "network", network},
	{dataprocJob, "placement.cluster_name", dataprocCluster},
	{dataprocCluster + "_iam", "cluster", dataprocCluster},
	{dataprocJob + "_iam", "job_id", dataprocJob},
	{dataprocPolicy + "_iam", "policy_id", dataprocPolicy},
}

var iamSuffix = lazy.Regexp(`_iam_(?:member|binding|policy)$`)

// idOf returns the path of the attribute that names a resource.
func idOf(kind string) []string {
	switch kind {
	case dataprocPolicy:
		return []string{"policy_id"}
	case dataprocJob:
		return []string{"reference", "job_id"}
	}
	return []string{"name"}
}

// addStandIns makes the resources that exist only as a name or a URI. Those of earlier steps stay.
func (s *step) addStandIns() {
	s.resources.Body = append(s.resources.Body, s.standIns...)
	for i := 0; i < len(s.resources.Body); i++ { // a stand-in may need one too
		user := s.resources.Body[i]
		kind := iamSuffix().ReplaceAllString(user.Type(), "_iam")
		for _, n := range needs {
			node := user.Get(strings.Split(n.path, ".")...)
			if kind != n.kind || node == nil || node.Expr == `""` || s.shapes[n.needs] == nil {
				continue
			}
			needed := s.referredTo(node)
			if needed == nil {
				needed = s.provide(user, node, n.needs)
				items, _ := tfconfig.Items(cmp.Or(user.Get("depends_on"), &tfconfig.Node{}).Expr)
				if !slices.Contains(items, needed.Key()) {
					user.Set(tfconfig.Attribute("depends_on", tfconfig.List(append(items, needed.Key())...)))
				}
			}
			s.placeBeside(user, needed, node)
		}
	}
}

func (s *step) referredTo(attribute *tfconfig.Node) *tfconfig.Node {
	for _, resource := range s.resources.Body {
		if strings.Contains(attribute.Expr, resource.Key()+".") || strings.Contains(attribute.Expr, resource.Key()+"[") {
			return resource
		}
	}
	return nil
}

// placeBeside puts a pool or a job where its cluster is, if the report does not say where it is.
func (s *step) placeBeside(user, cluster, attribute *tfconfig.Node) {
	for _, name := range []string{"project", "location", "region"} {
		own, other := user.Get(name), cluster.Get(name)
		isOpen := own != nil && own.Origin > tfconfig.FromPlan || own == nil && other != nil && (user.Partial || other.Origin == tfconfig.MadeUp)
		if value := s.constant(other); isOpen && value != "" && (own != nil || value != s.place.project) && s.shapes[user.Type()].Field(name) != nil && !strings.HasSuffix(attribute.Name, "_uri") {
			user.Set(tfconfig.Attribute(name, tfconfig.Quote(value)).Mark(tfconfig.MadeUp))
		}
	}
}

// provide returns the resource that an attribute names, which it makes if the configuration has none.
func (s *step) provide(user, attribute *tfconfig.Node, kind string) *tfconfig.Node {
	name := s.constant(attribute)
	others := slices.DeleteFunc(s.resources.Resources(), func(r *tfconfig.Node) bool { return r.Type() != kind })
	for _, other := range others {
		id := s.constant(other.Get(idOf(kind)...))
		if id == names.Last(name) || id == "" || name == "" {
			return other
		}
	}
	if len(others) > 0 && attribute.Origin >= tfconfig.MadeUpValue && others[0].Get("count") == nil && others[0].Get("for_each") == nil {
		if attribute.Expr = others[0].Key() + ".name"; strings.Contains(name, "/") {
			attribute.Expr = others[0].Key() + ".id"
		}
		return others[0]
	}
	if name == "" {
		name, attribute.Expr, attribute.Origin = "example", s.localised(tableValue(site{path: []string{attribute.Name}}), site{owner: user}, "example"), tfconfig.MadeUpValue
	}
	project, location := s.placeOfResource(user)
	project = cmp.Or(names.Segment(name, "projects"), project)
	location = cmp.Or(names.Segment(name, "locations"), names.Segment(name, "regions"), names.Segment(name, "zones"), location)

	standIn := tfconfig.Resource(kind, "stand_in_"+strings.ReplaceAll(validName(names.Last(name)), "-", "_"))
	id := idOf(kind)
	standIn.Reach(id[:len(id)-1]...).Set(tfconfig.Attribute(id[len(id)-1], tfconfig.Quote(names.Last(name))))
	for _, setting := range [][2]string{{"project", project}, {"location", location}, {"region", location}} {
		if s.shapes[kind].Field(setting[0]) != nil && (setting[0] != "region" || kind == dataprocCluster || kind == dataprocJob) {
			standIn.Set(tfconfig.Attribute(setting[0], tfconfig.Quote(setting[1])))
		}
	}
	standIn.Mark(tfconfig.MadeUp).Partial = true
	if kind == gkeCluster {
		s.addMissing(standIn, s.madeUp(standIn, "remove_default_node_pool = true\nip_allocation_policy {}\nrelease_channel {\nchannel = \"UNSPECIFIED\"\n}\n"+workloadPool), false)
	}
	s.addCompanions(standIn)
	standIn.Set(tfconfig.Block("lifecycle", tfconfig.Attribute("ignore_changes", "all")).Mark(tfconfig.MadeUp))
	if attribute.Origin != tfconfig.StandsIn { // its reference is listed already
		s.notes.add(standsIn, kind+" "+names.Last(name))
	}
	s.resources.Set(standIn)
	s.standIns = append(s.standIns, standIn)
	return standIn
}
