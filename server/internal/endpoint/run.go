package endpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/emulator/emulator/fakes/gke"
	"github.com/emulator/emulator/internal/cloud/clusterca"
	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/support/inside"
)

// Limits on Kubernetes.
const (
	maxRunning = 8
	maxNodes   = 1000
)

// lookEvery is how soon Kubernetes follows a change that no request to it has brought to light.
const lookEvery = 250 * time.Millisecond

var (
	errGone    = errors.New("the cluster was deleted, reset or loaded again")
	errBehind  = errors.New("the nodes do not follow the pools")
	errClosing = errors.New("the emulator is stopping")
)

// run is the Kubernetes API of one cluster, from its first connection until the cluster is gone.
type run struct {
	world   *state.World
	cluster controlplane.Cluster

	// lifetime ends, with the reason, when the programs are to stop or have died.
	lifetime context.Context
	end      context.CancelCauseFunc

	started chan struct{} // closed once plane is set
	plane   controlplane.Plane

	following sync.Mutex // so that an older look never undoes a newer
}

// running returns a cluster's run once it answers.
func (r *Router) running(ctx context.Context, cluster controlplane.Cluster, ca *clusterca.CA) (*run, error) {
	if err := checkSize(cluster); err != nil {
		return nil, err
	}
	run, err := r.admit(cluster, ca)
	if err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-run.lifetime.Done():
	case <-run.started:
	}
	return run, context.Cause(run.lifetime)
}

func checkSize(cluster controlplane.Cluster) error {
	nodes := 0
	for _, group := range cluster.Groups {
		nodes += group.Size
	}
	if nodes > maxNodes {
		return fmt.Errorf("%s has %d nodes, and the emulator runs Kubernetes for at most %d", cluster.Name, nodes, maxNodes)
	}
	return nil
}

func (r *Router) admit(cluster controlplane.Cluster, ca *clusterca.CA) (*run, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if existing := r.runs[cluster.Life]; existing != nil {
		return existing, nil
	}
	live := 0
	for _, other := range r.runs {
		if _, _, exists := other.look(); exists && other.lifetime.Err() == nil {
			live++
		}
	}
	switch {
	case r.Lifetime.Err() != nil:
		return nil, errClosing
	case live >= maxRunning:
		return nil, fmt.Errorf("the emulator runs Kubernetes for at most %d clusters at once: delete one, or reset its project", maxRunning)
	case r.runs == nil:
		r.runs = map[string]*run{}
	}
	started := &run{world: r.World, cluster: cluster, started: make(chan struct{})}
	started.lifetime, started.end = context.WithCancelCause(r.Lifetime)
	r.runs[cluster.Life] = started
	r.ended.Go(func() { r.launch(started, ca) })
	r.ended.Go(func() { r.watch(started) })
	r.ended.Go(started.keepFollowing)
	return started, nil
}

// launch forgets a run that did not start, so that the next connection tries again. One that
// dies later stays as its error: an empty API in its place would hide that its objects are lost.
func (r *Router) launch(run *run, ca *clusterca.CA) {
	if ca.Shared {
		r.Logger.Warn("the cluster was made without --kubernetes, so its CA is no secret and its client certificates are refused",
			"cluster", run.cluster.Name, "hint", "rotate its credentials")
	}
	plane, err := r.Launch(run.lifetime, run.cluster, ca)
	if err != nil {
		r.forget(run)
		run.end(fmt.Errorf("the Kubernetes API of %s did not start: %w", run.cluster.Name, err))
		return
	}
	run.plane = plane
	close(run.started)
	if err := plane.Wait(); run.lifetime.Err() == nil {
		run.end(fmt.Errorf("the Kubernetes API of %s has stopped, and its objects are lost; delete the cluster or reset its project: %w", run.cluster.Name, err))
		r.Logger.Warn("Kubernetes has stopped", "cluster", run.cluster.Name, "error", err)
	}
}

// watch ends a run when its cluster is gone. It polls, since an operation ends when the clock says so, with no request.
// It never calls Kubernetes, which may hang.
func (r *Router) watch(run *run) {
	defer r.forget(run)
	defer run.end(errGone)
	for tick := time.Tick(lookEvery); ; {
		select {
		case <-r.Lifetime.Done():
			return
		case <-tick:
		}
		if _, _, exists := run.look(); !exists || !r.holds(run) {
			return
		}
	}
}

func (run *run) keepFollowing() {
	for tick := time.Tick(lookEvery); ; {
		select {
		case <-run.lifetime.Done():
			return
		case <-tick:
			_, _ = run.follow() // the next request is told of a failure
		}
	}
}

func (r *Router) holds(run *run) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.runs[run.cluster.Life] == run
}

func (r *Router) forget(run *run) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.runs[run.cluster.Life] == run {
		delete(r.runs, run.cluster.Life)
	}
}

// Wait returns once the router's lifetime has ended and no program is left.
func (r *Router) Wait() {
	r.mu.Lock() // whoever was being admitted is counted by now
	r.runs = nil
	r.mu.Unlock()
	r.ended.Wait()
}

func (run *run) look() (now controlplane.Cluster, endpoints []controlplane.Endpoint, exists bool) {
	for tx := range run.world.Look(run.cluster.Project) {
		now, endpoints = gke.Describe(inside.Key{}, tx, run.cluster.Name)
	}
	return now, endpoints, now.Life == run.cluster.Life
}

// follow brings the nodes in step with the pools, and returns the cluster's endpoints.
func (run *run) follow() ([]controlplane.Endpoint, error) {
	run.following.Lock()
	defer run.following.Unlock()
	now, endpoints, exists := run.look()
	if !exists {
		return nil, errGone
	}
	select {
	case <-run.started:
	default:
		return endpoints, nil
	}
	if err := cmp.Or(context.Cause(run.lifetime), checkSize(now)); err != nil {
		return nil, err
	}
	if err := run.plane.Follow(now.Groups); err != nil {
		return endpoints, fmt.Errorf("%w: %w", errBehind, err)
	}
	return endpoints, nil
}
