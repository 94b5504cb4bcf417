package issue_test

import (
	"strings"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/triage/issue"
)

func read(t *testing.T, text string) *issue.Issue {
	t.Helper()
	report, err := issue.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestProvider(t *testing.T) {
	const program = "\nnew gcp.container.Cluster(\"c\", {})\n"
	for text, want := range map[string]issue.Provider{
		"Terraform v1.5.7\n+ provider registry.terraform.io/hashicorp/google v5.34.0":        {Version: "5.34.0"},
		"+ provider.google v2.12.0\n+ provider.vault v2.1.0":                                 {Version: "2.12.0"},
		"provider[registry.opentofu.org/hashicorp/google] 4.58.0":                            {Version: "4.58.0"},
		"Provider version --> google (6.16.0)":                                               {Version: "6.16.0"},
		"We run 4.72 of the provider":                                                        {Version: "4.72.0"},
		"* Provider: hashicorp/google-beta v4.82.0":                                          {Version: "4.82.0", Beta: true},
		"hashicorp/google v4.33.0\nhashicorp/google-beta v4.50.0":                            {Version: "4.33.0"},
		"hashicorp/google v4.33.0\nhashicorp/google-beta v4.50.0\n\nprovider = google-beta":  {Version: "4.50.0", Beta: true},
		"hashicorp/google v5.44.0\nhashicorp/google v6.2.0":                                  {Version: "6.2.0"},
		"google 5.1.0\n[someone]\nStill there in hashicorp/google v6.2.0":                    {Version: "5.1.0"},
		"Terraform 1.9.8, provider v6.8.0":                                                   {Version: "6.8.0"},
		"It works with google 4.1.0":                                                         {},
		"seen from v4.56.0 to v4.62.1":                                                       {Constraint: ">= 4.56.0, <= 4.62.1"},
		"google provider 5.x":                                                                {Constraint: "~> 5.0"},
		"`hashicorp/google` ~> 7.0":                                                          {Constraint: "~> 7.0"},
		"terraform {\nrequired_providers {\ngoogle = {\nversion = \">= 5.30, < 6\"\n}\n}\n}": {Constraint: ">= 5.30, < 6"},
		"provider \"google\" {\nversion = \"3.5.0\"\n}":                                      {Version: "3.5.0"},
		"2024-01-02T03:04:05.000Z [DEBUG] provider.terraform-provider-google_v5.9.0_x5: User-Agent: terraform-provider-google/5.9.0": {Version: "5.9.0"},
		"Terraform v1.9.8, GKE 1.30.5, image 2.1.0, provider registry.terraform.io/hashicorp/random v3.6.0":                          {},
		"@pulumi/pulumi 3.55.0\n@pulumi/gcp 8.2.0" + program:                                                                         {IsPulumi: true, Beta: true, Pulumi: "8.2.0"},
		"A user saw this diff under 8.2.0 today" + program:                                                                           {IsPulumi: true, Beta: true, Pulumi: "8.2.0"},
		"[provider=urn:pulumi:providers:gcp::default_8_10_2::5]" + program:                                                           {IsPulumi: true, Beta: true, Pulumi: "8.10.2"},
	} {
		if got := read(t, text).Provider; got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestDate(t *testing.T) {
	for text, want := range map[string]string{
		"It broke on 2020-01-01.\nOpened on 2021-10-14":     "2021-10-14",
		"someone opened this issue on Oct 14, 2021":         "2021-10-14",
		"someone commented 3 September 2024":                "2024-09-03",
		"2023-05-06T07:08:09.000Z [DEBUG] provider: starts": "2023-05-06",
		"a {\n start_time = \"2019-01-01T00:00:00Z\"\n}":    "0001-01-01",
	} {
		if got := read(t, text).Date.Format(time.DateOnly); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestWhetherARebuildIsTheComplaint(t *testing.T) {
	for text, want := range map[string]bool{
		"Adding a taint recreates the pool":                                      true,
		"Expected Behavior\nThe pool is not recreated.\nActual Behavior\nIt is.": true,
		"Expected Behavior\nThe cluster is rebuilt.\nActual Behavior\nNothing.":  false,
		"The update does nothing.\nPlan: 0 to add, 1 to change, 0 to destroy.":   false,
	} {
		if got := read(t, text).ObjectsToRebuild(); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func TestATemplatesWordsAreNotTheReporters(t *testing.T) {
	if read(t, "A diff\n### Panic Output\n<!-- paste the error here -->\n").SpeaksOfFailure() || !read(t, "It ends in an error").SpeaksOfFailure() {
		t.Error("only the second text speaks of a failure")
	}
}

func TestTooMuchTextIsRefused(t *testing.T) {
	for want, text := range map[string]string{
		"limit of 8 MiB": strings.Repeat(strings.Repeat("word ", 2000)+"\n", 900),
		"limit of 2000":  strings.Repeat("a = 1\n", 2001),
	} {
		if _, err := issue.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want the %s", err, want)
		}
	}
}
