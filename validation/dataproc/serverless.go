package dataproc

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// workloadFacts is what the rules that batches and sessions share know.
type workloadFacts struct {
	facts
	session bool
	name    string
}

const defaultRuntime = "2.2"

var newestRuntime = map[string]era.Table[int]{
	"1.2": {2026_09: 89}, "2.1": {2026_08: 50}, "2.2": {2025_03: 39, 2026_08: 86, 2026_09: 89},
	"2.3": {2026_09: 42}, "3.0": {2026_09: 14},
}

func isOlderRuntime(version string) bool {
	return slices.ContainsFunc([]string{"1.1.", "2.0.", "2.1."}, func(minor string) bool { return strings.HasPrefix(version, minor) })
}

var sparkDefaults = []pair{
	{"spark:spark.driver.cores", "4"},
	{"spark:spark.driver.memory", "9600m"},
	{"spark:spark.executor.cores", "4"},
	{"spark:spark.executor.instances", "2"},
	{"spark:spark.executor.memory", "9600m"},
	{"spark:spark.dynamicAllocation.executorAllocationRatio", "0.3"},
}

var runtimeRules = rule.List[workloadFacts, *pb.RuntimeConfig]{
	{
		Info: rule.Info{
			ID: "dataproc.serverless.runtime-version", Fields: []string{"runtimeConfig.version"},
			Does:     "Resolves the runtime, 2.2 by default, to its newest subminor.",
			Advice:   "Treat the stored version as equal to its first two numbers.",
			Evidence: rule.Recorded(connector + "bcfdfe48 and @2793b5ce"),
		},
		Apply: func(f workloadFacts, r *pb.RuntimeConfig) {
			field.Fill(&r.Version, defaultRuntime)
			if strings.Count(r.GetVersion(), ".") != 1 {
				return
			}
			subminor := 0
			if known := newestRuntime[r.GetVersion()]; known != nil {
				subminor = known.At(f.Era)
			}
			r.Version += "." + strconv.Itoa(subminor)
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.serverless.property-prefix", Fields: []string{"runtimeConfig.properties"},
			Does:     "Puts spark: before a property that has no prefix; the bare key does not read back.",
			Advice:   "Send prefixed keys, or strip the prefix when comparing.",
			Evidence: rule.Recorded(connector + "2793b5ce; the dataproc: prefix for dataproc.* keys is inferred"),
		},
		Apply: func(_ workloadFacts, r *pb.RuntimeConfig) {
			for _, key := range slices.Sorted(maps.Keys(r.GetProperties())) {
				prefix := "spark:"
				if strings.HasPrefix(key, "dataproc.") {
					prefix = "dataproc:"
				}
				if !strings.Contains(key, ":") {
					r.Properties[prefix+key] = r.GetProperties()[key]
					delete(r.Properties, key)
				}
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.serverless.default-properties", Fields: []string{"runtimeConfig.properties"}, Expected: true,
			Does:     "Adds the sizes of the driver and executors, and a few more Spark properties.",
			Advice:   "Keep the user's properties apart, and compare only those keys.",
			Evidence: rule.Recorded(connector + "bcfdfe48 and @2793b5ce"),
		},
		Apply: func(f workloadFacts, r *pb.RuntimeConfig) {
			older, scaling := isOlderRuntime(r.GetVersion()), "2"
			if older {
				scaling = "1"
			}
			added := append(slices.Clip(sparkDefaults), pair{"spark:spark.dataproc.scaling.version", scaling})
			if f.session {
				added = append(added, pair{"spark:spark.dataproc.engine", "default"}, pair{"spark:spark.dataproc.lightningEngine.runtime", "default"})
			} else {
				added = append(added, pair{"spark:spark.app.name", f.name})
			}
			if f.session && !older {
				added = append(added, pair{"dataproc:dataproc.tier", "premium"})
			}
			for _, p := range added {
				field.PutNew(&r.Properties, p.key, p.value)
			}
		},
	},
}

const executionField = "environmentConfig.executionConfig"

var environmentRules = rule.List[workloadFacts, *pb.EnvironmentConfig]{
	{
		Info: rule.Info{
			ID: "dataproc.serverless.lifetimes", Fields: []string{executionField + ".ttl", executionField + ".idleTtl"},
			Does:     "Refuses a ttl or idleTtl outside 10 minutes to 14 days, and an idleTtl on a batch.",
			Advice:   "Check the bounds before sending.",
			Evidence: rule.Documented(reference + ourWording),
		},
		// A session's may come from its template.
		Verify: func(f workloadFacts, e *pb.EnvironmentConfig) error {
			execution := e.GetExecutionConfig()
			if !f.session && execution.GetIdleTtl() != nil {
				return apierror.Invalidf("A batch cannot have an idleTtl.").At(executionField + ".idleTtl")
			}
			return cmp.Or(checkDuration(execution.GetTtl(), executionField+".ttl", 10*time.Minute, 14*day),
				checkDuration(execution.GetIdleTtl(), executionField+".idleTtl", 10*time.Minute, 14*day))
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.serverless.environment", Fields: []string{"environmentConfig"},
			Does: "Fills in the default service account, a ttl of 4 hours for a batch or 24 for a session, a session's idleTtl of an hour, " +
				"and empty blocks.",
			Advice:   "Treat environmentConfig as computed, and empty blocks as unset.",
			Evidence: rule.Recorded(connector + "bcfdfe48 and @2793b5ce"),
		},
		Apply: func(f workloadFacts, e *pb.EnvironmentConfig) {
			execution := field.Ensure(&e.ExecutionConfig)
			field.Fill(&execution.ServiceAccount, f.ProjectNumber()+"-compute@developer.gserviceaccount.com")
			field.Ensure(&execution.AuthenticationConfig)
			field.Ensure(&field.Ensure(&e.PeripheralsConfig).SparkHistoryServerConfig)
			if f.session {
				field.Fill(&execution.IdleTtl, durationpb.New(time.Hour))
				field.Fill(&execution.Ttl, durationpb.New(day))
			}
			field.Fill(&execution.Ttl, durationpb.New(4*time.Hour))
		},
	},
}

// workload is a batch or a session.
type workload interface {
	labelled
	GetName() string
	GetRuntimeConfig() *pb.RuntimeConfig
	GetEnvironmentConfig() *pb.EnvironmentConfig
}

// workloadRules are the rules that batches and sessions share. An earlier rule must have made both configs.
func workloadRules[T workload](session bool) rule.List[facts, T] {
	const network, subnetwork = executionField + ".networkUri", executionField + ".subnetworkUri"
	return slices.Concat(
		rule.List[facts, T]{
			{Info: validLabels, Check: checkLabels[T]},
			{Info: needsSubnetwork, Check: func(f facts, w T) error { return checkNetworkMode(f, w, network, subnetwork) }},
			{Info: needsPrivateAccess, Verify: func(f facts, w T) error { return checkPrivateAccess(f, w, network, subnetwork) }},
		},
		rule.Lift(runtimeRules, func(f facts, w T) iter.Seq2[workloadFacts, *pb.RuntimeConfig] {
			return rule.Only(workloadFacts{f, session, w.GetName()}, w.GetRuntimeConfig())
		}),
		rule.Lift(environmentRules, func(f facts, w T) iter.Seq2[workloadFacts, *pb.EnvironmentConfig] {
			return rule.Only(workloadFacts{f, session, w.GetName()}, w.GetEnvironmentConfig())
		}),
	)
}

const workloadIDPattern = `[a-z0-9][a-z0-9\-]{2,61}[a-z0-9]`

var workloadIDSyntax = lazy.Regexp("^" + workloadIDPattern + "$")

func checkWorkloadID(kind, id string) error {
	if !workloadIDSyntax().MatchString(id) {
		return apierror.Invalidf("%s ID '%s' must conform to pattern '%s'", kind, id, workloadIDPattern)
	}
	return nil
}

func addWorkloadLabels(f facts, labels *map[string]string, kind, id, uuid string) {
	field.Put(labels, "goog-dataproc-"+kind+"-id", id)
	field.Put(labels, "goog-dataproc-"+kind+"-uuid", uuid)
	field.Put(labels, "goog-dataproc-location", f.Region)
	if f.Era >= 2025_03 {
		field.Put(labels, "goog-dataproc-drz-resource-uuid", kind+"-"+uuid)
	}
}
