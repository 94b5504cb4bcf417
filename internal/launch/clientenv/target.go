// Package clientenv points Google's clients at an emulator.
package clientenv

import (
	"maps"
	"net/url"
	"path"
	"slices"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/identity"
)

const defaultRegion = "us-central1"

// Target is an emulator as its clients see it.
type Target struct {
	URL    *url.URL // its plain address, with no path
	Folder string   // an absolute path, for WriteFiles
	// Endpoints adds plain HTTP overrides, for systems where no variable makes clients trust a CA.
	Endpoints bool
	Direct    []string // the hosts that clients reach without the proxy, from ParseDirect
}

// waysToGoogle match the variables that hold a real identity or lead past the proxy.
var waysToGoogle = []string{
	"GOOGLE_*CREDENTIALS*", "GOOGLE_*KEYFILE*", "GCLOUD_*KEYFILE*", "GCLOUD_CREDENTIALS", "GOOGLE_GHA_CREDS_PATH",
	"GOOGLE_*ACCESS_TOKEN", "GOOGLE_*IMPERSONATE_*", "GOOGLE_API_KEY", "GOOGLE_API_CERTIFICATE_CONFIG",
	"GOOGLE_*_CUSTOM_ENDPOINT", "GOOGLE_*UNIVERSE_DOMAIN",
	"CLOUDSDK_AUTH_*", "CLOUDSDK_API_ENDPOINT_OVERRIDES_*", "CLOUDSDK_PROXY_*", "CLOUDSDK_CONTEXT_AWARE_*",
	"CLOUDSDK_CORE_ACCOUNT", "CLOUDSDK_CORE_UNIVERSE_DOMAIN", "CLOUDSDK_ACTIVE_CONFIG_NAME",
	"grpc_proxy", "GRPC_PROXY", "no_grpc_proxy", "NO_GRPC_PROXY",
}

// Changes returns what must change in an environment so that its clients reach
// the target and cannot reach Google.
func (t Target) Changes(current Environment) Environment {
	changes := Environment{}
	for name := range current {
		if slices.ContainsFunc(waysToGoogle, func(pattern string) bool { matched, _ := path.Match(pattern, name); return matched }) {
			changes[name] = ""
		}
	}
	for name, value := range t.defaults(current) {
		if current[name] == "" {
			changes[name] = value
		}
	}
	maps.Copy(changes, t.proxy(current))
	maps.Copy(changes, t.credentials(current))
	maps.Copy(changes, t.ansible(current))
	maps.Copy(changes, t.noSideCalls())
	if t.Endpoints {
		maps.Copy(changes, t.endpoints())
	}
	return changes
}

// Location returns the region and the zone that clients will use.
func (e Environment) Location() (region, zone string) {
	region, zone = defaultRegion, e.first("", "GOOGLE_ZONE", "GCLOUD_ZONE", "CLOUDSDK_COMPUTE_ZONE")
	if geography.IsZone(zone) {
		region = geography.RegionOf(zone)
	}
	region = e.first(region, "GOOGLE_REGION", "GCLOUD_REGION", "CLOUDSDK_COMPUTE_REGION")
	if zone == "" {
		zone = geography.Zones(region)[0]
	}
	return region, zone
}

func (t Target) defaults(current Environment) Environment {
	region, zone := current.Location()
	project := current.Project()
	// gcloud gets no zone: it would send it with a cluster of any region.
	return Environment{
		"GOOGLE_PROJECT": project, "GOOGLE_CLOUD_PROJECT": project, "CLOUDSDK_CORE_PROJECT": project,
		"GOOGLE_REGION": region, "CLOUDSDK_DATAPROC_REGION": region, "GOOGLE_ZONE": zone,
		"CLOUDSDK_CORE_DISABLE_PROMPTS": "1",
		// Creating a GKE cluster would otherwise switch the user's own kubectl to it.
		"KUBECONFIG": t.projectPath(current, kubeconfig),
		// kubectl keeps what it learns of a cluster by its address, and addresses repeat from run to run.
		"KUBECACHEDIR": t.projectPath(current, kubectlCache),
	}
}

func (t Target) proxy(current Environment) Environment {
	address, direct := t.URL.String(), t.noProxy(current)
	ca, bundle := t.path(caFile), t.path(bundleFile)
	return Environment{
		"EMULATOR_URL": address,
		"HTTPS_PROXY":  address, "https_proxy": address,
		"NO_PROXY": direct, "no_proxy": direct,

		"SSL_CERT_FILE": bundle, "REQUESTS_CA_BUNDLE": bundle, "CURL_CA_BUNDLE": bundle, "NODE_EXTRA_CA_CERTS": bundle,
		"CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE": ca, "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH": ca, "HTTPLIB2_CA_CERTS": ca,
	}
}

// credentials gives the provider a key and no token: its acceptance tests need
// the key, and some versions refuse both together.
func (t Target) credentials(current Environment) Environment {
	key := t.projectPath(current, keyFile)
	return Environment{
		"GOOGLE_CREDENTIALS": key, "GOOGLE_APPLICATION_CREDENTIALS": key,
		"CLOUDSDK_AUTH_ACCESS_TOKEN": identity.Token, "CLOUDSDK_CONFIG": t.projectPath(current, gcloudFolder),
	}
}

func (t Target) noSideCalls() Environment {
	return Environment{
		// On a Google VM the metadata server hands out real tokens. Go has no
		// switch for it, so look-ups go to the emulator.
		"GCE_METADATA_HOST": t.URL.Host, "GCE_METADATA_IP": t.URL.Host, "GCE_METADATA_ROOT": t.URL.Host,
		"NO_GCE_CHECK": "true", "METADATA_SERVER_DETECTION": "none", "CLOUDSDK_CORE_CHECK_GCE_METADATA": "false",
		"GOOGLE_CLOUD_DISABLE_DIRECT_PATH": "true", "GOOGLE_API_USE_CLIENT_CERTIFICATE": "false",

		"CHECKPOINT_DISABLE": "1", "PULUMI_SKIP_UPDATE_CHECK": "true",
		"CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK": "1", "CLOUDSDK_CORE_DISABLE_USAGE_REPORTING": "true",
		"CLOUDSDK_SURVEY_DISABLE_PROMPTS": "true",
	}
}
