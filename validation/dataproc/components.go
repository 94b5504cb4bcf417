package dataproc

import (
	"slices"
	"strings"
	"time"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const (
	componentsField = "config.softwareConfig.optionalComponents"
	componentList   = docs + "concepts/components/overview"
)

// componentsUntil holds the first release that lacks a component. Candidates of 2.1 still had Presto.
var componentsUntil = map[pb.Component]release{
	pb.Component_ANACONDA: track(200).at(candidate), pb.Component_PRESTO: 201_000,
	pb.Component_HBASE: track(201).at(candidate), pb.Component_DRUID: track(201).at(candidate),
}

// componentsFrom holds the first release that has a component, where the images that can still be had do not all have it.
var componentsFrom = map[pb.Component]release{
	pb.Component_DOCKER: track(105).at(candidate), pb.Component_FLINK: track(105).at(candidate),
	pb.Component_HBASE: track(105).at(candidate), pb.Component_HUDI: track(105).at(candidate),
	pb.Component_TRINO: track(201).at(candidate), pb.Component_ICEBERG: track(202).at(candidate), pb.Component_DELTA: 202_046,
}

// checkComponents refuses the first component that the cluster's image lacks.
func checkComponents(c *pb.Cluster, edges map[pb.Component]release, lacks func(image, edge release) bool) error {
	for i, component := range software(c).GetOptionalComponents() {
		if edge, limited := edges[component]; limited && lacks(resolvedImage(c).release(), edge) {
			return apierror.Invalidf("Optional component %s is not supported on image version %s.", component, software(c).GetImageVersion()).
				At(field.Item(componentsField, i))
		}
	}
	return nil
}

var webInterfaces = []struct {
	name, path string // MASTER stands for the master's name, and JUPYTER for jupyterPath
	needs      pb.Component
	from       track
}{
	{name: "HDFS NameNode", path: "/hdfs/dfshealth.html"},
	{name: "HiveServer2 (MASTER)", path: "/hiveserver2ui/MASTER?host=MASTER", from: 200},
	{name: "MapReduce Job History", path: "/jobhistory/"},
	{name: "Spark History Server", path: "/sparkhistory/"},
	{name: "Tez", path: "/apphistory/tez-ui/"},
	{name: "YARN Application Timeline", path: "/apphistory/"},
	{name: "YARN ResourceManager", path: "/yarn/"},
	{name: "Jupyter", path: "JUPYTER", needs: pb.Component_JUPYTER},
	{name: "JupyterLab", path: "JUPYTERlab/", needs: pb.Component_JUPYTER},
	{name: "Zeppelin", path: "/zeppelin/", needs: pb.Component_ZEPPELIN},
}

var jupyterPath = era.Table[string]{2020_05: "/jupyter/", 2020_11: "/gateway/default/jupyter/"}

var componentRules = clusterList{
	{
		Info: rule.Info{
			ID: "dataproc.cluster.retired-components", Fields: []string{componentsField}, Since: 2020_10,
			Does:     "Refuses ANACONDA from image 2.0, and HBASE, DRUID and PRESTO from 2.1.",
			Advice:   "Drop the component, or pin an older image. TRINO takes the place of PRESTO.",
			Evidence: rule.Documented(componentList, releaseNotes, "GoogleCloudPlatform/magic-modules#4679").OurWording(),
		},
		Verify: func(_ facts, c *pb.Cluster) error {
			return checkComponents(c, componentsUntil, func(image, end release) bool { return image >= end })
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.newer-components", Fields: []string{componentsField},
			Does:     "Refuses DOCKER, FLINK, HBASE and HUDI before image 1.5, TRINO before 2.1, ICEBERG before 2.2 and DELTA before 2.2.46.",
			Advice:   "Ask for a newer image.",
			Evidence: rule.Documented(componentList).OurWording(),
		},
		Verify: func(_ facts, c *pb.Cluster) error {
			return checkComponents(c, componentsFrom, func(image, from release) bool { return image < from })
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.component-gateway", Fields: []string{"config.endpointConfig"},
			Does:   "Always returns endpointConfig, and with enableHttpPortAccess one URL for each web interface.",
			Advice: "Treat an empty endpointConfig as unset, and httpPorts as output only.",
			Evidence: rule.Recorded(rapidsDumps, connector+"58a71d12", dumpOf2020).
				Inferred("when Jupyter moved", "GoogleCloudDataproc/jupyterhub-dataprocspawner first names the new path in 2020-11").
				Documented("that a cluster of the same name gets the same URLs", releaseNotes+" of 2021-06-18"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			endpoints := field.Ensure(&config(c).EndpointConfig)
			if !endpoints.GetEnableHttpPortAccess() {
				return
			}
			host := mint.Source(f.Project+"/"+f.Region+"/"+c.GetClusterName()).Letters("gateway", 26)
			origin := "https://" + host + "-dot-" + f.Region + ".dataproc.googleusercontent.com"
			named := strings.NewReplacer("MASTER", config(c).GetMasterConfig().GetInstanceNames()[0], "JUPYTER", jupyterPath.At(f.Era))
			for _, ui := range webInterfaces {
				if trackOf(c) >= ui.from && (ui.needs == 0 || slices.Contains(software(c).GetOptionalComponents(), ui.needs)) {
					field.Put(&endpoints.HttpPorts, named.Replace(ui.name), origin+named.Replace(ui.path))
				}
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.init-action-timeout", Fields: []string{"config.initializationActions"},
			Does:     "Gives each initialization action a timeout of 600s.",
			Advice:   "Treat 600s as equal to unset.",
			Evidence: rule.Documented(reference).Inferred("that the timeout reads back", "other defaults do"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			for _, action := range config(c).GetInitializationActions() {
				field.Fill(&action.ExecutionTimeout, durationpb.New(10*time.Minute))
			}
		},
	},
}

var kerberosComponentConstraints = constraint.Group{
	Info: rule.Info{
		ID: "dataproc.cluster.kerberos-component", Since: 2019_12,
		Does:     "Refuses the beta API's KERBEROS component.",
		Advice:   "Send securityConfig.kerberosConfig.",
		Evidence: rule.Reported("GoogleCloudPlatform/magic-modules#5645").Documented("the month", releaseNotes),
	},
	Rows: []constraint.Row{{
		Field: "SoftwareConfig.optionalComponents", Since: 2019_12,
		Must: constraint.Each(constraint.Satisfies("not be KERBEROS", func(_ constraint.Site, v jsontree.Value) bool {
			return v.Text != "KERBEROS"
		})),
		Says: "Enabling Kerberos via Optional Components and properties is no longer supported. " +
			"Please configure Kerberos via KerberosConfig instead",
	}},
}
