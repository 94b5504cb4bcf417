package compat

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

// interfaces lists, by the file of its record, each thing that scripts and other languages rely on.
var interfaces = map[string]func(*testing.T, program) listing{
	"flags.txt": flagsOf, "routes.txt": routesOf, "rules.txt": rulesOf, "output.txt": outputOf,
}

// corrected are the released results that were wrong.
var corrected = []string{
	// Loading these moved the clock of every other project. The project's own part now holds their sum.
	"GET /snapshot?project=p .clockOffsetNanos", "GET /snapshot?project=p .operationTimeNanos",
}

func TestReleasedScriptsStillWork(t *testing.T) {
	for file, list := range interfaces {
		t.Run(file, func(t *testing.T) {
			now := list(t, build(t, thisTree))
			eachRelease(t, func(t *testing.T, records string) {
				released := readListing(t, records, file)
				maps.DeleteFunc(released, func(name, _ string) bool { return slices.Contains(corrected, name) })
				fail(t, released.brokenBy(now))
			})
		})
	}
}

var (
	commandInHelp = regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z]`)
	flagInHelp    = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S+)?  .*?(?: \((default (?:".*"|\S+))\))?$`)
)

func flagsOf(t *testing.T, p program) listing {
	l := listing{}
	for _, command := range commandInHelp.FindAllStringSubmatch(p.output(t, "", "--help"), -1) {
		l[command[1]] = "command"
		for _, m := range flagInHelp.FindAllStringSubmatch(p.output(t, "", command[1], "--help"), -1) {
			short, long, value, fallback := m[1], m[2], m[3], m[4]
			description := "switch"
			if value != "" {
				description = "takes a value"
			}
			if l[command[1]+" "+long] = strings.TrimSuffix(description+", "+fallback, ", "); short != "" {
				l[command[1]+" "+short] = long
			}
		}
	}
	return l
}

func rulesOf(t *testing.T, p program) listing {
	l := listing{}
	for _, r := range jsontree.MustParse(p.output(t, "", "rules", "--json")).Items {
		l[r.Get("id").Text] = "rule"
	}
	return l
}

// pasted is a report whose replay has something to say under every key.
const pasted = `2024-05-06T07:08:09.000Z [DEBUG] provider.terraform-provider-google_v5.0.0: 2024/05/06 07:08:09 [DEBUG] Google API Request Details:
POST /v1/projects/MY_PROJECT/regions/us-central1/clusters?alt=json HTTP/1.1
Host: dataproc.googleapis.com

{"clusterName": "c", "config": {"gceClusterConfig": {"serviceAccountScopes": ["https://www.googleapis.com/auth/bigquery"]}}}

PATCH /v1/projects/p/regions/us-central1/clusters/other?updateMask=config HTTP/1.1
Host: dataproc.googleapis.com

{"config": {}}

HTTP/2.0 400 Bad Request

{"error": {"code": 400, "message": "Something else.", "status": "INVALID_ARGUMENT"}}

POST https://dataproc.googleapis.com/v1/projects/p/regions/us-central1/clusters

{"clusterName": "cut", ...
`

func outputOf(t *testing.T, p program) listing {
	l := listing{}
	for _, line := range []string{"replay - --json", "replay - --json --compare-as-of 2021-01,2026-01", "rules --json"} {
		l.addKeys(line+" ", jsontree.MustParse(p.output(t, pasted, strings.Fields(line)...)))
	}
	return l
}

// googles are the keys under which Google's own messages stand.
var googles = []string{"value", "sent", "stored", "resource", "from", "to", "body", "query", "args", "details"}

var kindNames = map[jsontree.Kind]string{
	jsontree.Bool: "bool", jsontree.Number: "number", jsontree.String: "string", jsontree.Array: "list", jsontree.Object: "object",
}

// addKeys lists the type of each key of an answer.
func (l listing) addKeys(path string, value jsontree.Value) {
	for _, item := range value.Items {
		l.addKeys(path+"[]", item)
	}
	for _, m := range value.Members {
		if slices.Contains(googles, m.Key) {
			l[path+"."+m.Key] = "any"
		} else if m.Value.Exists() {
			l[path+"."+m.Key] = kindNames[m.Value.Kind]
			l.addKeys(path+"."+m.Key, m.Value)
		}
	}
}

