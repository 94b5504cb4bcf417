package dataproc

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

const auxiliaryField = "config.auxiliaryNodeGroups"

var nodeGroupIdentity = rule.Info{
	ID: "dataproc.node-group.identity", Fields: []string{auxiliaryField, "nodeGroupId"},
	Does:     "Names a driver group under its cluster, making up an id if none is sent. It needs a role, and an id has 3 to 33 characters.",
	Advice:   "Treat the id and name as computed.",
	Evidence: rule.Documented(reference, docs+"guides/node-groups/dataproc-driver-node-groups").OurWording(),
}

var nodeGroupConstraints = constraint.Group{Info: nodeGroupIdentity, Rows: []constraint.Row{
	{Field: "AuxiliaryNodeGroup.nodeGroupId", Must: nodeGroupID, Says: badNodeGroupID},
	{Field: "CreateNodeGroupRequest.nodeGroupId", Must: nodeGroupID, Says: badNodeGroupID},
	{Field: "AuxiliaryNodeGroup.nodeGroup", Must: constraint.Required},
	{Field: "NodeGroup.roles", Must: constraint.Required, Says: needsDriverRole},
	{Field: "NodeGroup.roles", Must: constraint.Each(constraint.OneOf("DRIVER")), Says: needsDriverRole},
}}

var nodeGroupID = constraint.Matches(`[a-zA-Z0-9][\w-]{1,31}[a-zA-Z0-9]`)

const (
	badNodeGroupID  = "Node group id '{value}' must be 3 to 33 letters, digits, '_' and '-', with a letter or digit at each end."
	needsDriverRole = "A node group must have the DRIVER role."
)

func checkNodeGroup(g *pb.NodeGroup) error {
	return checkInstanceCount(g.GetNodeGroupConfig().GetNumInstances(), "nodeGroupConfig.numInstances")
}

// maxNodeGroups is the emulator's limit on a cluster's auxiliary groups.
const maxNodeGroups = 10

func checkNodeGroupCount(count int) error {
	if count > maxNodeGroups {
		return apierror.Invalidf("The emulator gives a cluster at most %d node groups.", maxNodeGroups)
	}
	return nil
}

func nodeGroupName(f facts, c *pb.Cluster, id string) string {
	return f.Parent() + "/clusters/" + c.GetClusterName() + "/nodeGroups/" + id
}

// auxiliaryRules must run before the rules about machines, which are lifted to these groups too.
var auxiliaryRules = clusterList{{
	Info: nodeGroupIdentity,
	Check: func(_ facts, c *pb.Cluster) error {
		for i, auxiliary := range c.GetConfig().GetAuxiliaryNodeGroups() {
			if err := checkNodeGroup(auxiliary.GetNodeGroup()); err != nil {
				return rule.Under(field.Item(auxiliaryField, i)+".nodeGroup", err)
			}
		}
		return rule.Under(auxiliaryField, checkNodeGroupCount(len(c.GetConfig().GetAuxiliaryNodeGroups())))
	},
	Apply: func(f facts, c *pb.Cluster) {
		for i, auxiliary := range config(c).GetAuxiliaryNodeGroups() {
			field.Fill(&auxiliary.NodeGroupId, f.Mint.Letters("node group"+strconv.Itoa(i), 13))
			field.Ensure(&auxiliary.NodeGroup).Name = nodeGroupName(f, c, auxiliary.GetNodeGroupId())
			field.Ensure(&auxiliary.NodeGroup.NodeGroupConfig)
		}
	},
}, {
	Info: rule.Info{
		ID: "dataproc.node-group.image", Fields: []string{imageField}, Since: 2023_07,
		Does:     "Refuses a cluster with a driver group on an image older than 2.0.57 or 2.1.5.",
		Advice:   "Ask for a minor version, which resolves to its newest subminor.",
		Evidence: rule.Documented(releaseNotes + " 2023-07-26").OurWording(),
	},
	Verify: func(_ facts, c *pb.Cluster) error {
		if version := software(c).GetImageVersion(); len(config(c).GetAuxiliaryNodeGroups()) > 0 && lacksDriverGroups(version) {
			return apierror.Invalidf("Driver node groups need image 2.0.57, 2.1.5 or later, not %s.", version)
		}
		return nil
	},
}}

// firstWithDrivers holds the first subminor that has driver groups, for the tracks where not all do.
var firstWithDrivers = map[track]int{200: 57, 201: 5}

func lacksDriverGroups(version string) bool {
	parsed, _ := parseImage(version)
	subminor, err := strconv.Atoi(parsed.subminor)
	return parsed.track < 200 || err == nil && subminor < firstWithDrivers[parsed.track]
}

var nodeGroupRules = slices.Concat(
	rule.List[facts, *pb.NodeGroup]{{
		Info: nodeGroupIdentity,
		Check: func(f facts, g *pb.NodeGroup) error {
			badID := checkRows(f, &pb.CreateNodeGroupRequest{NodeGroupId: f.ID})
			return cmp.Or(checkNodeGroupCount(len(f.Cluster.GetConfig().GetAuxiliaryNodeGroups())+1), badID, checkNodeGroup(g))
		},
		Apply: func(f facts, g *pb.NodeGroup) {
			g.Name = nodeGroupName(f, f.Cluster, cmp.Or(f.ID, f.Mint.Letters("node group", 13)))
			field.Ensure(&g.NodeGroupConfig)
		},
	}},
	rule.Lift(slices.Concat(groupRules, instanceRules), groupOfNodeGroup),
)

func groupOfNodeGroup(f facts, g *pb.NodeGroup) iter.Seq2[groupFacts, *pb.InstanceGroupConfig] {
	return rule.Only(groupFacts{f, f.Cluster, driver, "nodeGroupConfig", names.Last(g.GetName())}, g.GetNodeGroupConfig())
}

// CreateNodeGroup returns the group that is added to f.Cluster.
func (rulebook) CreateNodeGroup(f facts, sent *pb.NodeGroup) (*pb.NodeGroup, error) {
	return admit(nodeGroupRules, f, sent)
}
