package gke

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const (
	systemConfigGuide = gkeDocs + "how-to/node-system-config"

	unsafeSysctl = `(kernel[./](shm|msg|sem)|fs[./]mqueue[./]|net[./])[^,]*`
	cpuRange     = `\s*\d+(-\d+)?\s*`
	portSetting  = "insecureKubeletReadonlyPortEnabled"
)

var (
	gracefulShutdown = constraint.Requires(constraint.Any(constraint.Set("spot"), constraint.Set("preemptible")))
	inSystemGuide    = rule.Documented(systemConfigGuide)
)

var kubeletLimits = constraint.Group{
	Info: rule.Info{
		ID: "gke.nodes.kubelet-limits",
		Does: "Refuses kubelet settings that are out of range, at odds with one another or newer than the nodes' version. " +
			"The cluster's defaults and auto-config take the read-only port alone.",
		Advice:   "Keep to the reference's ranges, and set all but the read-only port on each pool.",
		Evidence: rule.Documented(reference).OurWording(),
	},
	Rows: []constraint.Row{
		{
			Field: "NodeKubeletConfig.podPidsLimit", Must: constraint.Between(1024, 4194304),
			Says:     "Invalid podPidsLimit : value must be 1024 <= podPidsLimit <= 4194304.",
			Evidence: rule.Evidence{}.Inferred("the wording", "it is quoted on a page of Apigee's whose address we lack"),
		},
		{Field: "NodeKubeletConfig.allowedUnsafeSysctls", Must: constraint.Each(constraint.Matches(unsafeSysctl + `(,\s*` + unsafeSysctl + `)*`))},
		{Field: "NodeKubeletConfig.containerLogMaxFiles", Must: constraint.Between(2, 10)},
		{Field: "NodeKubeletConfig.containerLogMaxSize", Must: quantity("from 10Mi to 500Mi", 10, 500)},
		{Field: "NodeKubeletConfig.containerLogMaxWorkers", Must: constraint.Between(1, 10)},
		{Field: "NodeKubeletConfig.containerLogMonitorInterval", Must: constraint.Lasts(3*time.Second, 5*time.Minute)},
		{Field: "NodeConfig.kubeletConfig.containerLogMaxSize", Must: constraint.Satisfies("leave the logs within 1% of the disk", logsFit)},
		{Field: "NodeKubeletConfig.cpuCfsQuotaPeriod", Must: constraint.Lasts(time.Millisecond, time.Second)},
		{Field: "NodeKubeletConfig.cpuManagerPolicy", Must: constraint.OneOf("none", "static")},
		{Field: "NodeKubeletConfig.reservedSystemCpus", Must: constraint.Matches(cpuRange + `(,` + cpuRange + `)*`)},
		{Field: "NodeKubeletConfig.maxParallelImagePulls", Must: constraint.Between(2, 5)},

		{Field: "NodeKubeletConfig.imageGcLowThresholdPercent", Must: constraint.Between(10, 85)},
		{Field: "NodeKubeletConfig.imageGcHighThresholdPercent", Must: constraint.Between(10, 85)},
		{
			Field: "NodeKubeletConfig.imageGcHighThresholdPercent",
			Must: constraint.Satisfies("be above imageGcLowThresholdPercent", func(s constraint.Site, v jsontree.Value) bool {
				return v.Int64() > s.Get("imageGcLowThresholdPercent").Int64()
			}),
		},
		{Field: "NodeKubeletConfig.imageMinimumGcAge", Must: constraint.Lasts(0, 2*time.Minute)},
		{Field: "NodeKubeletConfig.imageMaximumGcAge", Must: constraint.Satisfies("be 0s or a duration above imageMinimumGcAge", outlastsMinimumAge)},
		{Field: "NodeKubeletConfig.imageMaximumGcAge", Must: constraint.NeedsVersion("1.30.7-gke.1076000"), Evidence: inSystemGuide},
		{Field: "NodeKubeletConfig.singleProcessOomKill", Must: constraint.NeedsVersion("1.32.4-gke.1132000"), Evidence: inSystemGuide},

		{Field: "NodeKubeletConfig.shutdownGracePeriodSeconds", Must: constraint.OneOf("0", "30", "120")},
		{Field: "NodeKubeletConfig.shutdownGracePeriodCriticalPodsSeconds", Must: constraint.Between(0, 120)},
		{
			Field: "NodeKubeletConfig.shutdownGracePeriodCriticalPodsSeconds",
			Must: constraint.Satisfies("not be above shutdownGracePeriodSeconds", func(s constraint.Site, v jsontree.Value) bool {
				return v.Int64() <= s.Get("shutdownGracePeriodSeconds").Int64()
			}),
		},
		{Field: "NodeConfig.kubeletConfig.shutdownGracePeriodSeconds", Must: gracefulShutdown},
		{Field: "CrashLoopBackOffConfig.maxContainerRestartPeriod", Must: constraint.Lasts(time.Second, 5*time.Minute)},

		{Field: "MemoryManager.policy", Must: constraint.OneOf("none", "static")},
		// gcloud's own example spells the second policy BestEffort.
		{Field: "TopologyManager.policy", Must: constraint.OneOf("none", "best-effort", "BestEffort", "restricted", "single-numa-node")},
		{Field: "TopologyManager.scope", Must: constraint.OneOf("container", "pod")},

		{Field: "NodePoolAutoConfig.nodeKubeletConfig", Must: constraint.HoldsOnly(portSetting)},
		{Field: "NodeConfigDefaults.nodeKubeletConfig", Must: constraint.HoldsOnly(portSetting)},
	},
}

