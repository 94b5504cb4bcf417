package scenario_test

import (
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/testkit/shapetest"
	"github.com/emulator/emulator/internal/triage/issue"
	"github.com/emulator/emulator/internal/triage/scenario"
)

func candidates(t *testing.T, text string) []scenario.Scenario {
	t.Helper()
	report, err := issue.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	list, _ := scenario.Candidates(report, shapetest.Shapes())
	if len(list) > 0 && !scenario.MayHave(report) {
		t.Error("it has candidates, and is said to have none")
	}
	return list
}

// told prints a candidate's steps, less the header and the last brace of a lone resource.
func told(s scenario.Scenario) string {
	var steps []string
	for _, step := range s.Steps {
		if len(step.Body) == 1 {
			step = step.Body[0]
		}
		steps = append(steps, shapetest.OneLine(step))
	}
	return strings.Join(steps, " => ")
}

func fenced(code string) string { return "\n```\n" + code + "\n```\n" }

func pool(body string) string {
	return fenced("resource \"google_container_node_pool\" \"p\" {\n" + body + "\n}")
}

const (
	small = "node_config {\n machine_type = \"e2-small\"\n}"
	was   = `node_config { machine_type = "e2-small" } => `
)

func TestSecondSteps(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"another block":         {pool("node_count = 1") + "and then:" + pool("node_count = 2"), "node_count = 1 => node_count = 2"},
		"an excerpt of it":      {pool("node_count = 1\n"+small) + "Then:" + pool("...\nnode_count = 2"), `node_count = 1 ` + was + `node_count = 2 node_config { machine_type = "e2-small" }`},
		"a changed line":        {pool(small) + "I changed it:" + fenced(`machine_type = "e2-medium"`), was + `node_config { machine_type = "e2-medium" }`},
		"a new block":           {pool(small) + "After adding" + fenced("gcfs_config {\nenabled = true\n}"), was + `node_config { machine_type = "e2-small" gcfs_config { enabled = true } }`},
		"an entry of a map":     {pool("node_config {\nlabels = { a = 1, b = 2 }\n}") + "Then" + fenced("b = 3"), "node_config { labels = { a = 1, b = 2 } } => node_config { labels = { a = 1 b = 3 } }"},
		"a diff of a part":      {pool(small) + fenced(" node_config {\n+  spot = true\n }"), was + `node_config { machine_type = "e2-small" spot = true }`},
		"a diff of the whole":   {fenced(" resource \"google_container_node_pool\" \"p\" {\n-  node_count = 1\n+  node_count = 2\n }"), "node_count = 1 => node_count = 2"},
		"a comment":             {pool("node_count = 1 # afterwards change this to 3"), "node_count = 1 => node_count = 3"},
		"a comment on the past": {pool("node_count = 3 # was 1"), "node_count = 1 => node_count = 3"},
		"a line to uncomment":   {pool("node_count = 1\n# name = \"b\"") + "Uncomment the name.", `node_count = 1 => node_count = 1 name = "b"`},
		"words":                 {pool(small) + "Then I changed the machine type to e2-medium.", was + `node_config { machine_type = "e2-medium" }`},
		"words, from and to":    {pool("node_count = 3") + "We went from 1 to 3, then applied.", "node_count = 1 => node_count = 3"},
		"words with code":       {pool(small) + "Then I added `spot = true`.", was + `node_config { machine_type = "e2-small" spot = true }`},
		"a flag that is shown":  {pool("node_config {\nspot = false\n}") + "Then I changed spot to false.", "node_config { spot = true } => node_config { spot = false }"},
		"a block is removed":    {pool("node_config {\nspot = true\ntaint {}\n}") + "2. remove the taint block", "node_config { spot = true taint {} } => node_config { spot = true }"},
		"its block is not emptied": {pool("node_config {\ntaint {}\n}") + "2. remove the taint",
			"node_config { taint {} disk_size_gb = 100 } => node_config { disk_size_gb = 100 }"},
		"a block is added":     {pool("node_config {\nspot = true\ntaint {}\n}") + "2. add the taint", "node_config { spot = true } => node_config { spot = true taint {} }"},
		"a block is turned on": {pool("node_config {\ngcfs_config {\nenabled = false\n}\n}") + "2. enable gcfs", "node_config { gcfs_config { enabled = false } } => node_config { gcfs_config { enabled = true } }"},
		"no value is given":    {pool("node_count = 1") + "2. Change node_count", "node_count = 1 => node_count = 2"},
		"a later step sets it": {pool("node_count = 1") + "1. apply\n2. Set `node_count = 2`", "node_count = 1 => node_count = 2"},
		"a variable": {pool("node_count = var.size") + "At first `size = 1`. Then I changed it to `size = 2`.",
			`resource "google_container_node_pool" "p" { node_count = var.size } variable "size" { default = 1 } => ` +
				`resource "google_container_node_pool" "p" { node_count = var.size } variable "size" { default = 2 }`},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, s := range candidates(t, c.text) {
				if got = append(got, told(s)); told(s) == c.want && !s.Guessed {
					return
				}
			}
			t.Errorf("got\n  %s\nwant\n  %s", strings.Join(got, "\n  "), c.want)
		})
	}
}

