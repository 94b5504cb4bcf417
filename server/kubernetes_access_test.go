package server_test

import (
	"bytes"
	"encoding/base64"
	"os"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/cloud/identity"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server"
)

const (
	asGoogleAccount = "user=&{" + identity.Email + " [system:masters]}"
	asNobody        = "user=<nil>"
	openDNS         = `"controlPlaneEndpointsConfig": {"dnsEndpointConfig": {"allowExternalTraffic": true}}`
)

func TestWhoCallsKubernetes(t *testing.T) {
	r, _ := startWithKubernetes(t, repeatable)
	c, other := r.newGKE("c", withCertificate), r.newGKE("other", withCertificate, `"legacyAbac": {"enabled": true}`)
	token := r.gke.API("iamcredentials").Do("POST", "/v1/projects/-/serviceAccounts/ci@p.iam.gserviceaccount.com:generateAccessToken", `{"scope": ["s"]}`)

	r.kubeClientOf(t, c).gets(asGoogleAccount)
	r.kubeClientOf(t, c).as("Bearer " + token.Get("accessToken").Text).gets("user=&{ci@p.iam.gserviceaccount.com [system:masters]}")
	r.kubeClientOf(t, c).as("Bearer of-a-service-account").gets(asNobody)
	r.kubeClientOf(t, c).as("").gets(asNobody)
	r.kubeClientOf(t, c).showing(c).gets("user=&{client []}")
	r.kubeClientOf(t, other).showing(other).gets("user=&{client [system:masters]}")
	r.kubeClientOf(t, c).showing(other).gets("401")
	r.kubeClientOf(t, other).at(c.Get("endpoint").Text).gets("unknown authority")
	r.kubeClientOf(t, c).as(basic(":")).gets("401")
}

func basic(pair string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(pair)) }

func TestAnOldClustersPasswordOpensKubernetes(t *testing.T) {
	r, _ := startWithKubernetes(t, server.Options{AsOf: "2019-05"})
	c := r.newGKE("c", `"masterAuth": {"username": "admin"}`)
	r.kubeClientOf(t, c).as(basic("admin:" + c.At("masterAuth.password").Text)).gets("user=&{admin [system:masters]}")
	r.kubeClientOf(t, c).as(basic("admin:wrong")).gets("401")
}

// dnsClientOf is set up as get-credentials --dns-endpoint leaves kubectl: it trusts the system's roots.
func (r rig) dnsClientOf(t *testing.T, cluster jsontree.Value) *kubeClient {
	c := r.kubeClientOf(t, cluster).at(cluster.At("controlPlaneEndpointsConfig.dnsEndpointConfig.endpoint").Text)
	c.transport.TLSClientConfig = r.trust(t)
	return c
}

func TestTheDNSEndpointFollowsItsSwitches(t *testing.T) {
	r, _ := startWithKubernetes(t, repeatable)
	c := r.newGKE("c", withCertificate)
	set := func(switches string) {
		r.gke.Do("PUT", gkeClusters+"/c", `{"update": {"desiredControlPlaneEndpointsConfig": {"dnsEndpointConfig": {`+switches+`}}}}`)
	}
	r.dnsClientOf(t, c).gets("allowExternalTraffic is off")
	set(`"allowExternalTraffic": true`)
	r.dnsClientOf(t, c).gets(asGoogleAccount)
	r.dnsClientOf(t, c).as("Bearer of-a-service-account").gets("401")
	r.dnsClientOf(t, c).showing(c).gets("401")
	set(`"allowExternalTraffic": true, "enableK8sTokensViaDns": true, "enableK8sCertsViaDns": true`)
	r.dnsClientOf(t, c).as("Bearer of-a-service-account").gets(asNobody)
	r.dnsClientOf(t, c).showing(c).gets("user=&{client []}")
}

func TestAnEndpointThatIsTurnedOffStopsAnswering(t *testing.T) {
	r, _ := startWithKubernetes(t, repeatable)
	c := r.newGKE("c", openDNS)
	kept := r.kubeClientOf(t, c)
	kept.transport.DisableKeepAlives = false
	kept.gets("start=1")
	r.gke.Do("PUT", gkeClusters+"/c", `{"update": {"desiredControlPlaneEndpointsConfig": {"ipEndpointsConfig": {"enabled": false}}}}`)
	kept.gets("503", "no longer answers")
	kept.gets("no cluster of this emulator has the endpoint")
	r.dnsClientOf(t, c).gets("start=1")
}

