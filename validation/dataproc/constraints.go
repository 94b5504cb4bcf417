package dataproc

import (
	"slices"
	"strings"
	"sync"
	"time"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/rule"
)

// constraints are tried on what a create sent and on what an update leaves, once the rules have passed it.
var constraints = sync.OnceValue(func() *constraint.Table {
	return constraint.NewTable(slices.Concat(softwareConstraints, machineConstraints, generalConstraints)...)
})

var softwareConstraints = slices.Concat(
	[]constraint.Group{kerberosComponentConstraints, nodeLabelConstraints, metadataConstraints, multiTenantConstraints},
	serverlessConstraints, sparkConstraints,
)

var machineConstraints = []constraint.Group{flexibleConstraints, multiZoneConstraints}

// generalConstraints hold whatever the image and the machine family.
var generalConstraints = slices.Concat(
	configConstraints, groupConstraints, gkePoolConstraints, jobConstraints, workloadConstraints, templateConstraints,
	policyConstraints, requestConstraints, []constraint.Group{lifetimeConstraints, nestedLabelConstraints, nodeGroupConstraints},
)

// admit returns what a list of rules makes of a new resource, unless what was sent breaks a row.
func admit[T proto.Message](rules rule.List[facts, T], f facts, sent T) (T, error) {
	result, err := rules.Result(f, sent, joinFaults)
	if err != nil {
		return result, err
	}
	return result, constraints().Check(subject(f, sent, result), joinFaults)
}

// checkRows tries the rows on a value that no rule has completed.
func checkRows(f facts, value proto.Message) error {
	return constraints().Check(subject(f, value, nil), joinFaults)
}

// subject places a value in its surroundings: the resource as the rules left it, or else f.Cluster.
func subject(f facts, value, result proto.Message) constraint.Subject {
	s, cluster := constraint.Subject{Value: value, Era: f.Era}, f.Cluster
	switch completed := result.(type) {
	case *pb.Cluster:
		cluster = completed
	case interface{ GetRuntimeConfig() *pb.RuntimeConfig }:
		s.Version = completed.GetRuntimeConfig().GetVersion()
	}
	if cluster != nil {
		s.Cluster, s.Version = cluster, cluster.GetConfig().GetSoftwareConfig().GetImageVersion()
	}
	return s
}

// onCreate is for rows that a stored cluster may break: it has a zone, groups and disks however it was described.
var onCreate = constraint.Not(constraint.Updating)

// isSent holds where a field is on the wire, even as a zero.
func isSent(path string) constraint.Condition {
	return constraint.Where(path+" is sent", func(s constraint.Site) bool { return s.Get(path).Exists() })
}

// notZero refuses a zero in a field that keeps it apart from no value. Other rows pass over zeros.
func notZero(name string) constraint.Row {
	_, path, _ := strings.Cut(name, ".")
	return constraint.Row{Field: name, Must: constraint.Required, When: isSent(path), Says: path + " must not be zero."}
}

// sentEvenIfZero requires a field whose zero is a value like any other.
func sentEvenIfZero(name string) constraint.Row {
	_, path, _ := strings.Cut(name, ".")
	return constraint.Row{Field: name, Must: constraint.Required, When: constraint.Not(isSent(path)), Says: path + " must be set."}
}

// lasting bounds a duration that may be left out, but not be zero.
func lasting(name string, least, most time.Duration) []constraint.Row {
	return []constraint.Row{{Field: name, Must: constraint.Lasts(least, most)}, notZero(name)}
}

// onEach asks the same of several fields.
func onEach(must constraint.Test, fields ...string) []constraint.Row {
	rows := make([]constraint.Row, len(fields))
	for i, name := range fields {
		rows[i] = constraint.Row{Field: name, Must: must}
	}
	return rows
}
