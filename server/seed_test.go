package server_test

import (
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/server"
)

// transcript returns the bytes of many answers, over both protocols.
func transcript(t *testing.T, options server.Options, busyElsewhere bool) (text string) {
	r := startWith(t, options)
	if busyElsewhere {
		r.dataproc.Do("POST", otherClusters, `{"clusterName": "c"}`)
	}
	r.makeEverything()
	for _, answer := range append(r.readEverything(), r.gke.Try("GET", gkeClusters+"/missing", "")) {
		text += answer.Body
	}
	for _, call := range [][2]string{
		{createCluster, newCluster}, {"ClusterController/GetCluster", theCluster}, {createGKECluster, newGKECluster},
		{"ClusterManager/ListClusters", `{"parent": "projects/p/locations/-"}`},
		{"Operations/ListOperations", `{"name": "projects/p/regions/us-central1/operations"}`},
	} {
		rpc := findRPC(call[0])
		request, raw := rpc.input.New(), &emptypb.Empty{} // it keeps the answer's bytes as unknown fields
		check(t, restjson.Dialect{}.Unmarshal(jsontree.MustParse(call[1]), request))
		check(t, r.conn.Invoke(t.Context(), rpc.fullMethod, request, raw, grpc.WaitForReady(true)))
		text += string(raw.ProtoReflect().GetUnknown())
	}
	return text
}

func TestASeedAndAFixedClockRepeatAnswersByteForByte(t *testing.T) {
	first := transcript(t, repeatable, false)
	for _, busyElsewhere := range []bool{false, true} {
		if again := transcript(t, repeatable, busyElsewhere); again != first {
			t.Errorf("a second run differs: %s", firstDifference(first, again))
		}
	}
	for _, seed := range []*int64{new(int64(8)), nil} {
		if transcript(t, server.Options{Seed: seed, FixedTime: repeatable.FixedTime}, false) == first {
			t.Error("another seed gives the same answers")
		}
	}
}
