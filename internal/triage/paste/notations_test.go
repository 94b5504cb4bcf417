package paste_test

import (
	"strings"
	"testing"
)

func TestOneBodyInManyNotations(t *testing.T) {
	const want = `{"clusterName":"c","config":{"gceClusterConfig":{"tags":["a","b"]}}}`
	escaped := strings.ReplaceAll(want, `"`, `\"`)
	cases := map[string]reading{}
	for name, text := range map[string]string{
		"curly quotes":       create + `{“clusterName”: “c”, "config”: {‘gceClusterConfig’: {"tags": ["a", "b",],},}}`,
		"Windows-1252":       create + strings.Replace(want, `"c"`, "\x93c\x94", 1),
		"CR alone":           "POST " + clusters + "\rHost: dataproc.googleapis.com\r\r" + want,
		"chunks":             create + "Transfer-Encoding: chunked\n\na\n" + want[:10] + "\n3a\n" + want[10:] + "\n0\n",
		"entities":           create + strings.ReplaceAll(want, `"`, "&quot;"),
		"comments":           create + "{ // first\n/* second */ # third\n" + want[1:],
		"Python's bytes":     create + "b'" + want + "'",
		"chatter in between": create + want[:19] + "\n[DEBUG] waiting\na.b: Still creating... [10s elapsed]\n" + want[19:],
		"bare colours":       "[0m[1m" + create + want,
		"curly curl":         "curl –d ‘" + want + "’ “" + clusters + "”",
		"PowerShell":         "PS C:\\> curl.exe `\n -d '" + escaped + "' `\n " + clusters,
		"cmd.exe's variable": "set NAME=c\ncurl ^\n -d \"" + strings.Replace(escaped, `"c\`, `"%NAME%\`, 1) + "\" " + clusters,
		"a pipe":             "echo '" + want + "' | curl -d @- " + clusters,
		"a here-string":      "curl -d @- " + clusters + " <<< '" + want + "'",
		"a written file":     "cat > b.json <<END\n" + want + "\nEND\ncurl -d @b.json " + clusters,
		"a piped file":       "tee b.json <<END\n" + want + "\nEND\ncat b.json | curl -d @- " + clusters,
		"a substitution":     "curl " + clusters + " -d \"$(cat <<END\n" + want + "\nEND\n)\"",
		"dollar quotes":      "curl " + clusters + " --data-raw $'" + strings.Replace(want, ",", `,\n`, 1) + "'",
		"a variable":         "BODY='" + want + "'\ncurl --json \"$BODY\" " + clusters,
		"curl -v":            "curl -v -d '" + want + "' " + clusters + "\n> POST " + clusters + " HTTP/2\n",
		"body before curl":   want + "\n\ncurl -d @request.json " + clusters,
		"an excerpt":         create + want + "\nThat is:\n" + `{"gceClusterConfig": {"tags": ["a"]}}`,
		"a HAR entry":        `{"request": {"method": "POST", "url": "` + clusters + `", "postData": {"text": "` + escaped + `"}}}`,
		"a wrapped Go map":   pulumi + "\nmap[clusterName:c config:map[gceClusterConfig:map[tags:[a\n   b]]]]",
		"YAML with tabs":     "clusterName: c\nconfig:\n\tgceClusterConfig:\n\t\ttags:\n\t\t- a\n\t\t- ‘b’\n",
		"one line of proto":  `sending cluster_name:"c" config:{gce_cluster_config:{tags:"a" tags:"b"}}`,
		"old proto text":     `cluster_name:"c" config:<gce_cluster_config:<tags:"a" tags:"b" > >`,
		"constructors":       "c = dataproc.Cluster(\n cluster_name='c', config=ClusterConfig(gce_cluster_config={'tags': ('a', 'b')}))",
		"shorthand":          "const clusterName = 'c';\nsend({clusterName, config: {gceClusterConfig: {tags: ['a', 'b']}}})",
		"no outer braces":    want[1 : len(want)-1],
	} {
		cases[name] = reading{text, want}
	}
	check(t, body, cases)
}

// What only running the code could tell stays as it is written, and is a placeholder to replay.
func TestExpressions(t *testing.T) {
	cases := map[string]reading{}
	for source, want := range map[string]string{
		`"a" "b"`:                          `"ab"`,
		"(\"a\"\n \"b\")":                  `"ab"`,
		`"a-" + known`:                     `"a-k"`,
		`"a-" + unknown`:                   `"a-${unknown}"`,
		`f"{known}-{unknown}"`:             `"k-{unknown}"`,
		"`${known}`":                       `"k"`,
		"'''a\nb'''":                       `"a\nb"`,
		`r"a\n"`:                           `"a\\n"`,
		`"\u00e9\ud83d\ude00\303\251\/\q"`: `"é😀é/\\q"`,
		"60 * 60 * 2":                      "7200",
		"0 * 60":                           "0",
		"1_000L":                           "1000",
		"1e+3":                             "1e+3",
		"True":                             "true",
		"<Component.JUPYTER: 1>":           `"Component.JUPYTER"`,
		"dict(a=1)":                        `{"a":1}`,
		"timedelta(days=1, hours=1.5)":     `"91800s"`,
		"timedelta(milliseconds=1500)":     `"1.5s"`,
		"timedelta(minutes=n)":             `"timedelta(minutes=n)"`,
		"timedelta(1)":                     `"timedelta(1)"`,
		"1.5 * 60":                         `"1.5 * 60"`,
		"4294967297 * 4294967297":          `"4294967297 * 4294967297"`,
		"os.environ['A']":                  `"os.environ['A']"`,
		"'%s-%s' % (a, b)":                 `"'%s-%s' % (a, b)"`,
		"'a' if b else 'c'":                `"'a' if b else 'c'"`,
	} {
		cases[source] = reading{"known = 'k'\n" + create + "{'v': " + source + ", 'w': 1}", `{"v":` + want + `,"w":1}`}
	}
	check(t, body, cases)
}

func TestProtoShapesBecomeJSON(t *testing.T) {
	const lifecycle = `{"config":{"lifecycleConfig":`
	check(t, body, map[string]reading{
		"a duration": {
			"config { lifecycle_config { idle_delete_ttl { seconds: 1 nanos: 500000000 } } }",
			lifecycle + `{"idleDeleteTtl":"1.500s"}}}`,
		},
		"a variable": {"config { lifecycle_config { idle_delete_ttl { seconds: TTL } } }", lifecycle + `{"idleDeleteTtl":"TTL"}}}`},
		"a timestamp": {
			"config { lifecycle_config { auto_delete_time { seconds: 86400 } } }",
			lifecycle + `{"autoDeleteTime":"1970-01-02T00:00:00Z"}}}`,
		},
		"map entries": {`config {} labels { key: "a" value: "b" } labels { key: "c" }`, `{"config":{},"labels":{"a":"b","c":""}}`},
		"an enum": {
			"{'config': {'software_config': {'optional_components': [Component.JUPYTER]}}}",
			`{"config":{"softwareConfig":{"optionalComponents":["JUPYTER"]}}}`,
		},
		"None":          {"{'cluster_name': 'c', 'config': {}, 'labels': None}", `{"clusterName":"c","config":{}}`},
		"masked blocks": {create + `{"config": {"workerConfig": ***}, "labels": ***}`, `{"config":{"workerConfig":{}},"labels":{}}`},
		"a key named debug": {
			"config:\n  gceClusterConfig:\n    metadata:\n      debug: 'on'\n", `{"config":{"gceClusterConfig":{"metadata":{"debug":"on"}}}}`,
		},
	})
}

func TestGoMapsSplitByFieldsAndOrder(t *testing.T) {
	const gce = `{"config":{"gceClusterConfig":`
	check(t, body, map[string]reading{
		"properties": {
			pulumi + "map[config:map[softwareConfig:map[properties:map[spark:a.b:-Da -Db yarn:c:gs://d]]]]",
			`{"config":{"softwareConfig":{"properties":{"spark:a.b":"-Da -Db","yarn:c":"gs://d"}}}}`,
		},
		"a script": {
			pulumi + "map[config:map[gceClusterConfig:map[metadata:map[run:echo a:b [c] https://d then:e]]]]",
			gce + `{"metadata":{"run":"echo a:b [c] https://d","then":"e"}}}}`,
		},
		"types": {
			pulumi + "map[config:map[gceClusterConfig:map[internalIpOnly:true tags:[1]] workerConfig:map[numInstances:2]]]",
			gce + `{"internalIpOnly":true,"tags":["1"]},"workerConfig":{"numInstances":2}}}`,
		},
		"nil": {pulumi + "map[clusterName:c labels:<nil>]", `{"clusterName":"c"}`},
	})
}
