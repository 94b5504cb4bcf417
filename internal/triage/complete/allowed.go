package complete

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A report is a stranger's text. These lists are all of it that ever takes effect.
var (
	// Types are the resources that run. None reads a file, and all reach only Google's APIs.
	Types = []string{
		"google_container_cluster", "google_container_node_pool",
		"google_dataproc_cluster", "google_dataproc_job", "google_dataproc_autoscaling_policy", "google_dataproc_workflow_template",
		"google_dataproc_batch", "google_dataproc_session_template",
		"google_dataproc_cluster_iam_member", "google_dataproc_cluster_iam_binding", "google_dataproc_cluster_iam_policy",
		"google_dataproc_job_iam_member", "google_dataproc_job_iam_binding", "google_dataproc_job_iam_policy",
		"google_dataproc_autoscaling_policy_iam_member", "google_dataproc_autoscaling_policy_iam_binding", "google_dataproc_autoscaling_policy_iam_policy",
		"google_compute_network", "google_compute_subnetwork",
	}
	providerArguments = []string{
		"project", "region", "zone", "default_labels", "add_terraform_attribution_label", "terraform_attribution_label_addition_strategy",
	}
	lifecycleArguments = []string{"ignore_changes", "create_before_destroy"}
	functions          = strings.Fields(`abs alltrue anytrue base64decode base64encode basename can ceil chomp chunklist cidrhost cidrnetmask
		cidrsubnet cidrsubnets coalesce coalescelist compact concat contains dirname distinct element endswith flatten floor format
		formatdate formatlist index join jsondecode jsonencode keys length lookup lower max md5 merge min nonsensitive one parseint
		plantimestamp range regex regexall replace reverse sensitive setintersection setsubtract setunion sha1 sha256 slice sort split
		startswith strcontains substr sum timeadd timestamp title tobool tolist tomap tonumber toset tostring trim trimprefix trimspace
		trimsuffix try upper uuid values yamldecode yamlencode zipmap`)
)

// forbiddenCall returns a function in an expression that is not known to be harmless; "" if there is none.
func forbiddenCall(node hclsyntax.Node) (name string) {
	_ = hclsyntax.VisitAll(node, func(part hclsyntax.Node) hcl.Diagnostics {
		if call, ok := part.(*hclsyntax.FunctionCallExpr); ok && !slices.Contains(functions, call.Name) {
			name = call.Name
		}
		return nil
	})
	return name
}

// Vet reads a finished configuration again, as Terraform will, and fails on anything in it that is not allowed.
// So no fault in reading or printing can let such a thing through.
func Vet(text string) error {
	file, diagnostics := hclsyntax.ParseConfig([]byte(text), "main.tf", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return fmt.Errorf("the completed configuration does not parse: %w", diagnostics)
	}
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		if what := forbiddenIn(block); what != "" {
			return fmt.Errorf("the completed configuration holds %s, which is never run", what)
		}
	}
	return nil
}

func forbiddenIn(block *hclsyntax.Block) string {
	switch {
	case block.Type == "variable":
		if value := block.Body.Attributes["default"]; len(block.Body.Blocks) > 0 || value != nil && forbiddenCall(value) != "" {
			return "a variable with code"
		}
		return ""
	case forbiddenCall(block) != "":
		return "the function " + forbiddenCall(block)
	case block.Type == "locals":
		return ""
	case block.Type == "provider" && slices.Equal(block.Labels, []string{"google"}) && len(block.Body.Blocks) == 0:
		for name := range block.Body.Attributes {
			if !slices.Contains(providerArguments, name) {
				return "the provider's " + name
			}
		}
		return ""
	case block.Type != "resource" || len(block.Labels) == 0 || !slices.Contains(Types, block.Labels[0]):
		return strings.Join(append([]string{block.Type}, block.Labels...), " ")
	case block.Body.Attributes["provider"] != nil:
		return "a choice of provider"
	}
	for _, inner := range block.Body.Blocks {
		if inner.Type == "provisioner" || inner.Type == "connection" {
			return "a " + inner.Type
		}
	}
	return ""
}