func TestBothCredentialsWorkDuringARotation(t *testing.T) {
	r, _ := startWithKubernetes(t, repeatable)
	before := r.newGKE("c", withCertificate)
	r.gke.Do("POST", gkeClusters+"/c:startIpRotation", `{"rotateCredentials": true}`)
	after := r.gke.Get(gkeClusters + "/c").Value
	r.kubeClientOf(t, before).showing(before).gets("start=1", "client")
	r.kubeClientOf(t, after).showing(after).gets("start=1", "client")
	r.gke.Do("POST", gkeClusters+"/c:completeIpRotation", `{}`)
	r.kubeClientOf(t, before).gets("no cluster of this emulator has the endpoint")
	r.kubeClientOf(t, after).showing(before).gets("401")
}

// The file was saved with Kubernetes on, and is never written again.
func TestASnapshotKeepsAClustersCA(t *testing.T) {
	r, _ := startWithKubernetes(t, repeatable)
	check(t, r.Load(strings.NewReader(testdata(t, "kubernetes.json"))))
	c := r.gke.Get(gkeClusters + "/c").Value
	r.kubeClientOf(t, c).showing(c).gets("user=&{client []}")
	if next := r.newGKE("next"); next.At("privateClusterConfig.privateEndpoint").Equal(c.At("privateClusterConfig.privateEndpoint")) {
		t.Error("the loaded cluster's address was given out again")
	}
}

func TestWhatAnEarlierReleaseStoredWorksWithKubernetes(t *testing.T) {
	const release = "../compat/testdata/releases/3b10d20/"
	r, _ := startWithKubernetes(t, server.Options{CADir: release + "ca"})
	saved, err := os.ReadFile(release + "state.json")
	check(t, err)
	check(t, r.Load(bytes.NewReader(saved)))
	r.kubeClientOf(t, r.gke.Get(gkeClusters).At("clusters[0]")).gets(asGoogleAccount)
	r.dnsClientOf(t, r.newGKE("new", openDNS)).gets("--ca-dir is of an earlier release")
}

func TestASharedCAProvesNothingUntilItIsRotated(t *testing.T) {
	without := start(t)
	c := without.newGKE("c", withCertificate)
	without.newGKE("twin")
	r, _ := startWithKubernetes(t, repeatable)
	check(t, r.Load(strings.NewReader(without.snapshot())))
	r.kubeClientOf(t, c).gets(asGoogleAccount)
	r.kubeClientOf(t, c).showing(c).gets("401")
	r.kubeClientOf(t, c).at(c.At("privateClusterConfig.privateEndpoint").Text).gets("is the endpoint of both")
	if log := r.log.take(); !strings.Contains(log, "its CA is no secret") {
		t.Errorf("the log has no warning: %s", log)
	}
	r.gke.Do("POST", gkeClusters+"/c:startIpRotation", `{"rotateCredentials": true}`)
	c = r.gke.Get(gkeClusters + "/c").Value
	r.kubeClientOf(t, c).showing(c).gets("user=&{client []}")
}

func TestADescribedClusterGetsACAThatCanSign(t *testing.T) {
	r, _ := startWithKubernetes(t, repeatable)
	check(t, r.Load(strings.NewReader(`{"name": "real", "endpoint": "192.0.2.7", "masterAuth": {"clusterCaCertificate": "R29vZ2xlJ3M="},
		"selfLink": "https://container.googleapis.com/v1/projects/p/zones/us-central1-a/clusters/real"}`)))
	c := r.gke.Get(gkeClusters + "/real").Value
	r.kubeClientOf(t, c).gets(asGoogleAccount)
	check(t, r.Drift("projects/p/locations/us-central1-a/clusters/real", []byte(`{"masterAuth": {"clusterCaCertificate": "b3RoZXI="}}`)))
	r.kubeClientOf(t, c).gets("lacks the key of the CA")
}