func TestFirstCandidates(t *testing.T) {
	for name, c := range map[string]struct{ text, kind, want string }{
		"a fragment":            {"software_config {\nimage_version = \"2.2\"\n}", "google_dataproc_cluster", `cluster_config { software_config { image_version = "2.2" } }`},
		"the named resource":    {"google_container_node_pool\n" + small, "google_container_node_pool", `node_config { machine_type = "e2-small" }`},
		"the named block":       {"In the master_config of a google_dataproc_cluster:\nnum_instances = 3", "google_dataproc_cluster", "cluster_config { master_config { num_instances = 3 } }"},
		"a sentence":            {"A google_dataproc_cluster with `internal_ip_only = false` is private.", "google_dataproc_cluster", "cluster_config { gce_cluster_config { internal_ip_only = false } }"},
		"quoted, on one line":   {`> We have resource "google_container_cluster" "c" { name = “a” }`, "google_container_cluster", `name = "a"`},
		"a workaround is aside": {pool("node_count = 1") + "As a workaround I changed it:" + fenced("node_count = 2"), "google_container_node_pool", "node_count = 1"},
		"a plan": {fenced("  # google_container_cluster.c must be replaced\n-/+ resource \"google_container_cluster\" \"c\" {\n" +
			"      ~ endpoint = \"1.2.3.4\" -> (known after apply)\n      ~ network = \"a\" -> \"b\" # forces replacement\n" +
			"      - dns_config { # forces replacement\n          - cluster_dns = \"CLOUD_DNS\" -> null\n        }\n        name = \"c\"\n    }"),
			"google_container_cluster", `network = "b" name = "c"`},
	} {
		list := candidates(t, c.text)
		if len(list) == 0 {
			t.Errorf("%s: no candidate", name)
		} else if kind := list[0].Steps[0].Body[0].Type(); kind != c.kind || told(list[0]) != c.want {
			t.Errorf("%s: got a %s with %s; want a %s with %s", name, kind, told(list[0]), c.kind, c.want)
		}
	}
}

func TestASymptomIsNoSecondStep(t *testing.T) {
	for _, words := range []string{
		"The setting is dropped on spot nodes", "When I apply, each plan wants to remove the taint.", "I see that a taint is added by GKE.",
		"After I upgraded the provider version to 6.0.0 it fails.", "If I remove the taint it works.",
	} {
		if list := candidates(t, words+pool("node_config {\nspot = true\ntaint {}\n}")); len(list) != 1 || len(list[0].Steps) != 1 {
			t.Errorf("%q gave %s", words, told(list[len(list)-1]))
		}
	}
}

func TestPastedValuesFillVariables(t *testing.T) {
	text := pool("name = var.name\nlocation = var.location") + "terraform.tfvars" + fenced("name = \"a\"\nlocation = \"us-east1\"")
	list := candidates(t, text)
	if got := told(list[0]); len(list) != 1 || !strings.Contains(got, `variable "location" { default = "us-east1" }`) || !strings.Contains(got, "name = var.name") {
		t.Errorf("%d candidates, the first: %s", len(list), got)
	}
}

func TestEachPostOfAThreadIsACandidate(t *testing.T) {
	list := candidates(t, pool("node_count = 1")+"[someone]\nI then saw it with"+pool("node_count = 2"))
	if len(list) != 2 || told(list[0]) != "node_count = 1" || told(list[1]) != "node_count = 2" || list[1].Source != "the configuration on line 10" {
		t.Errorf("got %+v", list)
	}
}

func TestWhatACandidateLacksIsSaid(t *testing.T) {
	for text, want := range map[string]string{
		pool("node_count = 1") + "1. apply\n2. change something":      "line 8 tells of a second step",
		"gcfs_config is lost\n" + pool("...\nnode_count = 1"):         "the title speaks of gcfs_config",
		"gcfs_config is lost\n" + pool("node_count = 1") + "1. apply": "",
	} {
		if got := candidates(t, text)[0].Lacks; !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q lacks %q, want %q", text, got, want)
		}
	}
}

func TestOtherCodeIsNoCandidate(t *testing.T) {
	for _, text := range []string{
		"x = 1\nname = \"a\"", fenced(`module "gke" { name = "a" }`), "cluster_name: \"a\"\nconfig {\n  config_bucket: \"b\"\n}",
		"│   12: resource \"google_container_cluster\" \"c\" {",
	} {
		if list := candidates(t, text); len(list) > 0 {
			t.Errorf("%q gave %s", text, told(list[0]))
		}
	}
}
