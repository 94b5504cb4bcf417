package standin

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync/atomic"
	"testing"

	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/launch/kubernetes/kubeapi"
)

func TestTheLastNodeGoesOnceItsDeleteIsAllowed(t *testing.T) {
	var deletes atomic.Int32
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodDelete && deletes.Add(1) == 1 {
			w.WriteHeader(http.StatusForbidden)
		}
		_, _ = io.WriteString(w, "{}")
	}))
	t.Cleanup(api.Close)
	space := netip.MustParsePrefix("10.0.0.0/16")
	c, err := Start(t.Context(), kubeapi.Client{URL: api.URL, Transport: api.Client().Transport}, controlplane.Cluster{
		NodeRange: space, ServiceRange: space, Groups: []controlplane.Group{{Name: "g", Size: 1, Labels: map[string]string{}, PodRange: space}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if c.Follow(nil) == nil {
		t.Error("a refused delete gave no error")
	}
	if err := c.Follow(nil); err != nil || deletes.Load() != 2 {
		t.Errorf("the second try gave %v, after %d deletes in all", err, deletes.Load())
	}
}

func TestAGroupsNodesHaveDifferentNames(t *testing.T) {
	seen := map[string]bool{}
	for i := range 15_000 {
		name := nodeName("g", i)
		if seen[name] || len(name) != len("g-0000") {
			t.Fatalf("node %d is %s", i, name)
		}
		seen[name] = true
	}
}
