package dataproc_test

import (
	"testing"
)

func TestSessionTemplates(t *testing.T) {
	e := start(t)
	const name = "projects/p/locations/us-central1/sessionTemplates/t"
	const fromTemplate = `{"sessionTemplate": "https://www.googleapis.com/compute/v1/` + name + `"}`
	e.Try("POST", newSession, fromTemplate).Refused(404, "Not found: Session Template "+name)
	uuid := e.Do("POST", located+"/sessionTemplates", `{"name": "`+name+`", "description": "old"}`).Get("uuid")
	e.Do("PATCH", "/v1/"+name, `{"labels": {"a": "b"}}`).Has(want{"uuid": uuid.String(), "description": ""})
	e.each(e.Get(located+"/sessionTemplates"), "sessionTemplates", "labels.a", "b")
	e.Do("POST", newSession, fromTemplate)
	e.Get(mine).Has(want{"labels.a": `"b"`})
	e.Do("DELETE", "/v1/"+name, "")
	e.gone("/v1/" + name)
}
