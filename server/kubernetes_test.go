package server_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emulator/emulator/server"
)

func TestWithoutKubernetesAnEndpointSaysWhatToDo(t *testing.T) {
	r := start(t)
	c := r.newGKE("c")
	for _, path := range []string{"endpoint", "privateClusterConfig.privateEndpoint", "controlPlaneEndpointsConfig.dnsEndpointConfig.endpoint"} {
		r.kubeClientOf(t, c).at(c.At(path).Text).gets("no Kubernetes API runs, use --kubernetes")
	}
	r.kubeClientOf(t, c).at("10.9.9.9").gets("NO_PROXY")
	r.gke.Do("DELETE", gkeClusters+"/c", "")
	r.kubeClientOf(t, c).gets("no cluster of this emulator has the endpoint")
}

func TestConcurrentFirstConnectionsStartKubernetesOnceAndHoldNoLock(t *testing.T) {
	r, b := startWithKubernetes(t, repeatable)
	c := r.newGKE("c")
	r.newGKE("unused")
	if b.starts.Load() != 0 {
		t.Error("Kubernetes started before any connection")
	}
	began, release := make(chan struct{}), make(chan struct{})
	b.starting = func(context.Context) error { close(began); <-release; return nil }
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() { r.kubeClientOf(t, c).gets("start=1 nodes=3") })
	}
	<-began
	r.gke.Do("POST", gkeClusters+"/c/nodePools/default-pool:setSize", `{"nodeCount": 3}`)
	close(release)
	callers.Wait()
}

func TestKubernetesStopsWithItsCluster(t *testing.T) {
	for name, end := range map[string]func(rig){
		"delete":        func(r rig) { r.gke.Do("DELETE", gkeClusters+"/c", "") },
		"project reset": func(r rig) { r.Reset("p") },
		"whole reset":   func(r rig) { r.Reset(server.AllProjects) },
		"load":          func(r rig) { _ = r.Load(strings.NewReader(r.snapshot())) },
		"slow delete": func(r rig) {
			r.gke.With("X-Emulator-Operation-Time", "1h").Do("DELETE", gkeClusters+"/c", "")
			_ = r.Advance("p", time.Hour)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, b := startWithKubernetes(t, repeatable)
			r.kubeClientOf(t, r.newGKE("c")).gets("200 OK")
			end(r)
			b.awaitRunning(t, 0)
		})
	}
}

func TestKubernetesThatHangsStopsWithItsCluster(t *testing.T) {
	r, b := startWithKubernetes(t, repeatable)
	r.kubeClientOf(t, r.newGKE("c")).gets("200 OK")
	b.hangs <- struct{}{}
	r.gke.Do("DELETE", gkeClusters+"/c", "")
	b.awaitRunning(t, 0)
}

func TestCloseWaitsForKubernetesAndEndsAStart(t *testing.T) {
	r, b := startWithKubernetes(t, repeatable)
	r.kubeClientOf(t, r.newGKE("c")).gets("200 OK")
	began, slow := make(chan struct{}), r.kubeClientOf(t, r.newGKE("slow"))
	b.starting = func(ctx context.Context) error { close(began); <-ctx.Done(); return ctx.Err() }
	go slow.call()
	<-began
	if r.Close(); b.running.Load() != 0 {
		t.Error("Kubernetes outlives Close")
	}
}

func TestASeededClusterAfterAResetIsAnother(t *testing.T) {
	r, _ := startWithKubernetes(t, repeatable)
	first := r.newGKE("c")
	kept := r.kubeClientOf(t, first)
	kept.transport.DisableKeepAlives = false
	kept.gets("start=1")
	r.Reset("p")
	second := r.newGKE("c")
	if !second.Get("id").Equal(first.Get("id")) || second.Get("masterAuth").Equal(first.Get("masterAuth")) {
		t.Error("the seed must repeat the id, and not the CA")
	}
	if got := kept.call(); strings.Contains(got, "200 OK") {
		t.Errorf("an old connection still gets %s", got)
	}
	r.kubeClientOf(t, second).gets("start=2")
}

func TestTheLimitsOnKubernetes(t *testing.T) {
	r, _ := startWithKubernetes(t, repeatable)
	for i := range 8 {
		r.kubeClientOf(t, r.newGKE(fmt.Sprint("c", i))).gets("200 OK")
	}
	ninth := r.kubeClientOf(t, r.newGKE("ninth"))
	ninth.gets("at most 8 clusters at once")
	r.gke.Do("DELETE", gkeClusters+"/c0", "")
	ninth.gets("200 OK")

	r.gke.Do("POST", gkeClusters+"/ninth/nodePools/default-pool:setSize", `{"nodeCount": 1001}`)
	ninth.gets("has 1001 nodes", "at most 1000")
	r.gke.Do("POST", gkeClusters+"/ninth/nodePools/default-pool:setSize", `{"nodeCount": 1000}`)
	ninth.gets("nodes=1000")
}

func TestAFailedStartIsTriedAgainAndADeathIsNot(t *testing.T) {
	r, b := startWithKubernetes(t, repeatable)
	c := r.kubeClientOf(t, r.newGKE("c"))
	b.starting = func(context.Context) error {
		if b.starts.Load() == 1 {
			return errors.New("etcd said\r\nX-Injected: no")
		}
		return nil
	}
	c.gets("did not start: etcd said X-Injected: no")
	c.gets("start=2")
	b.deaths <- errors.New("etcd has ended")
	for got := ""; !strings.Contains(got, "its objects are lost; delete the cluster or reset its project: etcd has ended"); got = c.call() {
		if b.starts.Load() != 2 {
			t.Fatal("it was started again")
		}
	}
}

func TestEachClusterHasItsOwnAddresses(t *testing.T) {
	r, _ := startWithKubernetes(t, repeatable)
	owners := map[string]string{}
	for i := range 200 {
		parent := fmt.Sprintf("/v1/projects/p%d/locations/us-central1-a/clusters", i)
		r.gke.Do("POST", parent, `{"cluster": {"name": "c", "initialNodeCount": 1}}`)
		c := r.gke.Get(parent + "/c")
		for _, kind := range []string{"publicEndpoint", "privateEndpoint"} {
			address := c.Get("privateClusterConfig").Get(kind).Text
			c.Has(want{"controlPlaneEndpointsConfig.ipEndpointsConfig." + kind: `"` + address + `"`})
			if owners[address] != "" {
				t.Fatalf("%s is both %s's and %s's", address, owners[address], parent)
			}
			if owners[address] = parent; i >= 196 {
				r.kubeClientOf(t, c.Value).at(address).gets(parent[len("/v1/"):])
			}
		}
	}
	r.gke.Do("DELETE", "/v1/projects/p0/locations/us-central1-a/clusters/c", "")
	if address := r.newGKE("c").At("privateClusterConfig.privateEndpoint").Text; address != "10.128.0.2" {
		t.Errorf("the first address is free again, but the next cluster has %s", address)
	}
}
