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

	"github.com/emulator/emulator/internal/cloud/identity"
	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// workloadFacts is what the rules that batches and sessions share know.
type workloadFacts struct {
	facts
	session bool
	name    string
	runtime track
}

var (
	showsRuntimeSubminor = era.Table[bool]{2022_10: false, 2022_11: true}
	keepsBatchRuntime    = era.Table[bool]{2025_03: false, 2025_11: true}
	showsScalingVersion  = era.Table[bool]{2023_10: false, 2023_11: true}
	showsEngine          = era.Table[bool]{2025_09: false, 2025_10: true}
	showsResidencyLabel  = era.Table[bool]{2025_02: false, 2025_03: true}

	showsWorkloadLabels = map[string]era.Table[bool]{"batch": {2023_06: false, 2023_07: true}, "session": {2024_05: false, 2024_06: true}}
)

// Runtime 1.2 is as new as 2.2, so tracks do not compare by number.
func (t track) predatesRuntime21() bool { return t == 100 || t == 101 || t == 200 }
func (t track) predatesRuntime22() bool { return t.predatesRuntime21() || t == 201 }

func runtimeExists(_ constraint.Site, version jsontree.Value) bool {
	parsed, ok := parseImage(version.Text)
	return ok && parsed.system == "" && (runtimes[parsed.track] != nil || parsed.track.mayBeComing())
}

func isAfterFirstRuntime(_ constraint.Site, version jsontree.Value) bool {
	parsed, _ := parseImage(version.Text)
	return parsed.track != 100
}

// prefixed returns a property's key as it reads back.
func prefixed(key string) string {
	switch {
	case strings.Contains(key, ":"):
		return key
	case strings.HasPrefix(key, "dataproc."):
		return "dataproc:" + key
	default:
		return "spark:" + key
	}
}

// addSparkDefaults gives the driver and the executors their cores, and memory to match.
func addSparkDefaults(r *pb.RuntimeConfig) {
	const mbPerCore = 2400
	for _, role := range sparkRoles {
		prefix := "spark:spark." + role
		field.PutNew(&r.Properties, prefix+".cores", strconv.Itoa(defaultSparkCores))
		cores, _ := strconv.ParseUint(r.GetProperties()[prefix+".cores"], 10, 16)
		field.PutNew(&r.Properties, prefix+".memory", megabytes(mbPerCore*int(cores)))
	}
	field.PutNew(&r.Properties, "spark:spark.executor.instances", "2")
	field.PutNew(&r.Properties, "spark:spark.dynamicAllocation.executorAllocationRatio", "0.3")
}

