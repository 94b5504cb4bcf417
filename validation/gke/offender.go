package gke

import (
	"regexp"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

// Rules name the field at fault in the resource as they see it. This file leads from there back to what the client sent.

// origins lists the other fields that a value may have come from, or that may have made it wrong.
var origins = []struct {
	path  func() *regexp.Regexp
	other string
}{
	{lazy.Regexp(`diskSizeGb$`), "bootDisk.sizeGb"},
	{lazy.Regexp(`workloadPool$`), "identityNamespace"},
	{lazy.Regexp(`^config\.linuxNodeConfig\.cgroupMode$`), "version"},
	{lazy.Regexp(`^` + regexp.QuoteMeta(authorized)), "masterAuthorizedNetworksConfig"},
	{lazy.Regexp(`^nodePools\[\d+\]\.maxPodsConstraint`), "defaultMaxPodsConstraint"},
	{lazy.Regexp(`^nodePools\[0\]\.config`), "nodeConfig"},
	{lazy.Regexp(`^nodePools\[0\]\.initialNodeCount`), "initialNodeCount"},
}

// withOrigins returns a path and those that origins leads to from it.
func withOrigins(path string) []string {
	paths := []string{path}
	for _, origin := range origins {
		for _, known := range paths {
			if origin.path().MatchString(known) {
				paths = append(paths, origin.path().ReplaceAllLiteralString(known, origin.other))
			}
		}
	}
	return paths
}

// likeliest picks the path at which the refused value was sent, or else the one with the fewest steps missing.
func likeliest(paths []string, sent, refused jsontree.Value) (best string) {
	fewest := 0
	for _, written := range paths {
		path, missing := jsontree.ParsePath(written), 0
		if value := sent.Follow(path); value.Exists() && value.Text == refused.Text {
			return written
		}
		for missing < len(path) && !sent.Follow(path[:len(path)-missing]).Exists() {
			missing++
		}
		if best == "" || missing < fewest {
			best, fewest = written, missing
		}
	}
	return best
}

func tree(m proto.Message) jsontree.Value { return restjson.Dialect{}.Tree(m) }

// inResource makes the refusal of a create name a field of the resource as it was sent.
func inResource(err error, sent, result proto.Message) error {
	return rule.Relocate(err, func(path string) string {
		if paths := withOrigins(path); len(paths) > 1 {
			return likeliest(paths, tree(sent), tree(result).At(path))
		}
		return path
	})
}

// inRequest makes the refusal of an update name a field of its request.
func inRequest(err error, request, result proto.Message, rows []landing, landed []finding.Mapping) error {
	return rule.Relocate(err, func(path string) string {
		if path == "" || request == nil {
			return path
		}
		prefix, first := prefixOf(request), jsontree.ParsePath(path)[0].Key
		if first+"." == prefix || (prefix == "" && schema.Of(request).Field(first) != nil) {
			return path
		}
		var paths []string
		for _, inResource := range withOrigins(path) {
			for _, m := range landed {
				if jsontree.ParsePath(inResource).Within(jsontree.ParsePath(m.To)) {
					paths = append(paths, m.From+strings.TrimPrefix(inResource, m.To))
				}
			}
		}
		switch {
		case paths != nil:
			sent := jsontree.Record().Put(jsontree.ParsePath(prefix), tree(request))
			return likeliest(paths, sent, tree(result).At(path))
		case len(rows) == 1: // what was stored is at odds with the one field that was sent
			return prefix + rows[0].source()
		default:
			return path
		}
	})
}