var evictionLimits = constraint.Group{
	Info: rule.Info{
		ID:     "gke.nodes.eviction",
		Does:   "Refuses soft eviction thresholds, grace periods and reclaims that are out of range, and a threshold without a grace period.",
		Advice: "Give each threshold a grace period of up to five minutes.",
		Evidence: rule.Documented(reference).
			Documented("that a grace period is needed, and its five minutes", systemConfigGuide).OurWording(),
	},
	Rows: slices.Concat(
		evictionRows("memoryAvailable", quantity("of at least 100Mi", 100, math.Inf(1))),
		evictionRows("nodefsAvailable", percentage(10, 50)),
		evictionRows("nodefsInodesFree", percentage(5, 50)),
		evictionRows("imagefsAvailable", percentage(15, 50)),
		evictionRows("imagefsInodesFree", percentage(5, 50)),
		evictionRows("pidAvailable", percentage(10, 50)),
		[]constraint.Row{{Field: "NodeKubeletConfig.evictionMaxPodGracePeriodSeconds", Must: constraint.Between(0, 300)}},
	),
}

func evictionRows(signal string, threshold constraint.Test) []constraint.Row {
	grace := "evictionSoftGracePeriod." + signal
	return []constraint.Row{
		{Field: "EvictionSignals." + signal, Must: threshold},
		{Field: "EvictionGracePeriod." + signal, Must: constraint.Lasts(0, 5*time.Minute)},
		{Field: "EvictionMinimumReclaim." + signal, Must: percentage(0, 10)},
		{
			Field: "NodeKubeletConfig.evictionSoft." + signal,
			Must:  constraint.Satisfies("come with "+grace, func(s constraint.Site, _ jsontree.Value) bool { return s.Get(grace).Text != "" }),
		},
	}
}

// numberBefore reads a number that ends in a unit. It is NaN, which is in no range, for any other text.
func numberBefore(unit, text string) float64 {
	digits, hasUnit := strings.CutSuffix(text, unit)
	if n, err := strconv.ParseFloat(digits, 64); hasUnit && err == nil {
		return n
	}
	return math.NaN()
}

func mebibytes(text string) float64 {
	switch {
	case strings.HasSuffix(text, "Ki"):
		return numberBefore("Ki", text) / 1024
	case strings.HasSuffix(text, "Gi"):
		return numberBefore("Gi", text) * 1024
	default:
		return numberBefore("Mi", text)
	}
}

func quantity(bounds string, leastMi, mostMi float64) constraint.Test {
	return constraint.Satisfies("be a size "+bounds+", in Ki, Mi or Gi", func(_ constraint.Site, v jsontree.Value) bool {
		size := mebibytes(v.Text)
		return size >= leastMi && size <= mostMi
	})
}

func percentage(least, most float64) constraint.Test {
	return constraint.Satisfies(fmt.Sprintf("be from %v%% to %v%%", least, most), func(_ constraint.Site, v jsontree.Value) bool {
		share := numberBefore("%", v.Text)
		return share >= least && share <= most
	})
}

func outlastsMinimumAge(kubelet constraint.Site, v jsontree.Value) bool {
	most, err := time.ParseDuration(v.Text)
	least, _ := time.ParseDuration(kubelet.Get("imageMinimumGcAge").Text) // its own row refuses one that is malformed
	return err == nil && (most == 0 || most > least)
}

// logsFit passes any nodes with local SSDs, since these add storage of a size that we do not know.
func logsFit(config constraint.Site, size jsontree.Value) bool {
	for _, disks := range []string{"localSsdCount", "ephemeralStorageConfig", "ephemeralStorageLocalSsdConfig"} {
		if config.Get(disks).Exists() {
			return true
		}
	}
	diskGb := cmp.Or(config.Get("bootDisk.sizeGb").Int64(), config.Get("diskSizeGb").Int64(), 100)
	files := cmp.Or(config.Get("kubeletConfig.containerLogMaxFiles").Int64(), 5)
	return strings.HasSuffix(config.Get("machineType").Text, "lssd") || mebibytes(size.Text)*float64(files) <= float64(diskGb)*1024/100
}
