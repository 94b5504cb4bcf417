package restjson

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	_ "cloud.google.com/go/container/apiv1/containerpb"
	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"pgregory.net/rapid"

	"github.com/emulator/emulator/internal/testkit/schematest"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

func declaredTypes() (types []*schema.Message) {
	protoregistry.GlobalTypes.RangeMessages(func(message protoreflect.MessageType) bool {
		name := string(message.Descriptor().FullName())
		if strings.HasPrefix(name, "google.cloud.dataproc.") || strings.HasPrefix(name, "google.container.") {
			types = append(types, schema.Lookup(name))
		}
		return true
	})
	slices.SortFunc(types, func(a, b *schema.Message) int { return strings.Compare(a.Name, b.Name) })
	return types
}

func sameJSON(a, b []byte) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}

func TestAgreesWithProtojson(t *testing.T) {
	types := declaredTypes()
	rapid.Check(t, func(t *rapid.T) {
		maker := schematest.New(t)
		maker.DeclaredOnly = true
		for range 50 {
			typ := schematest.Pick(maker, types...)
			sent, ours, theirs := maker.Message(typ, 30), typ.New(), typ.New()
			if err := protojson.Unmarshal(sent.Append(nil), theirs); err != nil {
				t.Fatalf("protojson refuses the %s %s: %v", typ.Name, sent, err)
			}
			options := protojson.MarshalOptions{UseEnumNumbers: maker.IntN(2) == 0}
			want, _ := options.Marshal(theirs)
			if got := (Dialect{Version: "v1", Numbers: options.UseEnumNumbers}).Marshal(theirs); !sameJSON(got, want) {
				t.Fatalf("a %s prints as\n%s\nand by protojson as\n%s", typ.Name, got, want)
			}
			options.UseProtoNames = true
			respelt, _ := options.Marshal(theirs)
			for _, text := range []jsontree.Value{sent, jsontree.MustParse(string(respelt))} {
				proto.Reset(ours)
				err := Dialect{Version: "v1"}.Unmarshal(text, ours)
				// Equal messages may differ in the bytes inside an Any, so they are compared in print.
				if got, _ := options.Marshal(ours); err != nil || !sameJSON(got, respelt) {
					t.Fatalf("the %s %s reads as\n%s, %v\nand by protojson as\n%s", typ.Name, text, got, err, respelt)
				}
			}
		}
	})
}

var updateRequest = schema.Of(&pb.UpdateClusterRequest{})

func TestTakesWhatProtojsonRefuses(t *testing.T) {
	for sent, want := range map[string]string{
		`{"updateMask": "config.worker_config.num_instances, labels"}`:             `{"updateMask":"config.workerConfig.numInstances,labels"}`,
		`{"updateMask": {"paths": ["labels"]}}`:                                    `{"updateMask":"labels"}`,
		`{"gracefulDecommissionTimeout": {"seconds": 5}}`:                          `{"gracefulDecommissionTimeout":"5s"}`,
		`{"cluster": {"labels": {"a": null, "b": "1", "b": ""}, "config": null}}`:  `{"cluster":{"labels":{"b":""}}}`,
		`{"cluster": {"labels": []}}`:                                              `{"cluster":{}}`,
		`{"cluster": {"config": {"gceClusterConfig": {"tags": "one"}}}}`:           `{"cluster":{"config":{"gceClusterConfig":{"tags":["one"]}}}}`,
		`{"cluster": {"statusHistory": [null, {"state": "error-due-to-update"}]}}`: `{"cluster":{"statusHistory":[{"state":"ERROR_DUE_TO_UPDATE"}]}}`,
	} {
		wire, err := Dialect{}.Wire(updateRequest, jsontree.MustParse(sent))
		if got := (Dialect{}).Print(updateRequest, wire); err != nil || string(got) != want {
			t.Errorf("%s reads as %s, %v; want %s", sent, got, err, want)
		}
	}
}

func TestRefusalsNameThePlace(t *testing.T) {
	for sent, want := range map[string]string{
		`[]`:                                         "Root element must be a message.",
		`{"cluster": {"config": {"nope": 1}}}`:       `Unknown name "nope" at 'cluster.config': Cannot find field.`,
		`{"cluster": {"clusterName": 5}}`:            `Invalid value at 'cluster.cluster_name' (TYPE_STRING), 5`,
		`{"cluster": {"labels": {"a": true}}}`:       `'cluster.labels[0].value' (TYPE_STRING), true`,
		`{"cluster": {"clusterName": ["a"]}}`:        "Proto field is not repeating, cannot start list.",
		`{"cluster": {"clusterName": {}}}`:           "Starting an object on a scalar field",
		`{"cluster": {"status": {"state": "NOPE"}}}`: `(type.googleapis.com/google.cloud.dataproc.v1.ClusterStatus.State), "NOPE"`,
		`{"cluster": {"status": {"state": 100000}}}`: `ClusterStatus.State), 100000`,
		`{"cluster": {"config": {"workerConfig": {"numInstances": 2147483648}}}}`:                                         `(TYPE_INT32), 2147483648`,
		`{"gracefulDecommissionTimeout": "5m"}`:                                                                           "duration must end with 's'",
		`{"gracefulDecommissionTimeout": {"nanos": 2000000000}}`:                                                          "Invalid duration format",
		`{"cluster": {"status": {"stateStartTime": "2024-01-02"}}}`:                                                       "Illegal timestamp format",
		`{"cluster": {"config": {"lifecycleConfig": {"autoDeleteTtl": "1s", "autoDeleteTime": "2024-01-02T00:00:00Z"}}}}`: "oneof field 'ttl' is already set",
	} {
		if _, err := (Dialect{}).Wire(updateRequest, jsontree.MustParse(sent)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", sent, err, want)
		}
	}
}

func TestRetypedRespellsAndKeepsZeros(t *testing.T) {
	sent := jsontree.MustParse(`{"cluster": {"labels": {"n": 1}, "config": {"worker_config": {"num_instances": "0", "preemptibility": 2},
		"softwareConfig": {"imageVersion": 2.10}, "nope": null}}, "graceful_decommission_timeout": "1.50s"}`)
	const want = `{"cluster":{"labels":{"n":"1"},"config":{"workerConfig":{"numInstances":0,"preemptibility":"PREEMPTIBLE"},` +
		`"softwareConfig":{"imageVersion":"2.10"}}},"gracefulDecommissionTimeout":"1.500s"}`
	if got := Retyped(updateRequest, sent).String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzBody(f *testing.F) {
	f.Add([]byte(`{"cluster": {"labels": {"a": "b"}, "config": {"diagnosticBucket": "b"}}, "updateMask": "a_b,cD"}`))
	f.Add([]byte(`{"cluster": {"status": {"state": 2, "stateStartTime": {"seconds": "1"}}}, "gracefulDecommissionTimeout": "-0.5s"}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		sent, err := ParseBody(body)
		Retyped(updateRequest, sent)
		var request pb.UpdateClusterRequest
		if err != nil || (Dialect{}).Unmarshal(sent, &request) != nil {
			return
		}
		if printed := (Dialect{}).Marshal(&request); !json.Valid(printed) {
			t.Fatalf("%q prints as %s", body, printed)
		}
	})
}
