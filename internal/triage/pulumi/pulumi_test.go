package pulumi_test

import (
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/testkit/shapetest"
	"github.com/emulator/emulator/internal/triage/pulumi"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

var programs = map[string]struct{ text, want string }{
	"TypeScript": {`
It doesn't work:
const size = 2;
const base = { machineType: "e2-small" };
const cluster = new gcp.container.Cluster("myCluster", { location: gcp.config.zone, initialNodeCount: size });
export const pool = new gcp.container.NodePool('pool', {
    cluster: cluster.name, // a comment
    name: pulumi.interpolate` + "`${cluster.name}-${suffix}`" + `,
    nodeConfig: { ...base, spot, taints: [{ key: "a" as string }], diskSizeGb: config.getNumber("disk") ?? 50 },
    ...
}, { dependsOn: [cluster] });`,
		`resource "google_container_cluster" "my_cluster" { location = var.gcp_config_zone initial_node_count = 2 } ` +
			`resource "google_container_node_pool" "pool" { cluster = google_container_cluster.my_cluster.name ` +
			`name = "${google_container_cluster.my_cluster.name}-${var.suffix}" ` +
			`node_config { machine_type = "e2-small" spot = var.spot taint { key = "a" } disk_size_gb = 50 } }`},
	"Python": {`
region = "us-east1"
c = dataproc.Cluster("etl",
    region=region,  # a comment
    name=f"etl-{stage}",
    labels={"empty": "", "keptAsItIs": None},
    cluster_config=dataproc.ClusterClusterConfigArgs(
        gce_cluster_config={"internalIpOnly": False},
        initialization_actions=[dataproc.ClusterClusterConfigInitializationActionArgs(script="gs://b/" + name)]),
    opts=pulumi.ResourceOptions(protect=True))`,
		`resource "google_dataproc_cluster" "etl" { region = "us-east1" name = "etl-${var.stage}" labels = { empty = "" keptAsItIs = null } ` +
			`cluster_config { gce_cluster_config { internal_ip_only = false } initialization_action { script = "${"gs://b/"}${var.name}" } } }`},
	"YAML": {`
config:
  zone:
    default: us-east1-b
resources:
  pool:
    type: gcp:container/nodePool:NodePool
    properties:
      cluster: ${apps.name}
      name:
        fn::readFile: secret.txt
  apps:
    type: gcp:container:Cluster
    properties:
      location: ${zone}
      resourceLabels: {test: ""}
And then it fails.`,
		`resource "google_container_node_pool" "pool" { cluster = google_container_cluster.apps.name name = not_shown } ` +
			`resource "google_container_cluster" "apps" { location = "us-east1-b" resource_labels = { test = "" } }`},
	"code is never run": {
		`new gcp.container.Cluster("c", { name: fs.readFileSync("secret").toString(), network: n.id.apply(id => { return id; }), location: "${file()}" })`,
		`resource "google_container_cluster" "c" { name = not_shown network = not_shown location = "$${file()}" }`},
	"the native provider has no Terraform beneath": {`new gcp.dataproc.v1.Cluster("c", { region: "r" })`, ""},
}

func TestPrograms(t *testing.T) {
	for name, c := range programs {
		config := tfconfig.Block("")
		for _, found := range pulumi.Read(strings.Split(c.text, "\n")) {
			found.Resource.Conform(shapetest.Shapes()[found.Resource.Type()])
			config.Set(found.Resource)
		}
		if got := shapetest.OneLine(config); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range programs {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		for _, found := range pulumi.Read(lines) {
			if found.First > found.Last || found.Last >= len(lines) || !strings.HasPrefix(found.Resource.Type(), "google_") {
				t.Errorf("%s on lines %d to %d of %d", found.Resource.Key(), found.First, found.Last, len(lines))
			}
		}
	})
}
