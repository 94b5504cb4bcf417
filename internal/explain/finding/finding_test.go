package finding_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"github.com/google/go-cmp/cmp"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

type rules = rule.List[rule.Facts, *pb.Cluster]

// sets is a rule that puts a value at a path; with "" it clears the path.
func sets(id, path, literal string) rule.Rule[rule.Facts, *pb.Cluster] {
	return rule.Rule[rule.Facts, *pb.Cluster]{Info: rule.Info{ID: id}, Apply: func(_ rule.Facts, c *pb.Cluster) {
		if field.Clear(c, path); literal != "" {
			field.SetJSON(c, path, literal)
		}
	}}
}

func account(notes *finding.Notes, sent string) (lines []string) {
	request := jsontree.Record().With("cluster", jsontree.MustParse(sent))
	for _, f := range notes.Account(schema.Of(&pb.CreateClusterRequest{}), request, "v1").Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s>%s %s", f.Kind, f.Field, f.Sent, f.Stored, f.Rule))
	}
	return lines
}

func TestFindings(t *testing.T) {
	const bucket = "config.configBucket"
	for name, tc := range map[string]struct {
		sent   string
		before *pb.Cluster
		rules  rules
		want   []string
	}{
		"nothing happened":   {sent: `{"config": {"config_bucket": "b"}}`},
		"a zero is not lost": {sent: `{"config": {"tempBucket": "", "initializationActions": []}}`},
		"the server's own":   {sent: `{}`, rules: rules{sets("r", "clusterUuid", `"u"`)}},
		"defaulted":          {sent: `{}`, rules: rules{sets("r", "projectId", `"p"`)}, want: []string{`defaulted projectId >"p" r`}},
		"dropped": {
			sent: `{"projectId": "p"}`, rules: rules{sets("r", "projectId", "")}, want: []string{`dropped projectId "p"> r`},
		},
		"a map's entries, each by its rule": {
			sent:  `{"labels": {"a": "1", "b": "2"}}`,
			rules: rules{sets("first", "labels", `{"a": "0", "b": "2"}`), sets("second", "labels", `{"a": "0"}`)},
			want:  []string{`changed labels["a"] "1">"0" first`, `dropped labels["b"] "2"> second`},
		},
		"a filled block": {
			sent: `{"config": {}}`, rules: rules{sets("r", bucket, `"b"`)}, want: []string{`changed config {}>{"configBucket":"b"} r`},
		},
		"a key added to a map": {
			sent: `{"labels": {"a": ""}}`, rules: rules{sets("r", "labels", `{"a": "", "b": "c"}`)},
			want: []string{`changed labels {"a":""}>{"a":"","b":"c"} r`},
		},
		"the rule after the last undoing": {
			sent:  `{"config": {"configBucket": "a"}}`,
			rules: rules{sets("first", bucket, `"b"`), sets("undo", bucket, `"a"`), sets("last", bucket, `"c"`)},
			want:  []string{`changed config.configBucket "a">"c" last`},
		},
		"outside the mask": {
			sent: `{"projectId": "new"}`, before: &pb.Cluster{ProjectId: "old", ClusterName: "c"},
			want: []string{`ignored projectId "new">"old" mask`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			start, write := &pb.Cluster{}, finding.Write{Sent: finding.Whole("cluster")}
			if err := (restjson.Dialect{}).Unmarshal(jsontree.MustParse(tc.sent), start); err != nil {
				t.Fatal(err)
			}
			if tc.before != nil {
				start, write.Before, write.Mask, write.Unapplied = tc.before, tc.before, []string{"labels"}, "mask"
			}
			var notes finding.Notes
			if _, err := finding.Explain(&notes, write, rule.Facts{}, func(f rule.Facts) (*pb.Cluster, error) {
				return tc.rules.Result(f, start, nil)
			}); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(tc.want, account(&notes, tc.sent)); diff != "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAHugeResourceIsComparedButNotTraced(t *testing.T) {
	for name, tc := range map[string]struct {
		keys, valueBytes int
		rule             string
	}{
		"49,000 values": {49_000, 0, "r"},
		"51,000 values": {51_000, 0, "emulator.too-large-to-trace"},
		"under 2 MiB":   {1, 2<<20 - 100, "r"},
		"over 2 MiB":    {1, 2 << 20, "emulator.too-large-to-trace"},
	} {
		t.Run(name, func(t *testing.T) {
			sent := &pb.Cluster{}
			for i := range tc.keys {
				field.Put(&sent.Labels, strconv.Itoa(i), strings.Repeat("v", tc.valueBytes))
			}
			var notes finding.Notes
			if _, err := finding.Explain(&notes, finding.Write{Sent: finding.Whole("cluster")}, rule.Facts{},
				func(f rule.Facts) (*pb.Cluster, error) {
					return rules{sets("r", "projectId", `"p"`)}.Result(f, sent, nil)
				}); err != nil {
				t.Fatal(err)
			}
			got := account(&notes, string(restjson.Dialect{}.Marshal(sent)))
			if diff := cmp.Diff([]string{`defaulted projectId >"p" ` + tc.rule}, got); diff != "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
		})
	}
}

func TestARefusalNamesItsRuleAndValue(t *testing.T) {
	for want, refusal := range map[string]*apierror.Error{
		`rejected cluster.projectId "p"> r`: rule.Info{ID: "r"}.Refuse(apierror.Invalidf("No.").At("cluster.projectId")),
		`rejected  > api.not-found`:         apierror.NotFoundf("Gone."),
	} {
		var notes finding.Notes
		notes.Rejected(refusal)
		if diff := cmp.Diff([]string{want}, account(&notes, `{"projectId": "p"}`)); diff != "" {
			t.Errorf("findings (-want +got):\n%s", diff)
		}
	}
}
