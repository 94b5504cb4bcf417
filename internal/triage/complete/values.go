package complete

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/placeholder"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// suitableValues are valid values by an attribute's name, or by its block's and its own. Each reads back as it is sent.
// PROJECT, REGION, ZONE and NAME stand for the resource's own, and for the name of what is not shown.
var suitableValues = map[string]string{
	"project": `"PROJECT"`, "region": `"REGION"`, "location": `"REGION"`, "zone": `"ZONE"`, "node_locations": `["ZONE"]`,

	"name": `"NAME"`, "cluster": `"NAME"`, "cluster_name": `"NAME"`, "policy_id": `"NAME"`, "batch_id": `"NAME"`, "step_id": `"NAME"`,
	"network": `"NAME"`, "subnetwork": `"NAME"`, "staging_bucket": `"NAME"`, "temp_bucket": `"NAME"`,
	"cluster_secondary_range_name": `"pods"`, "services_secondary_range_name": `"services"`,
	"service_account":    `"NAME@PROJECT.iam.gserviceaccount.com"`,
	"workload_pool":      `"PROJECT.svc.id.goog"`,
	"identity_namespace": `"PROJECT.svc.id.goog"`,
	"policy_uri":         `"projects/PROJECT/regions/REGION/autoscalingPolicies/NAME"`,
	"gke_cluster_target": `"projects/PROJECT/locations/REGION/clusters/NAME"`,
	"kms_key_name":       cryptoKey, "key_name": cryptoKey, "boot_disk_kms_key": cryptoKey, "kms_key_uri": cryptoKey, "kms_key": cryptoKey,
	"dataproc_metastore_service": `"projects/PROJECT/locations/REGION/services/NAME"`,
	"topic":                      `"projects/PROJECT/topics/NAME"`,
	"security_group":             `"gke-security-groups@example.com"`,
	"role":                       `"roles/viewer"`, "member": `"user:someone@example.com"`, "members": `["user:someone@example.com"]`,
	"policy_data": `"{\"bindings\":[{\"members\":[\"user:NAME@example.com\"],\"role\":\"roles/viewer\"}]}"`,

	"machine_type": `"n1-standard-4"`, "disk_size_gb": "100", "boot_disk_size_gb": "100",
	"initial_node_count": "1", "node_count": "1", "min_node_count": "1", "max_node_count": "3", "total_min_node_count": "1", "total_max_node_count": "3",
	"master_config.num_instances": "1", "num_instances": "2", "min_instances": "2", "max_instances": "4", "minimum": "1", "maximum": "64",
	"oauth_scopes": `["https://www.googleapis.com/auth/cloud-platform"]`,
	"labels":       someLabels, "resource_labels": someLabels, "tags": `["example"]`,
	"channel": `"REGULAR"`, "effect": `"NO_SCHEDULE"`, "guest_accelerator.type": `"nvidia-tesla-t4"`, "accelerator_type": `"nvidia-tesla-t4"`,

	"master_ipv4_cidr_block": `"172.16.0.0/28"`, "cidr_block": `"203.0.113.0/24"`, "ip_cidr_range": `"10.10.0.0/20"`,
	"daily_maintenance_window.start_time": `"03:00"`, "start_time": `"2030-01-05T00:00:00Z"`, "end_time": `"2030-01-05T12:00:00Z"`,
	"recurrence": `"FREQ=DAILY"`, "idle_delete_ttl": `"3600s"`, "graceful_decommission_timeout": `"60s"`,
	"scale_up_factor": "0.5", "scale_down_factor": "0.5",
	"script": `"gs://NAME/start.sh"`, "executable_file": `"gs://NAME/start.sh"`, "main_python_file_uri": `"gs://NAME/main.py"`,
	"main_jar_file_uri": `"gs://NAME/main.jar"`, "query_file_uri": `"gs://NAME/query.sql"`, "main_class": `"com.example.Main"`,
	"root_principal_password_uri": `"gs://NAME/password.encrypted"`,
}

const (
	cryptoKey  = `"projects/PROJECT/locations/REGION/keyRings/example/cryptoKeys/NAME"`
	someLabels = `{ example = "example" }`
)

