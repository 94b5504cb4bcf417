package gke

import (
	"slices"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const (
	loggingService    = "logging.googleapis.com/kubernetes"
	monitoringService = "monitoring.googleapis.com/kubernetes"
	noService         = "none"
)

type component = pb.MonitoringComponentConfig_Component

const systemComponents = pb.MonitoringComponentConfig_SYSTEM_COMPONENTS

var (
	systemOnly     = []component{systemComponents}
	nineComponents = append(slices.Clip(systemOnly),
		pb.MonitoringComponentConfig_STORAGE, pb.MonitoringComponentConfig_HPA, pb.MonitoringComponentConfig_POD,
		pb.MonitoringComponentConfig_DAEMONSET, pb.MonitoringComponentConfig_DEPLOYMENT, pb.MonitoringComponentConfig_STATEFULSET,
		pb.MonitoringComponentConfig_CADVISOR, pb.MonitoringComponentConfig_KUBELET)
	controlPlane = []component{
		pb.MonitoringComponentConfig_APISERVER, pb.MonitoringComponentConfig_SCHEDULER, pb.MonitoringComponentConfig_CONTROLLER_MANAGER,
	}
	defaultComponents = era.Table[[]component]{
		2024_04: systemOnly, 2024_08: nineComponents,
		2025_06: append(slices.Clip(nineComponents), pb.MonitoringComponentConfig_DCGM, pb.MonitoringComponentConfig_JOBSET),
	}
)

func logged(c *pb.Cluster) *pb.LoggingComponentConfig {
	return field.Ensure(&field.Ensure(&c.LoggingConfig).ComponentConfig)
}

func monitored(c *pb.Cluster) *pb.MonitoringComponentConfig {
	return field.Ensure(&field.Ensure(&c.MonitoringConfig).ComponentConfig)
}

// leads reports whether a config decides its service's name; otherwise the name decides the config.
func leads(f facts, config string, sent bool) bool { return sent && f.Touches(config) }

func serviceName(on bool, name string) string {
	if on {
		return name
	}
	return noService
}

func settleLogging(f facts, c *pb.Cluster) {
	restored := f.Cluster.GetMonitoringService() == noService && f.Cluster.GetLoggingService() == noService &&
		f.Touches("monitoringConfig") && slices.Contains(monitored(c).GetEnableComponents(), systemComponents)
	switch {
	case leads(f, "loggingConfig", c.GetLoggingConfig().GetComponentConfig() != nil):
		c.LoggingService = serviceName(len(logged(c).GetEnableComponents()) > 0, loggingService)
	case !f.Touches("loggingService") && !restored:
	case c.GetLoggingService() == noService && !restored:
		logged(c).EnableComponents = nil
	default:
		if c.GetLoggingService() == "" || restored {
			c.LoggingService = loggingService
		}
		if len(logged(c).GetEnableComponents()) == 0 {
			logged(c).EnableComponents = []pb.LoggingComponentConfig_Component{
				pb.LoggingComponentConfig_SYSTEM_COMPONENTS, pb.LoggingComponentConfig_WORKLOADS,
			}
		}
	}
}

func settleMonitoring(f facts, c *pb.Cluster) {
	switch before := c.GetMonitoringConfig().GetComponentConfig(); {
	case leads(f, "monitoringConfig", before != nil):
		c.MonitoringService = serviceName(slices.Contains(before.GetEnableComponents(), systemComponents), monitoringService)
	case !f.Touches("monitoringService"):
	case c.GetMonitoringService() != noService:
		field.Fill(&c.MonitoringService, monitoringService)
		if !slices.Contains(before.GetEnableComponents(), systemComponents) {
			monitored(c).EnableComponents = slices.Clone(defaultComponents.At(f.Era))
		}
	default:
		kept := slices.Clone(before.GetEnableComponents())
		if before == nil {
			kept = slices.Clone(defaultComponents.At(f.Era))
		}
		if slices.ContainsFunc(kept, func(one component) bool { return slices.Contains(controlPlane, one) }) {
			kept = append(kept, controlPlane...)
		}
		monitored(c).EnableComponents = slices.DeleteFunc(kept, func(one component) bool { return one == systemComponents })
	}
}

func checkComponents(c *pb.Cluster) error {
	components := c.GetMonitoringConfig().GetComponentConfig().GetEnableComponents()
	if len(components) > 0 && !slices.Contains(components, systemComponents) {
		return apierror.Invalidf("SYSTEM_COMPONENTS monitoring must be enabled if any monitoring is enabled")
	}
	return nil
}

var telemetryRules = clusterList{
	{
		Info: rule.Info{
			ID: "gke.cluster.telemetry-conflict", Fields: []string{"loggingConfig", "monitoringConfig"},
			Does:     "Refuses a create that mixes loggingConfig or monitoringConfig with loggingService or monitoringService.",
			Advice:   "Send only the configs.",
			Evidence: rule.Reported(provider + "#10361 and #10805"),
		},
		Check: func(f facts, c *pb.Cluster) error {
			configured := c.GetLoggingConfig().GetComponentConfig() != nil || c.GetMonitoringConfig().GetComponentConfig() != nil
			if f.Cluster == nil && configured && c.GetLoggingService()+c.GetMonitoringService() != "" {
				return apierror.Invalidf("Cannot specify logging_config or monitoring_config " +
					"together with logging_service or monitoring_service.").At(field.FirstSet(c, "loggingService", "monitoringService"))
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.legacy-telemetry", Fields: []string{"loggingService", "monitoringService"}, Since: 2020_06,
			Does:     "Refuses the legacy logging and monitoring services.",
			Advice:   "Use the names that end in /kubernetes.",
			Evidence: rule.Reported(module + "#565"),
		},
		Verify: func(f facts, c *pb.Cluster) error {
			legacy := ""
			if c.GetLoggingService() == "logging.googleapis.com" {
				legacy = "loggingService"
			} else if c.GetMonitoringService() == "monitoring.googleapis.com" {
				legacy = "monitoringService"
			}
			if legacy != "" && minorOf(c.GetCurrentMasterVersion()) >= 15 && (f.Touches("loggingService") || f.Touches("monitoringService")) {
				return apierror.Invalidf("Legacy monitoring is not supported in clusters running Kubernetes 1.15 or above.").At(legacy)
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.logging", Fields: []string{"loggingService", "loggingConfig"},
			Does: "Logs system components and workloads by default, and keeps loggingService and loggingConfig in step. " +
				"Turning monitoring back on restores logging too.",
			Advice:   "Set one of the two, and treat the other as computed.",
			Evidence: rule.Recorded(connector + "4966a6d0d8 and @a30525b20e"),
		},
		Apply: settleLogging,
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.monitoring", Fields: []string{"monitoringService", "monitoringConfig"},
			Does: "Monitors a growing list of components by default, and keeps monitoringService in step. " +
				"none turns off only the system components.",
			Advice:   "Set one of the two, and treat the other as computed.",
			Evidence: rule.Recorded(connector + "4966a6d0d8 and @64d3ef8cf5"),
		},
		Apply: settleMonitoring,
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.monitoring-order", Fields: []string{"monitoringConfig.componentConfig.enableComponents"},
			Does: "Returns monitoring components in its own order, which varied by cluster until 2026-04, " +
				"and refuses a list without SYSTEM_COMPONENTS.",
			Advice:   "Compare the components as a set.",
			Evidence: rule.Reported(module + "#2584; " + provider + "#28688; the refusal is " + untraced),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			if config := c.GetMonitoringConfig().GetComponentConfig(); config != nil {
				slices.Sort(config.EnableComponents)
				config.EnableComponents = slices.Compact(config.EnableComponents)
			}
		},
		Check: func(f facts, c *pb.Cluster) error {
			if f.Cluster != nil {
				return nil
			}
			return checkComponents(c)
		},
		Verify: func(f facts, c *pb.Cluster) error {
			unchanged := proto.Equal(c.GetMonitoringConfig().GetComponentConfig(), f.Cluster.GetMonitoringConfig().GetComponentConfig())
			if f.Cluster == nil || unchanged || !f.Touches("monitoringConfig") {
				return nil
			}
			return checkComponents(c)
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.managed-prometheus", Fields: []string{"monitoringConfig.managedPrometheusConfig", "clusterTelemetry"},
			Does: "Turns managed Prometheus on with monitoring, adds an empty observability block, " +
				"and sums both products up in beta's clusterTelemetry.",
			Advice:   treatAsComputed,
			Evidence: rule.Recorded(connector + "64d3ef8cf5 and @4966a6d0d8"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			if config := field.Ensure(&c.MonitoringConfig); f.Cluster == nil && f.Era >= 2023_06 {
				field.Fill(&config.ManagedPrometheusConfig, &pb.ManagedPrometheusConfig{Enabled: c.GetMonitoringService() != noService})
				field.Ensure(&config.AdvancedDatapathObservabilityConfig)
			}
			if f.Touches("clusterTelemetry") && field.Has(c, "clusterTelemetry.type") {
				return
			}
			summary := "ENABLED"
			if c.GetLoggingService() == noService && c.GetMonitoringService() == noService {
				summary = "DISABLED"
			} else if len(c.GetLoggingConfig().GetComponentConfig().GetEnableComponents()) == 1 {
				summary = "SYSTEM_ONLY"
			}
			field.Set(c, "clusterTelemetry.type", jsontree.Text(summary))
		},
	},
}

var telemetryUpdateRules = changeList{{
	Info: rule.Info{
		ID: "gke.cluster.services-together", Fields: []string{"update.desiredMonitoringService"}, Until: 2020_01,
		Does:     "Refused to switch only one of logging and monitoring to its Kubernetes service.",
		Advice:   "Send both services in one update.",
		Evidence: rule.Reported(provider + "#3078; when it ended is inferred"),
	},
	Check: func(f changeFacts, _ *pb.Cluster) error {
		logging, monitoring := f.update().GetDesiredLoggingService(), f.update().GetDesiredMonitoringService()
		if (logging == loggingService) != (monitoring == monitoringService) {
			alone := "update.desiredMonitoringService"
			if logging == loggingService {
				alone = "update.desiredLoggingService"
			}
			return apierror.Invalidf("%q and %q can only be set together (was %q and %q).",
				loggingService, monitoringService, logging, monitoring).At(alone)
		}
		return nil
	},
}}
