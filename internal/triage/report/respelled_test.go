package report_test

import (
	"testing"

	"github.com/emulator/emulator/internal/triage/report"
)

func TestIsRespelling(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"default", "https://www.googleapis.com/compute/v1/projects/p/global/networks/default"}: true,
		{"projects/p/global/networks/vpc", "vpc"}:                                               true,
		{"2.2-debian12", "2.2.88-debian12"}:                                                     true,
		{"1.30", "1.30.5-gke.1014001"}:                                                          true,
		{"latest", "1.30.5-gke.1014001"}:                                                        true,
		{"cos_containerd", "COS_CONTAINERD"}:                                                    true,
		{"2030-01-01T01:00:00+01:00", "2030-01-01T00:00:00Z"}:                                   true,
		{"1.3", "1.30.5-gke.1014001"}:                                                           false,
		{"2.2-ubuntu22", "2.2.88-debian12"}:                                                     false,
		{"vpc", "projects/p/global/networks/default"}:                                           false,
		{"10.0.0.0/14", "10.4.0.0/14"}:                                                          false,
		{"/14", "10.4.0.0/14"}:                                                                  true,
		{"", "COS_CONTAINERD"}:                                                                  false,
	} {
		if got := report.IsRespelling(pair[0], pair[1]); got != want {
			t.Errorf("%q as %q: got %t", pair[0], pair[1], got)
		}
	}
}
