package standin

import (
	"github.com/emulator/emulator/internal/launch/kubernetes/kubeapi"
)

const (
	storageClasses  = "/apis/storage.k8s.io/v1/storageclasses/"
	volumes         = core + "/persistentvolumes/"
	diskDriver      = "pd.csi.storage.gke.io"
	filestoreDriver = "filestore.csi.storage.gke.io"
	provisionedBy   = "pv.kubernetes.io/provisioned-by"
)

type storageClass struct {
	APIVersion           string            `json:"apiVersion"`
	Kind                 string            `json:"kind"`
	Metadata             kubeapi.Meta      `json:"metadata"`
	Provisioner          string            `json:"provisioner"`
	Parameters           map[string]string `json:"parameters"`
	VolumeBindingMode    string            `json:"volumeBindingMode"`
	ReclaimPolicy        string            `json:"reclaimPolicy,omitempty"`
	AllowVolumeExpansion bool              `json:"allowVolumeExpansion"`
}

type claim struct {
	Metadata kubeapi.Meta
	Spec     struct {
		VolumeName, StorageClassName, VolumeMode string
		AccessModes                              []string
		Resources                                struct{ Requests map[string]string }
	}
}

type volume struct {
	APIVersion string                 `json:"apiVersion"`
	Kind       string                 `json:"kind"`
	Metadata   kubeapi.Meta           `json:"metadata"`
	Spec       volumeSpec             `json:"spec"`
	Status     struct{ Phase string } `json:"status,omitzero"`
}

type volumeSpec struct {
	Capacity         map[string]string `json:"capacity"`
	AccessModes      []string          `json:"accessModes"`
	VolumeMode       string            `json:"volumeMode"`
	StorageClassName string            `json:"storageClassName"`
	ReclaimPolicy    string            `json:"persistentVolumeReclaimPolicy"`
	ClaimRef         kubeapi.Meta      `json:"claimRef"`
	CSI              struct {
		Driver       string `json:"driver"`
		VolumeHandle string `json:"volumeHandle"`
	} `json:"csi"`
	NodeAffinity struct {
		Required selector `json:"required"`
	} `json:"nodeAffinity,omitzero"`
}

func (c *Cloud) provisions(driver string) bool {
	return driver == diskDriver || (driver == filestoreDriver && c.cluster.FilestoreDriver)
}

// onClaim makes the volume that the controller manager asks one of GKE's drivers for. The manager then binds the two.
func (c *Cloud) onClaim(wanted claim, gone bool) error {
	m := wanted.Metadata
	driver := m.Annotations["volume.kubernetes.io/storage-provisioner"]
	if gone || wanted.Spec.VolumeName != "" || !c.provisions(driver) {
		return nil
	}
	class, err := kubeapi.Get[storageClass](c.ctx, c.api, storageClasses+wanted.Spec.StorageClassName)
	if err != nil {
		return err
	}
	v := volume{APIVersion: "v1", Kind: "PersistentVolume", Metadata: kubeapi.Meta{Name: "pvc-" + m.UID, Annotations: map[string]string{provisionedBy: driver}}}
	v.Spec = volumeSpec{
		Capacity: wanted.Spec.Resources.Requests, AccessModes: wanted.Spec.AccessModes, VolumeMode: wanted.Spec.VolumeMode,
		StorageClassName: class.Metadata.Name, ReclaimPolicy: class.ReclaimPolicy, ClaimRef: kubeapi.Meta{Namespace: m.Namespace, Name: m.Name, UID: m.UID},
	}
	v.Spec.CSI.Driver, v.Spec.CSI.VolumeHandle = driver, v.Metadata.Name
	// A disk that was made for a pod stays in that pod's zone.
	node, chosen, _ := c.machine(m.Annotations["volume.kubernetes.io/selected-node"])
	if chosen && driver == diskDriver && class.Parameters["replication-type"] != "regional-pd" {
		v.Spec.NodeAffinity.Required = selector{[]term{{[]requirement{{"topology.gke.io/zone", "In", []string{node.group.Zone}}}}}}
	}
	return kubeapi.Apply(c.ctx, c.api, volumes+v.Metadata.Name, v)
}

func (c *Cloud) onVolume(v volume, gone bool) error {
	if gone || v.Status.Phase != "Released" || v.Spec.ReclaimPolicy != "Delete" || !c.provisions(v.Metadata.Annotations[provisionedBy]) {
		return nil
	}
	return c.api.Delete(c.ctx, volumes+v.Metadata.Name, v.Metadata.UID)
}
