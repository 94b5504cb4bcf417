package complete_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/testkit/shapetest"
	"github.com/emulator/emulator/internal/triage/complete"
	"github.com/emulator/emulator/internal/triage/issue"
	"github.com/emulator/emulator/internal/triage/scenario"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

func completeAll(text string) (results []*complete.Result) {
	report, err := issue.Read(strings.NewReader(text))
	if err != nil {
		return nil
	}
	list, _ := scenario.Candidates(report, shapetest.Shapes())
	for _, s := range list {
		results = append(results, complete.Steps(s.Steps, shapetest.Shapes(), report))
	}
	return results
}

func first(t *testing.T, text string) (r *complete.Result, printed string) {
	t.Helper()
	results := completeAll(text)
	if len(results) == 0 {
		t.Fatalf("no candidate in %s", text)
	}
	if err := complete.Vet(results[0].Steps[0].Print()); err != nil {
		t.Error(err)
	}
	return results[0], shapetest.OneLine(results[0].Steps[0])
}

func cluster(body string) string {
	return "resource \"google_container_cluster\" \"apps\" {\n" + body + "\n}\n"
}

func nodes(body string) string { return cluster("node_config {\n" + body + "\n}") }

func TestCompletion(t *testing.T) {
	for name, c := range map[string]struct{ text, want, not string }{
		"what is required":          {cluster(""), `name = "apps"`, ""},
		"what Google needs":         {cluster("...\nprivate_cluster_config {\nenable_private_nodes = true\n}"), "initial_node_count = 1 ip_allocation_policy {}", ""},
		"a whole resource is kept":  {cluster(`name = "a"`), `"apps" { name = "a" }`, ""},
		"empty values are kept":     {cluster("resource_labels = { a = \"\" }\nnetwork = \"\"\ndns_config {}"), `resource_labels = { a = "" } network = "" dns_config {}`, ""},
		"a value suits its place":   {nodes("machine_type = var.x\ndisk_size_gb = local.y.z"), `machine_type = "n1-standard-4" disk_size_gb = 100`, ""},
		"a part of a string":        {cluster("name = \"a-${var.stage}\"\nlocation = \"${var.region}-a\""), `name = "a-example" location = "us-central1-a"`, ""},
		"a zone":                    {cluster("location = var.zone"), `location = "us-central1-a"`, ""},
		"the place follows":         {cluster("location = var.region\nnetwork = \"projects/p/regions/europe-west1/x\""), `location = "europe-west1"`, ""},
		"no safe value":             {cluster("dns_config {\ncluster_dns = var.dns\n}"), `name = "apps"`, "dns_config"},
		"a flag that is spoken of":  {"With spot nodes\n" + nodes("spot = var.spot"), "spot = true", ""},
		"a fallback":                {nodes(`labels = lookup(var.pool, "labels", {})`), "labels = {}", ""},
		"a merge":                   {nodes(`labels = merge(local.all, { a = var.a })`), `labels = merge({ example = "example" }, { a = "example" })`, ""},
		"defined names stay":        {"variable \"n\" {\ndefault = \"a\"\n}\nlocals {\nm = \"${var.n}-${var.o}\"\nunused = 1\n}\n" + cluster("name = local.m"), `locals { m = "${var.n}-example" }`, "unused"},
		"locals in a circle":        {"locals {\na = local.b\nb = local.a\n}\n" + cluster("name = local.a"), `b = "apps"`, ""},
		"an unknown for_each":       {cluster("for_each = var.all\nname = each.key"), `name = "apps"`, "for_each"},
		"a known for_each":          {cluster("for_each = toset([\"a\"])\nname = each.key"), `name = each.key`, ""},
		"an unknown count":          {cluster("count = var.on ? 1 : 0"), "count = 1", ""},
		"a dynamic block":           {"The taint is lost\n" + nodes("dynamic \"taint\" {\nfor_each = var.t\ncontent {\nkey = taint.value.key\n}\n}"), `taint { effect = "NO_SCHEDULE" key = "example" }`, "dynamic"},
		"one that is not spoken of": {nodes("spot = true\ndynamic \"taint\" {\nfor_each = var.t\ncontent {}\n}"), "spot = true", "taint"},
		"a resource's attribute":    {nodes("service_account = google_service_account.nodes.email"), `"nodes@example-project.iam.gserviceaccount.com"`, ""},
		"a data source's link":      {cluster("network = data.google_compute_network.vpc.self_link"), `/projects/example-project/global/networks/vpc"`, ""},
		"placeholders":              {cluster("name = \"<my cluster>\"\nproject = \"MY_PROJECT\"\nlocation = \"xxx\""), `name = "my-cluster" project = "example-project" location = "us-central1"`, ""},
		"an enum is no placeholder": {cluster("dns_config {\ncluster_dns_scope = \"CLUSTER_SCOPE\"\n}"), `"CLUSTER_SCOPE"`, ""},
		"a module's cluster": {"resource \"google_container_node_pool\" \"p\" {\ncluster = module.gke.name\nlocation = \"us-east1-b\"\n}",
			`depends_on = [google_container_cluster.stand_in_example] } resource "google_container_cluster" "stand_in_example" { name = "example" project = "example-project" location = "us-east1-b"`, ""},
		"a policy that is only a URI": {"google_dataproc_cluster\npolicy_uri = \"projects/other/regions/us-west1/autoscalingPolicies/night\"",
			`{ policy_id = "night" project = "other" location = "us-west1"`, ""},
		"a cluster that is shown": {cluster(`name = "a"`) + "resource \"google_container_node_pool\" \"p\" {\ncluster = \"a\"\n}", "depends_on = [google_container_cluster.apps]", "stand_in"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, got := first(t, c.text); !strings.Contains(got, c.want) || c.not != "" && strings.Contains(got, c.not) {
				t.Errorf("got %s\nwant %s, and no %q", got, c.want, c.not)
			}
		})
	}
}

