// Package shapetest holds a small part of the provider's schema, so that tests of reading and completing need no provider.
package shapetest

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// A value is a type, and perhaps "required" or "computed". A block's own marks are its attribute named _.
const schema = `
google_dataproc_cluster {
  name = "string required", project = "string", region = "string", labels = "map", id = "string computed"
  cluster_config {
    staging_bucket = "string"
    autoscaling_config { policy_uri = "string required" }
    gce_cluster_config {
      zone = "string", network = "string", service_account = "string", service_account_scopes = "list", internal_ip_only = "bool", metadata = "map"
    }
    master_config { num_instances = "number", machine_type = "string" }
    worker_config { num_instances = "number", machine_type = "string" }
    software_config { image_version = "string", optional_components = "list" }
    initialization_action { _ = "repeats", script = "string required" }
  }
}
google_dataproc_autoscaling_policy {
  policy_id = "string required", project = "string", location = "string"
  worker_config { max_instances = "number required" }
}
google_container_cluster {
  name = "string required", project = "string", location = "string", initial_node_count = "number", endpoint = "string computed"
  enable_autopilot = "bool", resource_labels = "map", network = "string"
  dns_config { cluster_dns = "string", cluster_dns_scope = "string" }
  ip_allocation_policy { stack_type = "string" }
  private_cluster_config {
    enable_private_nodes = "bool"
    master_global_access_config { enabled = "bool required" }
  }
  NODES
}
google_container_node_pool {
  name = "string", project = "string", location = "string", cluster = "string required", node_count = "number"
  NODES
}`

const nodes = `node_config {
  machine_type = "string", disk_size_gb = "number", labels = "map", service_account = "string", spot = "bool"
  gcfs_config { enabled = "bool required" }
  taint { _ = "repeats", key = "string required", effect = "string required" }
}`

// Shapes returns the resources' shapes.
func Shapes() tfconfig.Shapes {
	root, _ := tfconfig.Read(strings.ReplaceAll(schema, "NODES", nodes))
	return shapeOf(root).Fields
}

func shapeOf(block *tfconfig.Node) *tfconfig.Shape {
	types := map[string]cty.Type{"string": cty.String, "number": cty.Number, "bool": cty.Bool, "map": cty.Map(cty.String), "list": cty.List(cty.String)}
	shape := &tfconfig.Shape{Fields: map[string]*tfconfig.Shape{}}
	for _, node := range block.Body {
		typ, mark, _ := strings.Cut(strings.Trim(node.Expr, `"`), " ")
		switch {
		case node.IsBlock():
			shape.Fields[node.Name] = shapeOf(node)
		case node.Name == "_":
			shape.Repeats = true
		default:
			shape.Fields[node.Name] = &tfconfig.Shape{Type: types[typ], Required: mark == "required", ReadOnly: mark == "computed"}
		}
	}
	return shape
}

// OneLine prints a configuration on one line, to compare it with a test's.
func OneLine(config *tfconfig.Node) string { return strings.Join(strings.Fields(config.Print()), " ") }
