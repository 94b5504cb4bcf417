package control

import (
	"cmp"
	"encoding/json"
	"iter"
	"math"
	"strings"

	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/support/words"
	"github.com/emulator/emulator/internal/wire/jsonstream"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// maxListed bounds the resources and the projects in an answer.
const maxListed = 1000

// A node pool is stored in its cluster, so no table has its kind.
const gkeCluster, gkePool = "gke.cluster", "gke.node-pool"

// resourceQuery picks resources by kind and name.
type resourceQuery struct {
	name   string
	search words.Search
	pools  bool
}

type listedResource struct {
	state.Printed
	State string          `json:"state,omitempty"`
	Value json.RawMessage `json:"value,omitempty"` // hides that of Printed, so that a brief list can leave it out
}

func (p *Panel) getResources(r *request) (any, error) {
	query := resourceQuery{name: r.parameter("name"), search: words.Parse(r.parameter("search")), pools: r.isOn("pools")}
	limit, brief := maxListed, r.isOn("brief")
	if query.name != "" || len(query.search) > 0 {
		limit = math.MaxInt
	}
	objects, more := p.World.Objects(r.project, p.resourceKinds(), limit)
	r.stream(func(out *jsonstream.Writer) {
		out.Object("")
		out.List("resources")
		listed := 0
		for resource := range query.among(objects) {
			if listed++; listed > maxListed || out.Failed() {
				break
			}
			item := listedResource{Printed: resource, State: stateOf(resource)}
			if !brief {
				item.Value = resource.Value
			}
			out.Value("", item)
		}
		out.End()
		out.Value("truncated", more || listed > maxListed)
	})
	return nil, nil
}

func (q resourceQuery) picks(kind, name string) bool {
	return (q.name == "" || q.name == name) && q.search.IsIn(kind+" "+name)
}

// among yields the objects that the query picks, each cluster's pools after it.
func (q resourceQuery) among(objects []state.Object) iter.Seq[state.Printed] {
	return func(yield func(state.Printed) bool) {
		for _, object := range objects {
			kind, name := object.Identity()
			if q.picks(kind, name) && !yield(object.Print()) {
				return
			}
			if !q.pools || kind != gkeCluster || q.name != "" && !strings.HasPrefix(q.name, name) {
				continue
			}
			cluster, _ := jsontree.ParseOwn(object.Print().Value)
			for _, pool := range cluster.Get("nodePools").Items {
				poolName := name + "/nodePools/" + pool.Get("name").Text
				if q.picks(gkePool, poolName) && !yield(state.Printed{Kind: gkePool, Name: poolName, Value: pool.Append(nil)}) {
					return
				}
			}
		}
	}
}

func stateOf(resource state.Printed) string {
	value, _ := jsontree.ParseOwn(resource.Value)
	return cmp.Or(value.At("status.state").Text, value.Get("status").Text, value.Get("state").Text)
}
