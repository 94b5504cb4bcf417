package dataproc

import (
	"testing"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestSessionTemplates(t *testing.T) {
	stored := ruletest.Parse[pb.SessionTemplate](t, `{"uuid": "u", "createTime": "2026-01-01T00:00:00Z", "description": "old"}`)
	ruletest.Run(t, func(common rule.Facts, sent *pb.SessionTemplate) (*pb.SessionTemplate, error) {
		return book.PutSessionTemplate(facts{Facts: common, Region: region, ID: "t", Template: stored}, sent)
	}, cases{"replaced whole, with no defaults": {
		Rule: "dataproc.session-template.identity", Sent: `{"runtimeConfig": {"version": "2.2"}}`,
		Want: want{
			"uuid": `"u"`, "createTime": `"2026-01-01T00:00:00Z"`, "updateTime": `"2026-12-01T12:00:00Z"`,
			"description": "", "runtimeConfig": `{"version": "2.2"}`, "environmentConfig": "",
		},
	}})
}