// fill makes a value up for an expression that names what the report does not show.
func (r *rewriter) fill(expr hclsyntax.Expression, at site) string {
	source, hint := r.text(expr), ""
	if references := expr.Variables(); len(references) > 0 {
		names := namesIn(references[0])
		if _, isReference := expr.(*hclsyntax.ScopeTraversalExpr); isReference {
			if value := r.attributeOfAbsent(names, at); value != "" {
				r.origin = max(r.origin, tfconfig.StandsIn)
				return value
			}
		}
		hint = names[len(names)-1]
	}
	key := at.typ.GoString() + source
	value, known := r.filled[key]
	if !known || source == tfconfig.NotShown || at.name() == "ip_cidr_range" {
		if value = r.suitable(at, hint); value == "" {
			return ""
		}
		if r.filled[key] = value; source == tfconfig.NotShown || len(source) > 40 {
			source = at.name()
		}
		r.notes.add(madeUp, source+" = "+value)
	}
	r.origin = max(r.origin, tfconfig.MadeUpValue)
	return value
}

// SuitableValue returns a valid value for the attribute at a path, with PROJECT, REGION, ZONE and NAME in it; "" if none is known.
func SuitableValue(path []string) string { return tableValue(site{path: path}) }

func tableValue(at site) string {
	return cmp.Or(suitableValues[at.up(1)+"."+at.name()], suitableValues[at.name()])
}

// hasWholeValue reports whether an attribute has so strict a form that it is better made up whole than part by part.
func (r *rewriter) hasWholeValue(at site) bool {
	value := tableValue(at)
	return value != "" && !strings.Contains(value, "NAME") && !at.inText
}

func (s *step) isNamed(at site) bool {
	return s.report.Names(at.name()) || !strings.Contains(at.name(), "_") && s.report.Names(at.up(1))
}

var placeWord = lazy.Regexp(`(?i)project|region|location|zone`)

// suitable returns a value for a site. It is "" for an optional attribute that the report does not speak of and that has no safe value.
// The hint is the name by which the report knows the value.
func (s *step) suitable(at site, hint string) string {
	value, word := tableValue(at), strings.ToLower(placeWord().FindString(hint))
	switch isScalar := at.typ == cty.String || at.typ == cty.DynamicPseudoType; {
	case at.path == nil:
		return ""
	case word != "" && isScalar && (at.inText || value == "" || at.name() == "location" && word != "project"):
		value = suitableValues[word]
	case at.inText:
		value = `"example"`
	case at.name() == "ip_cidr_range":
		value = s.place.nextRange()
	case strings.HasPrefix(value, "[") && isScalar && at.typ == cty.String:
		value = strings.Trim(value, "[]")
	case value == "" && (at.required || s.isNamed(at) && !strings.HasSuffix(at.name(), "version") && !strings.HasSuffix(at.name(), "scopes")):
		value = anyValue(at.typ, s.isNamed(at))
	}
	name := "example"
	if (at.name() == "name" || at.name() == "policy_id") && len(at.path) == 1 && len(at.owner.Labels) == 2 && len(at.owner.Labels[1]) > 2 {
		name = validName(at.owner.Labels[1])
	}
	return s.localised(value, at, name)
}

func anyValue(typ cty.Type, isNamed bool) string {
	switch {
	case typ == cty.Bool && isNamed:
		return "true"
	case typ == cty.Bool:
		return "false"
	case typ == cty.Number:
		return "1"
	case typ.IsMapType():
		return "{ example = " + anyValue(typ.ElementType(), isNamed) + " }"
	case typ.IsCollectionType():
		return "[" + anyValue(typ.ElementType(), isNamed) + "]"
	}
	return `"example"`
}

func (s *step) localised(value string, at site, name string) string {
	project, location := s.placeOfResource(at.owner)
	zone := s.place.zone
	if region := geography.RegionOf(location); region != s.place.region {
		zone = geography.Zones(region)[0]
	}
	return strings.NewReplacer("PROJECT", project, "REGION", geography.RegionOf(location), "ZONE", zone, "NAME", name).Replace(value)
}

var notInID = lazy.Regexp(`[^a-z0-9]+`)

func validName(text string) string {
	name := strings.TrimLeft(notInID().ReplaceAllString(strings.ToLower(text), "-"), "-0123456789")
	return cmp.Or(strings.TrimRight(name[:min(len(name), 30)], "-"), "example")
}

const computeLink = "https://www.googleapis.com/compute/v1/"