func TestNothingHarmfulTakesEffect(t *testing.T) {
	for name, c := range map[string]struct{ text, note string }{
		"a provisioner":       {cluster("provisioner \"local-exec\" {\ncommand = \"HARM\"\n}"), "the local-exec provisioner"},
		"a connection":        {cluster("connection {\nhost = \"HARM\"\n}"), "the connection"},
		"another provider":    {cluster("provider = HARM") + `data "external" "x" { program = ["HARM"] }`, "data.external.x"},
		"a built-in":          {cluster("") + `resource "terraform_data" "x" { input = "HARM" }`, "terraform_data.x"},
		"an upload":           {cluster("") + `resource "google_storage_bucket_object" "x" { source = "HARM" }`, "google_storage_bucket_object.x"},
		"a module":            {cluster("name = module.m.name") + `module "m" { source = "HARM" }`, "module.m"},
		"a backend":           {cluster("") + "terraform {\nbackend \"http\" {\naddress = \"HARM\"\n}\n}", "the backend"},
		"another source":      {cluster("") + "terraform {\nrequired_providers {\ngoogle = { source = \"HARM/google\" }\n}\n}", ""},
		"credentials":         {cluster("") + `provider "google" { credentials = "HARM" }`, "the provider's credentials"},
		"an endpoint":         {cluster("") + `provider "google" { container_custom_endpoint = "HARM" }`, "the provider's container_custom_endpoint"},
		"an import":           {cluster("") + `import { id = "HARM" }`, ""},
		"a file":              {cluster(`name = file("HARM")`), "the function file"},
		"a file in a string":  {cluster(`name = "a${upper(filebase64("HARM"))}"`), "the function filebase64"},
		"a file in a local":   {cluster("name = local.a") + `locals { a = [for f in fileset("HARM", "*") : f][0] }`, "the function fileset"},
		"a file in a default": {cluster("name = var.a") + `variable "a" { default = templatefile("HARM", {}) }`, "the function templatefile"},
		"a file in a key":     {cluster(`resource_labels = { (file("HARM")) = "a" }`), "the function file"},
		"a file in for_each":  {cluster(`for_each = fileset("HARM", "*")`), "the function fileset"},
		"a template's text":   {cluster(`name = templatestring("HARM", {})`), "the function templatestring"},
		"a plugin function":   {cluster(`name = provider::x::y("HARM")`), "the function provider::x::y"},
		"a condition":         {cluster("lifecycle {\nprecondition {\ncondition = fileexists(\"HARM\")\n}\n}"), ""},
		"a path":              {cluster(`name = "${path.cwd}"`), ""},
	} {
		t.Run(name, func(t *testing.T) {
			r, got := first(t, c.text)
			if notes := strings.Join(r.Assumptions(), "\n"); strings.Contains(got, "HARM") || strings.Contains(got, "path.") || !strings.Contains(notes, c.note) {
				t.Errorf("got %s\nwith the notes %s", got, notes)
			}
			if complete.Vet(c.text) == nil && name != "a path" {
				t.Error("Vet lets the text through as it was pasted")
			}
		})
	}
}

