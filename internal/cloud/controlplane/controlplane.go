// Package controlplane is what passes between the GKE fake, which describes a cluster, the server, which
// answers at its endpoints, and the back end that runs Kubernetes for it.
package controlplane

import (
	"context"
	"encoding/json"
	"net/http"
	"net/netip"

	"github.com/emulator/emulator/internal/cloud/clusterca"
)

// OwnRefusal starts the refusals at an endpoint that are the emulator's own, and not Kubernetes'.
const OwnRefusal = "emulator: "

// Launcher starts a cluster's Kubernetes API, and returns once that answers. It runs until ctx ends.
type Launcher func(ctx context.Context, cluster Cluster, ca *clusterca.CA) (Plane, error)

// Plane is the running Kubernetes API of one cluster.
type Plane interface {
	// Serve answers a request as a user. Without one, Kubernetes judges the request's own token.
	Serve(w http.ResponseWriter, r *http.Request, user *User)
	// Follow returns once the nodes are those of the groups.
	Follow(groups []Group) error
	// Wait returns when no program and no file is left, with the reason.
	Wait() error
}

// User is a caller whom the server has recognised.
type User struct {
	Name   string
	Groups []string
}

// Cluster is what Kubernetes needs to know of a GKE cluster.
type Cluster struct {
	Project string
	Name    string // projects/P/locations/L/clusters/C
	// Life tells the cluster from any that had or will have its name.
	Life   string
	Issuer string // of service accounts' tokens

	NodeRange, ServiceRange netip.Prefix
	Address                 netip.Addr // the API's, as seen from within
	DualStack               bool

	Groups []Group
	// Patterns are, for each zone, the nodes that Autopilot or auto-provisioning makes for pods.
	Patterns []Group

	DiskDriver, FilestoreDriver, Prometheus, Ingress bool // the add-ons that are on
}

// Group is the like nodes of one pool in one zone.
type Group struct {
	Name    string
	Zone    string
	Size    int
	MaxSize int // to which the autoscaler may take it; 0 without one
	Version string
	Labels  map[string]string
	Taints  []Taint

	PodRange              netip.Prefix
	Capacity, Allocatable map[string]string // quantities, by resource
}

// Taint is a node's taint, as Kubernetes writes it.
type Taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}

// Endpoint is one host at which a cluster answers.
type Endpoint struct {
	Host    string
	Cluster Cluster
	// CA returns nil if the emulator lacks the key of the one in masterAuth.
	CA func() *clusterca.CA

	IsDNS bool
	// What may pass. A DNS endpoint has a switch for each.
	Users, Certificates, KubernetesTokens bool

	Username, Password string // of old clusters' basic authentication
	LegacyABAC         bool
}

// Refuse answers with one of the emulator's own refusals.
func Refuse(w http.ResponseWriter, code int, message string) {
	writeStatus(w, code, "", OwnRefusal+message)
}

// Unauthorized answers as Kubernetes does to credentials that it does not know.
func Unauthorized(w http.ResponseWriter) {
	writeStatus(w, http.StatusUnauthorized, "Unauthorized", "Unauthorized")
}

func writeStatus(w http.ResponseWriter, code int, reason, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(struct {
		Kind       string `json:"kind"`
		APIVersion string `json:"apiVersion"`
		Status     string `json:"status"`
		Message    string `json:"message"`
		Reason     string `json:"reason,omitempty"`
		Code       int    `json:"code"`
	}{"Status", "v1", "Failure", message, reason, code})
}
