package server_test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/emulator/emulator/internal/front/api"
)

func testdata(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile("../testdata/snapshots/" + name)
	check(t, err)
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func TestASnapshotOfOneProjectRestoresOnlyThat(t *testing.T) {
	r := start(t)
	empty := r.control.Get("/_emulator/snapshot?project=p").Body
	r.dataproc.Do("POST", clusters, `{"clusterName": "early"}`)
	early := r.control.Get("/_emulator/snapshot?project=p").Has(want{"format": `"emulator-snapshot"`, "version": "1"}).Body
	r.dataproc.Do("POST", clusters, `{"clusterName": "late"}`)
	r.dataproc.Do("POST", otherClusters, `{"clusterName": "other"}`)
	r.control.Do("POST", "/_emulator/snapshot", early)
	r.dataproc.Get(clusters).Has(want{"clusters[0].clusterName": `"early"`, "clusters[1]": ""})
	r.control.Do("POST", "/_emulator/snapshot", empty)
	r.dataproc.Get(clusters).Has(want{"clusters": ""})
	r.dataproc.Get(otherClusters + "/other")
}

func TestABadFileIsRefusedByCauseAndChangesNothing(t *testing.T) {
	r := start(t)
	r.dataproc.With(api.OperationTimeHeader, "1m").Do("POST", clusters, `{"clusterName": "saved"}`)
	good, described := r.snapshot(), testdata(t, "dataproc-describe.yaml")
	r.dataproc.Do("POST", clusters, `{"clusterName": "later"}`)
	before := r.snapshot()
	with := func(old, edited string) string { return strings.Replace(good, old, edited, 1) }
	for message, file := range map[string]string{
		"it is empty":                          " \n",
		"damaged at line":                      good[:len(good)/2],
		"version 2, and this emulator reads":   with(`"version": 1`, `"version": 2, "newer": true`),
		`lacks "version"`:                      with(`"version": 1,`, ``),
		`unknown field "objcets"`:              with(`"objects"`, `"objcets"`),
		`unknown kind "dataproc.kluster"`:      with(`"dataproc.cluster"`, `"dataproc.kluster"`),
		`unknown kind of event`:                with(`"dataproc.operation-ends"`, `"nothing"`),
		`saved: Invalid JSON payload received`: with(`"clusterUuid"`, `"clusterId"`),
		`project "p" is there twice`:           with(`"projects": [`, `"projects": [{"id": "p"},`),
		"100 years":                            with(`"id": "p",`, `"id": "p", "clockOffsetNanos": -1,`),
		"not valid JSON at line 2":             "{\n\"clusterName\" \"c\"}",
		"neither JSON nor YAML":                "a: [",
		"no YAML document":                     "# nothing\n",
		"neither a snapshot nor a resource":    "NAME  PLATFORM  STATUS\netl   GCE       RUNNING\n",
		"so it is a request":                   `{"clusterName": "c", "projectId": "p"}`,
		`"RUNNING."`:                           strings.Replace(described, "RUNNING", "RUNNING.", 1),
		"put --- between documents":            described + described,
		"resource 2 of 2":                      described + "---\nname: nothing\n",
	} {
		r.control.Try("POST", "/_emulator/snapshot", file).Refused(400, message)
		if r.snapshot() != before {
			t.Fatalf("%s: the state changed", message)
		}
	}
}

func TestGcloudsOutputLoadsHoweverItWasSaved(t *testing.T) {
	windows := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for way, save := range map[string]func(string) string{
		"as printed":        func(text string) string { return text },
		"by Notepad":        func(text string) string { return "\ufeff" + windows(text) },
		"from a web page":   strings.NewReplacer("  ", "\u00a0\u00a0").Replace,
		"by a YAML library": strings.NewReplacer("'2024-05-06T07:08:09.123456Z'", "2024-05-06 07:08:09.123456+00:00").Replace,
		"by PowerShell": func(text string) string {
			saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows(text))
			return saved
		},
	} {
		t.Run(way, func(t *testing.T) {
			r := start(t)
			for _, name := range []string{"dataproc-describe.yaml", "gke-list.json"} {
				r.control.Do("POST", "/_emulator/snapshot", save(testdata(t, name)))
			}
			r.dataproc.Get(clusters + "/etl").Has(want{
				"labels.year": `"2024"`, "config.gceClusterConfig.metadata.greeting": `"grüß dich"`, "config.workerConfig.numInstances": "2",
			})
			r.gke.Get(gkeClusters + "/web").Has(want{"description": `"grüß dich"`, "nodePools[0].config.machineType": `"e2-medium"`})

			r.dataproc.Do("PATCH", clusters+"/etl?updateMask=config.worker_config.num_instances", `{"config": {"workerConfig": {"numInstances": 3}}}`)
			r.gke.Do("POST", gkeClusters+"/web/nodePools/default-pool:setSize", `{"nodeCount": 5}`)
			r.gke.API("compute").Get("/compute/v1/projects/p/zones/us-central1-a/instanceGroupManagers").Has(want{"items[0].targetSize": "5"})
		})
	}
}