func TestOrigins(t *testing.T) {
	r, _ := first(t, cluster("location = \"us-east1\"\nnetwork = google_compute_network.vpc.id\nnode_config {\nmachine_type = var.m\n}"))
	for path, want := range map[string]tfconfig.Origin{
		"location": tfconfig.Given, "dns_config.cluster_dns": tfconfig.Given, "network": tfconfig.StandsIn,
		"node_config.machine_type": tfconfig.MadeUpValue, "name": tfconfig.MadeUp,
	} {
		if got := r.Origin(0, complete.Spot{Resource: "google_container_cluster.apps", Path: strings.Split(path, ".")}); got != want {
			t.Errorf("%s has origin %d, want %d", path, got, want)
		}
	}
}

func TestAnArgumentThatTheReleaseLacks(t *testing.T) {
	if r, got := first(t, cluster("beta_only = true")); strings.Contains(got, "beta_only") || len(r.Missing) != 1 {
		t.Errorf("got %s, missing %q", got, r.Missing)
	}
	if _, got := first(t, cluster("beta_only = true")+`It says: An argument named "beta_only" is not expected here.`); !strings.Contains(got, "beta_only") {
		t.Errorf("the report is about the argument, and got %s", got)
	}
}

func TestMend(t *testing.T) {
	r, _ := first(t, "cluster_dns is lost\n"+cluster("dns_config {\ncluster_dns = var.dns\n}"))
	const message = `expected dns_config.0.cluster_dns to be one of ["PROVIDER_UNSPECIFIED" "CLOUD_DNS"], got example`
	at := r.Suspects(0, "google_container_cluster.apps", message)[0]
	if r.Mend(at, message); !strings.Contains(shapetest.OneLine(r.Steps[0]), `cluster_dns = "CLOUD_DNS"`) {
		t.Errorf("with a choice: %s", shapetest.OneLine(r.Steps[0]))
	}
	if r.Mend(at, "no"); strings.Contains(r.Steps[0].Print(), "dns_config") || len(r.Missing) != 1 {
		t.Errorf("without one: %s, missing %q", shapetest.OneLine(r.Steps[0]), r.Missing)
	}
	if r.Drop(complete.Spot{Resource: at.Resource, Path: []string{"name"}}) {
		t.Error("a required attribute was dropped")
	}
}

// FuzzReport takes a text the whole way to a configuration, which may fail to parse but never holds what is forbidden.
func FuzzReport(f *testing.F) {
	paths, _ := filepath.Glob("../../../testdata/issues/*.md")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, r := range completeAll(text) {
			for _, step := range r.Steps {
				if err := complete.Vet(step.Print()); err != nil && !strings.Contains(err.Error(), "does not parse") {
					t.Errorf("%v:\n%s", err, step.Print())
				}
			}
		}
	})
}
