package dataproc_test

import "testing"

func TestRequestIDs(t *testing.T) {
	e := start(t)
	for _, request := range []struct{ verb, path, body, result string }{
		{"POST", regional + "/clusters?requestId=r", `{"clusterName": "c"}`, "name"},
		{"POST", regional + "/jobs:submit", `{"requestId": "r", "job": {"placement": {"clusterName": "c"}, "pigJob": {}}}`, "jobUuid"},
		{"POST", located + "/batches?requestId=r", `{"sparkBatch": {}}`, "name"},
		{"DELETE", clusterC + "?requestId=r", "", "name"},
	} {
		first := e.Do(request.verb, request.path, request.body).Get(request.result).Text
		e.Do(request.verb, request.path, request.body).Has(want{request.result: quoted(first)})
	}
	e.gone(clusterC)
	e.Try("POST", regional+"/clusters?requestId=a.b", `{"clusterName": "c"}`).Refused(400, "Request id 'a.b'")

	e.Try("POST", regional+"/clusters?requestId=retried", `{"clusterName": "C"}`).Refused(400, "must match pattern")
	e.Do("POST", regional+"/clusters?requestId=retried", `{"clusterName": "c"}`)
	e.stateIs(clusterC, "RUNNING")
}
