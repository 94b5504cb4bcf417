package dataproc

import (
	"strings"
	"testing"
)

func TestRequests(t *testing.T) {
	checkVerdicts(t, map[string]verdicts{
		"region":         {CheckRegion("global"), CheckRegion(""), validRegion, "Region '' is invalid. Please see"},
		"zone as region": {CheckRegion("mars-north7"), CheckRegion("us-central1-a"), validRegion, "is invalid"},
		"endpoint": {
			CheckEndpoint(region, region), CheckEndpoint("global", region), regionalEndpoint,
			"Region 'us-central1' specified in request does not match endpoint region 'global'.",
		},
		"request id": {CheckRequestID(strings.Repeat("a", 40)), CheckRequestID(strings.Repeat("a", 41)), requestIDs, "at most 40"},
	})
}
