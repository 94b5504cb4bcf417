package gke

import (
	"encoding/base64"
	"sync"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/cloud/clusterca"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
)

// credentials are the parts of masterAuth that follow from a CA, as base64 of PEM.
type credentials struct{ ca, certificate, key string }

var (
	firstCredentials   = sync.OnceValue(func() credentials { return credentialsOf(clusterca.New(clusterca.FirstShared)) })
	rotatedCredentials = sync.OnceValue(func() credentials { return credentialsOf(clusterca.New(clusterca.RotatedShared)) })
)

func credentialsOf(ca *clusterca.CA) credentials {
	encode, client := base64.StdEncoding.EncodeToString, ca.Client()
	return credentials{encode(ca.Certificate), encode(client.Certificate), encode(client.Key)}
}

func (c credentials) put(auth *pb.MasterAuth, withClient bool) {
	auth.ClusterCaCertificate, auth.ClientCertificate, auth.ClientKey = c.ca, "", ""
	if withClient {
		auth.ClientCertificate, auth.ClientKey = c.certificate, c.key
	}
}

// Certify gives a cluster another CA, which issues its client certificate again if it has one.
func (rulebook) Certify(c *pb.Cluster, ca *clusterca.CA) {
	credentialsOf(ca).put(field.Ensure(&c.MasterAuth), c.GetMasterAuth().GetClientCertificate() != "")
}

var credentialRules = clusterList{{
	Info: rule.Info{
		ID: "gke.cluster.credentials", Fields: []string{"masterAuth"},
		Does: "Gives a cluster its CA, and a client certificate if it asks. Before 1.12 it gets one unless it declines, " +
			"and without a masterAuth also the user admin. A user without a password gets one.",
		Advice:   "Treat masterAuth as computed.",
		Evidence: rule.Documented(reference).Reported("the password", "crossplane/crossplane#474"),
	},
	Apply: func(f facts, c *pb.Cluster) {
		legacy := minorOf(c.GetCurrentMasterVersion()) < 12
		if legacy && c.GetMasterAuth() == nil {
			c.MasterAuth = &pb.MasterAuth{Username: "admin"}
		}
		auth := field.Ensure(&c.MasterAuth)
		if auth.GetUsername() != "" {
			field.Fill(&auth.Password, f.Mint.Letters("password", 16))
		}
		config := auth.GetClientCertificateConfig()
		firstCredentials().put(auth, config.GetIssueClientCertificate() || (legacy && config == nil))
	},
}}

func rotateCA(auth *pb.MasterAuth) {
	next := firstCredentials()
	if auth.GetClusterCaCertificate() == next.ca {
		next = rotatedCredentials()
	}
	next.put(auth, auth.GetClientCertificate() != "")
}