// steering uses every control route with each of its parameters and fields. LAST stands for the id in the answer before.
var steering = []call{
	{api: "dataproc", verb: "POST", path: clusters, body: `{"clusterName": "c", "config": {"lifecycleConfig": {"idleDeleteTtl": "86400s"},
		"gceClusterConfig": {"serviceAccountScopes": ["https://www.googleapis.com/auth/bigquery"]}}}`},
	{api: "dataproc", verb: "PATCH", path: clusters + "/c?updateMask=config", body: `{}`},
	{path: "/overview"},
	{path: "/overview?project=p"},
	{path: "/journal?search=scopes&outcome=succeeded&kind=changed&before=2&brief=true"},
	{path: "/resources?search=cluster&pools=true&brief=true"},
	{path: "/resources?name=projects/p/regions/us-central1/clusters/c"},
	{path: "/rules?search=scopes"},
	{verb: "POST", path: "/replay?verdict=true", body: pasted},
	{path: "/"},
	{path: "/healthz"},
	{path: "/ca.pem"},
	{path: "/credentials.json"},
	{path: "/credentials.json?project=p"},
	{path: "/rules"},
	{path: "/journal"},
	{path: "/journal?project=p&writes=true&after=1&last=1"},
	{path: "/resources"},
	{path: "/resources?project=p"},
	{verb: "POST", path: "/drift", body: `{"resource": "projects/p/regions/us-central1/clusters/c", "patch": {"labels": {"a": "b"}}}`},
	{verb: "POST", path: "/clock", body: `{"advance": "1m", "operationTime": "1s"}`},
	{verb: "POST", path: "/clock?project=p", body: `{"project": "p", "advance": "1m", "operationTime": "2s"}`},
	{path: "/clock"},
	{path: "/clock?project=p"},
	{verb: "POST", path: "/faults", body: `{"project": "p", "api": "dataproc", "method": "GetCluster", "resource": "clusters/*", "times": -1,
		"delay": "1ms", "error": {"code": "UNAVAILABLE", "message": "m"}}`},
	{verb: "POST", path: "/faults?project=p", body: `{"preset": "quota"}`},
	{verb: "POST", path: "/faults?project=q", body: `{"failOperation": {"code": "INTERNAL", "message": "m"}}`},
	{verb: "POST", path: "/faults?project=r", body: `{"failJob": {"message": "m"}}`},
	{verb: "POST", path: "/faults?project=s", body: `{"dropConnection": true}`},
	{verb: "DELETE", path: "/faults/LAST"},
	{verb: "DELETE", path: "/faults/unknown"},
	{path: "/faults"},
	{path: "/faults?project=p"},
	{verb: "DELETE", path: "/faults?project=p"},
	{verb: "DELETE", path: "/faults"},
	{path: "/snapshot"},
	{path: "/snapshot?project=p"},
	{verb: "POST", path: "/snapshot", body: `{"format": "emulator-snapshot", "version": 1, "projects": [{"id": "q"}]}`},
	{verb: "POST", path: "/replay?asOf=2024-05", body: pasted},
	{verb: "POST", path: "/reset?project=p"},
	{verb: "POST", path: "/reset?project=q", body: `{"project": "q"}`},
	{verb: "POST", path: "/reset"},
}

func routesOf(t *testing.T, p program) listing {
	l, s, last := listing{}, p.serve(t), ""
	for _, c := range steering {
		name := c.String()
		c.path = strings.Replace(c.path, "LAST", last, 1)
		status, answer := s.try(c)
		if last = answer.Get("id").Text; c.api == "" {
			l[name] = strconv.Itoa(status)
			l.addKeys(name+" ", answer)
		}
	}
	return l
}

// A route that steering leaves out would be missing from the next release's record.
func unsteeredRoutes(s served) (missing []string) {
	_, refusal := s.try(call{path: "/no-such-route"})
	_, routes, _ := strings.Cut(refusal.At("error.message").Text, "there are: ")
	for route := range strings.SplitSeq(strings.TrimSuffix(routes, "."), ", ") {
		if !slices.ContainsFunc(steering, func(c call) bool {
			path, _, _ := strings.Cut(strings.Replace(c.path, "LAST", "{id}", 1), "?")
			return cmp.Or(c.verb, "GET")+" "+path == route
		}) {
			missing = append(missing, "steering does not use the route "+route)
		}
	}
	return missing
}
