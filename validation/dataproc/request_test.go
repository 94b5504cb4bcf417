package dataproc

import (
	"strings"
	"testing"
)

func TestRequests(t *testing.T) {
	checkVerdicts(t, map[string]verdicts{
		"region":         {book.CheckRegion("global"), book.CheckRegion(""), validRegion, "Region '' is invalid. Please see"},
		"zone as region": {book.CheckRegion("mars-north7"), book.CheckRegion("us-central1-a"), validRegion, "is invalid"},
		"endpoint": {
			book.CheckEndpoint(region, region), book.CheckEndpoint("global", region), regionalEndpoint,
			"Region 'us-central1' specified in request does not match endpoint region 'global'.",
		},
		"request id": {book.CheckRequestID(strings.Repeat("a", 40)), book.CheckRequestID(strings.Repeat("a", 41)), requestIDs, "at most 40"},
	})
}