// resourceNames are the full names of resources that a cluster may name, by their type.
var resourceNames = map[string]string{
	"google_compute_network": "projects/PROJECT/global/networks/NAME", "google_compute_subnetwork": "projects/PROJECT/regions/REGION/subnetworks/NAME",
	"google_container_cluster": "projects/PROJECT/locations/REGION/clusters/NAME", "google_dataproc_cluster": "projects/PROJECT/regions/REGION/clusters/NAME",
	"google_dataproc_autoscaling_policy": "projects/PROJECT/locations/REGION/autoscalingPolicies/NAME",
	"google_kms_crypto_key":              strings.Trim(cryptoKey, `"`), "google_pubsub_topic": "projects/PROJECT/topics/NAME",
	"google_dataproc_metastore_service": "projects/PROJECT/locations/REGION/services/NAME",
}

// attributeOfAbsent returns what a resource or data source that is not run would have; "" if that is not known.
func (r *rewriter) attributeOfAbsent(names []string, at site) string {
	address := names[:min(len(names), 2)]
	if names[0] == "data" {
		address, names = names[:min(len(names), 3)], names[1:]
	}
	if len(names) != 3 || !strings.HasPrefix(names[0], "google_") {
		return ""
	}
	kind, name, attribute := names[0], validName(names[1]), names[2]
	if len(name) < 3 {
		name += "-example"
	}
	shown := r.others.Get(strings.Join(address, "."))
	if own := r.constant(cmp.Or(shown.Get("account_id"), shown.Get("name"))); own != "" && own == validName(own) {
		name = own
	}
	var value string
	switch full := resourceNames[kind]; {
	case attribute == "email":
		value = suitableValues["service_account"]
	case attribute == "number" && kind == "google_project":
		value = `"123456789012"`
	case kind == "google_project" || attribute == "project":
		value = `"PROJECT"`
	case attribute == "region" || attribute == "location" || attribute == "zone":
		value = suitableValues[attribute]
	case attribute == "self_link" && strings.HasPrefix(kind, "google_compute_") && full != "":
		value = `"` + computeLink + full + `"`
	case full != "" && (attribute == "id" || attribute == "self_link" || attribute == "name" && strings.Contains(full, "Policies")):
		value = `"` + full + `"`
	case attribute == "url":
		value = `"gs://NAME"`
	case slices.Contains([]string{"name", "id", "dataset_id", "policy_id"}, attribute) && !strings.Contains(tableValue(at), "/"):
		value = `"NAME"`
	default:
		return ""
	}
	if kind == "google_bigquery_dataset" {
		name = strings.ReplaceAll(name, "-", "_")
	}
	r.notes.add(standsIn, strings.Join(address, "."))
	return r.localised(value, at, name)
}

// freeText are the attributes that take any text, so that what looks like a placeholder is harmless or meant.
var freeText = strings.Fields("override_properties properties metadata args description query_list queries script_variables sysctls display_name regexes fields value key")

var projectID = lazy.Regexp(`^[a-z0-9][-a-z0-9:.]*$`)

func isHidden(text string) bool {
	return placeholder.Marked().MatchString(text) || placeholder.Worded().MatchString(text)
}

// hides reports whether a string stands for a value that the reporter did not want to show.
func hides(text string, at site) bool {
	switch name := at.name(); {
	case text == "" || slices.Contains(freeText, name) || at.path == nil || placeholder.Markup().MatchString(text):
		return false
	case name == "project" && !at.inText:
		return !projectID().MatchString(text)
	case (name == "region" || name == "location" || name == "zone") && !at.inText && len(at.path) < 4:
		return text != "global" && !geography.IsRegion(text) && !geography.IsZone(text)
	case strings.Contains(name, "cidr"):
		return isHidden(text) || strings.ContainsAny(text, "xX")
	case strings.Contains(tableValue(at), "NAME") || strings.Contains(tableValue(at), "PROJECT") || strings.HasSuffix(name, "labels"):
		return slices.ContainsFunc(strings.FieldsFunc(text, func(c rune) bool { return c == '/' || c == '@' || c == '.' }), isHidden) || isHidden(text)
	}
	return placeholder.Marked().FindString(text) == text
}

func (r *rewriter) withoutPlaceholder(text string, expr hclsyntax.Expression, at site) string {
	if !hides(text, at) {
		return r.text(expr)
	}
	if tableValue(at) == `"NAME"` && !strings.Contains(text, "/") { // made of the placeholder, so that two of them stay apart
		r.notes.add(madeUp, r.text(expr)+" = "+tfconfig.Quote(validName(text)))
		return tfconfig.Quote(validName(text))
	}
	return r.fill(expr, at)
}

func (r *rewriter) isPlaceholder(variable *definition, at site) bool {
	text, _ := tfconfig.Unquote(variable.node.Get("default").Expr)
	return hides(text, at)
}