var runtimeRules = rule.List[workloadFacts, *pb.RuntimeConfig]{
	{
		Info: rule.Info{
			ID: "dataproc.serverless.runtime-version", Fields: []string{"runtimeConfig.version"},
			Does: "Resolves the runtime to the month's newest subminor, except one that a batch names from 2025-11. " +
				"The default is 1.0 at first, 2.0 from 2023-02 and 2.2 from 2024-09.",
			Advice: "Treat the stored version as equal to its first two numbers.",
			Evidence: rule.Recorded(connector+"bcfdfe48", connector+"2793b5ce").Documented("other months and runtimes", releaseNotes).
				Documented("that a new batch keeps the version it names", toolboxTests).
				Inferred("that it stays so, and the month", "the test reads the batch at once, and the provider met subminors in 2024"),
		},
		Apply: func(f workloadFacts, r *pb.RuntimeConfig) {
			if r.GetVersion() != "" && !f.session && keepsBatchRuntime.At(f.Era) {
				return
			}
			field.Fill(&r.Version, defaultRuntime.At(f.Era).String())
			if parsed, ok := parseImage(r.GetVersion()); ok && parsed.subminor == "" && showsRuntimeSubminor.At(f.Era) {
				parsed.subminor = strconv.Itoa(runtimes[parsed.track].At(f.Era))
				r.Version = parsed.String()
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.serverless.property-prefix", Fields: []string{"runtimeConfig.properties"},
			Does:     "Puts spark: before a property that has no prefix; the bare key does not read back.",
			Advice:   "Send prefixed keys, or strip the prefix when comparing.",
			Evidence: rule.Recorded(connector+"2793b5ce").Inferred("the prefix of dataproc.* keys", "Google's own dataproc.tier has it"),
		},
		Apply: func(_ workloadFacts, r *pb.RuntimeConfig) {
			for _, key := range slices.Sorted(maps.Keys(r.GetProperties())) {
				if full := prefixed(key); full != key {
					r.Properties[full] = r.GetProperties()[key]
					delete(r.Properties, key)
				}
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.serverless.default-properties", Fields: []string{"runtimeConfig.properties"}, Expected: true,
			Does:   "Adds the sizes of the driver and executors, and a few more Spark properties.",
			Advice: compareOwnProperties,
			Evidence: rule.Recorded(connector+"bcfdfe48", connector+"2793b5ce").
				Documented("when the scaling version and the engine came", releaseNotes).
				Inferred("the memory of more than four cores", "it keeps to the same amount for each"),
		},
		Apply: func(f workloadFacts, r *pb.RuntimeConfig) {
			addSparkDefaults(r)
			older, scaling := f.runtime.predatesRuntime22(), "2"
			if older {
				scaling = "1"
			}
			if showsScalingVersion.At(f.Era) {
				field.PutNew(&r.Properties, "spark:spark.dataproc.scaling.version", scaling)
			}
			switch {
			case !f.session:
				field.PutNew(&r.Properties, "spark:spark.app.name", f.name)
			case showsEngine.At(f.Era):
				field.PutNew(&r.Properties, "spark:spark.dataproc.engine", "default")
				field.PutNew(&r.Properties, "spark:spark.dataproc.lightningEngine.runtime", "default")
				if !older {
					field.PutNew(&r.Properties, "dataproc:dataproc.tier", "premium")
				}
			}
		},
	},
}

const executionField = "environmentConfig.executionConfig"

var serverlessConstraints = []constraint.Group{
	{
		Info: rule.Info{
			ID:       "dataproc.session-template.lifetimes",
			Does:     "Refuses a session template's ttl or idleTtl outside 10 minutes to 14 days.",
			Advice:   "Check the bounds before sending.",
			Evidence: inReference,
		},
		Rows: []constraint.Row{
			{Field: "SessionTemplate." + executionField + ".ttl", Must: constraint.Lasts(shortestLife, longestLife)},
			{Field: "SessionTemplate." + executionField + ".idleTtl", Must: constraint.Lasts(shortestLife, longestLife)},
		},
	},
	{
		Info: rule.Info{
			ID:       "dataproc.serverless.unknown-runtime",
			Does:     "Refuses a runtime that does not exist, and 1.0 from 2025-06. Runtimes that may have come since 2026-10 are taken as given.",
			Advice:   "Send a major and a minor version from Google's list, without a system.",
			Evidence: rule.Documented(docs + "concepts/versions/serverless-versions").OurWording(),
		},
		Rows: []constraint.Row{
			{Field: "RuntimeConfig.version", Must: constraint.Satisfies("be a runtime version, such as 2.2", runtimeExists)},
			{Field: "RuntimeConfig.version", Must: constraint.Satisfies("be a runtime that is still available", isAfterFirstRuntime), Since: 2025_06},
		},
	},
}

var environmentRules = rule.List[workloadFacts, *pb.EnvironmentConfig]{
	{
		Info: rule.Info{
			ID: "dataproc.serverless.lifetimes", Fields: []string{executionField + ".ttl", executionField + ".idleTtl"},
			Does:     "Refuses a ttl or idleTtl outside 10 minutes to 14 days, and an idleTtl on a batch.",
			Advice:   "Check the bounds before sending.",
			Evidence: inReference,
		},
		// A session's may come from its template, which no row sees.
		Verify: func(f workloadFacts, e *pb.EnvironmentConfig) error {
			execution := e.GetExecutionConfig()
			if !f.session && execution.GetIdleTtl() != nil {
				return apierror.Invalidf("A batch cannot have an idleTtl.").At(executionField + ".idleTtl")
			}
			return cmp.Or(checkDuration(execution.GetTtl(), executionField+".ttl"),
				checkDuration(execution.GetIdleTtl(), executionField+".idleTtl"))
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.serverless.environment", Fields: []string{"environmentConfig"},
			Does: "Fills in the default service account, a ttl of 4 hours for a batch from runtime 2.1 or 24 for a session, " +
				"a session's idleTtl of an hour, and empty blocks.",
			Advice:   "Treat environmentConfig as computed, and empty blocks as unset.",
			Evidence: rule.Recorded(connector+"bcfdfe48", connector+"2793b5ce").Documented("runtime 2.1", releaseNotes+" of 2023-04-24"),
		},
		Apply: func(f workloadFacts, e *pb.EnvironmentConfig) {
			execution := field.Ensure(&e.ExecutionConfig)
			field.Fill(&execution.ServiceAccount, f.ProjectNumber()+identity.ComputeSuffix)
			field.Ensure(&execution.AuthenticationConfig)
			field.Ensure(&field.Ensure(&e.PeripheralsConfig).SparkHistoryServerConfig)
			if f.session {
				field.Fill(&execution.IdleTtl, durationpb.New(time.Hour))
				field.Fill(&execution.Ttl, durationpb.New(day))
			}
			if !f.runtime.predatesRuntime21() {
				field.Fill(&execution.Ttl, durationpb.New(4*time.Hour))
			}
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
	factsOf := func(f facts, w T) workloadFacts {
		runtime, _ := parseImage(w.GetRuntimeConfig().GetVersion())
		return workloadFacts{f, session, w.GetName(), runtime.track}
	}
	return slices.Concat(
		rule.List[facts, T]{
			{Info: validLabels, Check: checkLabels[T]},
			{Info: needsSubnetwork, Check: func(f facts, w T) error { return checkNetworkMode(f, w, network, subnetwork) }},
			{Info: needsPrivateAccess, Verify: func(f facts, w T) error { return checkPrivateAccess(f, w, network, subnetwork) }},
		},
		rule.Lift(runtimeRules, func(f facts, w T) iter.Seq2[workloadFacts, *pb.RuntimeConfig] {
			return rule.Only(factsOf(f, w), w.GetRuntimeConfig())
		}),
		rule.Lift(environmentRules, func(f facts, w T) iter.Seq2[workloadFacts, *pb.EnvironmentConfig] {
			return rule.Only(factsOf(f, w), w.GetEnvironmentConfig())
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
	if !showsWorkloadLabels[kind].At(f.Era) {
		return
	}
	field.Put(labels, "goog-dataproc-"+kind+"-id", id)
	field.Put(labels, "goog-dataproc-"+kind+"-uuid", uuid)
	field.Put(labels, "goog-dataproc-location", f.Region)
	if showsResidencyLabel.At(f.Era) {
		field.Put(labels, "goog-dataproc-drz-resource-uuid", kind+"-"+uuid)
	}
}
