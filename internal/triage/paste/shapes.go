package paste

import (
	"strings"

	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

// shape is a message that, pasted without a URL, means a request.
type shape struct {
	api, rpc string
	at       string // where it stands in the request
	marks    string // it has one of these fields, or of these pairs joined by +
}

const (
	dataproc  = "dataproc"
	container = "container"
)

// shapes lists whole requests before their parts; of equal fits the first wins.
var shapes = []shape{
	{dataproc, "CreateCluster", "", "cluster"},
	{dataproc, "UpdateCluster", "", "cluster+updateMask"},
	{dataproc, "SubmitJob", "", "job"},
	{dataproc, "CreateBatch", "", "batch"},
	{dataproc, "CreateSession", "", "session"},
	{dataproc, "CreateAutoscalingPolicy", "", "policy+parent"},
	{dataproc, "CreateWorkflowTemplate", "", "template+parent"},
	{container, "CreateCluster", "", "cluster"},
	{container, "UpdateCluster", "", "update"},
	{container, "CreateNodePool", "", "nodePool"},
	{container, "SetLabels", "", "resourceLabels+labelFingerprint"},
	{dataproc, "CreateCluster", "cluster", "config virtualClusterConfig clusterName+projectId clusterName+labels"},
	{dataproc, "CreateCluster", "cluster.config", "gceClusterConfig masterConfig workerConfig softwareConfig lifecycleConfig"},
	{dataproc, "SubmitJob", "job", "placement"},
	{dataproc, "CreateBatch", "batch", "sparkBatch pysparkBatch sparkRBatch sparkSqlBatch"},
	{dataproc, "CreateAutoscalingPolicy", "policy", "basicAlgorithm"},
	{dataproc, "CreateWorkflowTemplate", "template", "jobs+placement"},
	{container, "CreateCluster", "cluster", "nodePools name+nodeConfig name+initialNodeCount name+autopilot name+masterAuth " +
		"name+releaseChannel name+addonsConfig name+currentMasterVersion name+ipAllocationPolicy name+privateClusterConfig " +
		"name+initialClusterVersion"},
	{container, "CreateNodePool", "nodePool", "name+config name+autoscaling name+management"},
}

func (sh shape) isMarkedBy(fields map[string]bool) bool {
	for mark := range strings.FieldsSeq(sh.marks) {
		first, second, isPair := strings.Cut(mark, "+")
		if fields[first] && (!isPair || fields[second]) {
			return true
		}
	}
	return false
}

func (c *collection) typeOf(sh shape) *schema.Message {
	typ := c.requestType(sh.api, sh.rpc)
	for name := range strings.FieldsFuncSeq(sh.at, func(r rune) bool { return r == '.' }) {
		typ = typ.Field(name).Message()
	}
	return typ
}

// classify returns the shape that a value fits best.
func (c *collection) classify(value jsontree.Value) (best shape, found bool) {
	fields := map[string]bool{}
	for _, m := range value.Members {
		fields[schema.CamelCase(m.Key)] = m.Value.Exists()
	}
	highest := 1 // one known key alone is chance
	for _, sh := range shapes {
		if sh.isMarkedBy(fields) {
			if points := score(c.typeOf(sh), value); points > highest {
				best, highest, found = sh, points, true
			}
		}
	}
	return best, found
}

// score says how well a value fits a type; 0 or less if it is something else.
func score(typ *schema.Message, value jsontree.Value) int {
	strangers := 0
	for _, m := range value.Members {
		if typ.Field(m.Key) == nil && m.Key != "@type" {
			strangers++
		}
	}
	if value.Kind != jsontree.Object || strangers*2 > len(value.Members) {
		return 0
	}
	known, unknown := fit(typ, value)
	return known - 2*unknown
}

// fit counts the keys of a value, at any depth, that a type has and lacks.
func fit(typ *schema.Message, value jsontree.Value) (known, unknown int) {
	for _, item := range value.Items {
		k, u := fit(typ, item)
		known, unknown = known+k, unknown+u
	}
	for _, m := range value.Members {
		switch f := typ.Field(m.Key); {
		case m.Key == "@type":
		case f == nil:
			unknown++
		case f.Message() == nil || f.Map || restjson.IsScalar(f.Message()):
			known++
		default:
			k, u := fit(f.Message(), m.Value)
			known, unknown = known+k+1, unknown+u
		}
	}
	return known, unknown
}
