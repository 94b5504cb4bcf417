package dataproc_test

import (
	"testing"
)

func TestTemplateVersions(t *testing.T) {
	e := start(t)
	e.Do("POST", located+"/workflowTemplates", `{"id": "flow", `+managed+`}`)
	e.Try("POST", regional+"/workflowTemplates", `{"id": "flow"}`).Refused(409, "Already exists")
	e.Do("POST", flow+":instantiate", `{"version": 1}`)
	e.Do("PUT", flow, `{"version": 1}`)
	e.Do("PUT", flow, `{"version": 2}`)
	e.Try("PUT", flow, `{"version": 2}`).Refused(409, "current version 3")
	e.each(e.Get(regional+"/workflowTemplates"), "templates", "version", "3")

	e.Get(flow + "?version=1").Has(want{"jobs[0].stepId": `"last"`})
	e.gone(flow + "?version=2") // never instantiated
	e.Try("POST", flow+":instantiate", "{}").Refused(400, "at least one job")
	e.Try("DELETE", flow+"?version=1", "").Refused(409, "current version 3")
	e.Do("DELETE", flow+"?version=3", "")
	e.gone(flow + "?version=1")
}
