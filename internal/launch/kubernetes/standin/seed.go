package standin

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/emulator/emulator/internal/launch/kubernetes/kubeapi"
)

// seed makes the objects that GKE gives a new cluster and that modules build on.
func (c *Cloud) seed() error {
	return errors.Join(c.seedDefinitions(), c.seedStorageClasses(), c.seedDNS(), c.seedSandbox())
}

func (c *Cloud) applyText(path, text string) error {
	return kubeapi.Apply(c.ctx, c.api, path, json.RawMessage(text))
}

func (c *Cloud) seedDNS() error {
	const system = core + "/namespaces/kube-system"
	return errors.Join(
		c.applyText(system+"/configmaps/kube-dns", `{"apiVersion": "v1", "kind": "ConfigMap",
			"metadata": {"name": "kube-dns", "labels": {"addonmanager.kubernetes.io/mode": "EnsureExists"}}}`),
		c.applyText(system+"/services/kube-dns", fmt.Sprintf(`{"apiVersion": "v1", "kind": "Service",
			"metadata": {"name": "kube-dns", "labels": {"k8s-app": "kube-dns", "kubernetes.io/cluster-service": "true", "kubernetes.io/name": "KubeDNS"}},
			"spec": {"clusterIP": %q, "selector": {"k8s-app": "kube-dns"},
				"ports": [{"name": "dns", "port": 53, "protocol": "UDP"}, {"name": "dns-tcp", "port": 53, "protocol": "TCP"}]}}`,
			addressAt(c.cluster.ServiceRange, 10))),
	)
}

func (c *Cloud) seedSandbox() error {
	return c.applyText("/apis/node.k8s.io/v1/runtimeclasses/gvisor", `{"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass",
		"metadata": {"name": "gvisor"}, "handler": "gvisor", "scheduling": {"nodeSelector": {"sandbox.gke.io/runtime": "gvisor"},
			"tolerations": [{"key": "sandbox.gke.io/runtime", "operator": "Equal", "value": "gvisor", "effect": "NoSchedule"}]}}`)
}

func (c *Cloud) seedStorageClasses() (err error) {
	const late = "WaitForFirstConsumer"
	disks, files := c.cluster.DiskDriver, c.cluster.FilestoreDriver
	for _, row := range []struct {
		name, provisioner, binding, parameter, value string
		exists, isDefault                            bool
	}{
		{"standard", "kubernetes.io/gce-pd", "Immediate", "type", "pd-standard", true, !disks},
		{"standard-rwo", diskDriver, late, "type", "pd-balanced", disks, true},
		{"premium-rwo", diskDriver, late, "type", "pd-ssd", disks, false},
		{"standard-rwx", filestoreDriver, late, "tier", "standard", files, false},
		{"premium-rwx", filestoreDriver, late, "tier", "premium", files, false},
		{"enterprise-rwx", filestoreDriver, late, "tier", "enterprise", files, false},
	} {
		class := storageClass{
			APIVersion: "storage.k8s.io/v1", Kind: "StorageClass", Metadata: kubeapi.Meta{Name: row.name}, Provisioner: row.provisioner,
			Parameters: map[string]string{row.parameter: row.value}, VolumeBindingMode: row.binding, AllowVolumeExpansion: true,
		}
		if row.isDefault {
			class.Metadata.Annotations = map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}
		}
		if row.exists {
			err = errors.Join(err, kubeapi.Apply(c.ctx, c.api, storageClasses+row.name, class))
		}
	}
	return err
}

// seedDefinitions lets GKE's own kinds be stored. They have no schema, and nothing acts on them.
func (c *Cloud) seedDefinitions() (err error) {
	for _, row := range []struct {
		group, version, kind, scope string
		exists                      bool
	}{
		{"cloud.google.com", "v1", "BackendConfig", "Namespaced", c.cluster.Ingress},
		{"networking.gke.io", "v1beta1", "FrontendConfig", "Namespaced", c.cluster.Ingress},
		{"networking.gke.io", "v1", "ManagedCertificate", "Namespaced", c.cluster.Ingress},
		{"monitoring.googleapis.com", "v1", "PodMonitoring", "Namespaced", c.cluster.Prometheus},
		{"monitoring.googleapis.com", "v1", "ClusterPodMonitoring", "Cluster", c.cluster.Prometheus},
	} {
		if !row.exists {
			continue
		}
		plural := strings.ToLower(row.kind) + "s"
		name := plural + "." + row.group
		err = errors.Join(err, c.applyText("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/"+name, fmt.Sprintf(`{
			"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": %q},
			"spec": {"group": %q, "scope": %q, "names": {"kind": %q, "plural": %q}, "versions": [{"name": %q, "served": true, "storage": true,
				"schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}}}]}}`,
			name, row.group, row.scope, row.kind, plural, row.version)))
	}
	return err
}
