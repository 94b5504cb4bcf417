package fakes_test

import (
	"strconv"
	"testing"

	"github.com/emulator/emulator/internal/cloud/identity"
	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/server"
)

type want = apitest.Want

// client returns a client of one API on an emulator of its own.
func client(t *testing.T, api string) apitest.Client {
	t.Helper()
	s, err := server.New(server.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return apitest.New(t, s, api)
}

func TestOrdinaryResources(t *testing.T) {
	for api, c := range map[string]struct{ verb, create, body, resource, field, value string }{
		"metastore": {"POST", "/v1/projects/p/locations/l/services?serviceId=s", "{}", "/v1/projects/p/locations/l/services/s", "port", "9083"},
		"gkebackup": {
			"POST", "/v1/projects/p/locations/l/backupPlans?backupPlanId=b", "{}", "/v1/projects/p/locations/l/backupPlans/b", "state", `"READY"`,
		},
		"gkehub": {
			"POST", "/v1/projects/p/locations/l/scopes?scopeId=s", "{}", "/v1beta/projects/p/locations/l/scopes/s", "state.code", `"READY"`,
		},
		"networkconnectivity": {
			"POST", "/v1/projects/p/locations/l/spokes?spokeId=s", "{}", "/v1/projects/p/locations/l/spokes/s", "state", `"ACTIVE"`,
		},
		"pubsub": {"PUT", "/v1/projects/p/topics/t", "{}", "/v1/projects/p/topics/t", "name", `"projects/p/topics/t"`},
		"bigquery": {
			"POST", "/bigquery/v2/projects/p/datasets", `{"datasetReference": {"datasetId": "d"}}`, "/bigquery/v2/projects/p/datasets/d", "id", `"p:d"`,
		},
	} {
		t.Run(api, func(t *testing.T) {
			service := client(t, api)
			service.Do(c.verb, c.create, c.body)
			service.Try(c.verb, c.create, c.body).Refused(409, "already exists")
			service.Do("PATCH", c.resource+"?updateMask=labels", `{"labels": {"a": "b"}, "other": 1}`)
			service.Get(c.resource).Has(want{c.field: c.value, "labels.a": `"b"`, "other": ""})
			service.Do("DELETE", c.resource, "")
			service.Try("GET", c.resource, "").Refused(404, "not found")
		})
	}
}

func TestTokens(t *testing.T) {
	oauth := client(t, "oauth2")
	oauth.Do("POST", "/token", "grant_type=anything").Has(want{"token_type": `"Bearer"`, "access_token": strconv.Quote(identity.Token)})
	oauth.API("openidconnect").Get("/v1/userinfo").Has(want{"email": strconv.Quote(identity.Email)})
}

func TestServiceAccounts(t *testing.T) {
	iam := client(t, "iam")
	const all, email = "/v1/projects/p/serviceAccounts", "robot-1@p.iam.gserviceaccount.com"
	id := iam.Do("POST", all, `{"accountId": "robot-1", "serviceAccount": {"displayName": "Robot"}}`).Get("uniqueId").Text
	iam.Try("POST", all, `{"accountId": "robot-1"}`).Refused(409, "Service account robot-1 already exists within project projects/p.")
	iam.Try("POST", all, `{"accountId": "short"}`).Refused(400, "6 to 30 characters")
	iam.Do("POST", all+"/"+email+":disable", "")
	for _, path := range []string{all + "/" + email, "/v1/projects/-/serviceAccounts/" + email, "/v1/projects/-/serviceAccounts/" + id} {
		iam.Get(path).Has(want{"email": strconv.Quote(email), "displayName": `"Robot"`, "disabled": "true"})
	}
	iam.Do("DELETE", all+"/"+email, "")
	iam.Get(all).Has(want{"accounts[0].displayName": `"Compute Engine default service account"`, "accounts[1]": ""})
}

func TestKeys(t *testing.T) {
	kms := client(t, "cloudkms")
	const rings, key = "/v1/projects/p/locations/global/keyRings", `{"purpose": "ENCRYPT_DECRYPT"}`
	kms.Try("POST", rings+"/r/cryptoKeys?cryptoKeyId=k", key).Refused(404, "KeyRing")
	kms.Do("POST", rings+"?keyRingId=r", "{}")
	kms.Do("POST", rings+"/r/cryptoKeys?cryptoKeyId=k", key).Has(want{"primary.state": `"ENABLED"`})
	kms.Do("POST", rings+"/r/cryptoKeys/k/cryptoKeyVersions/1:destroy", "{}")
	kms.Get(rings + "/r/cryptoKeys/k/cryptoKeyVersions").Has(want{"cryptoKeyVersions[0].state": `"DESTROY_SCHEDULED"`, "cryptoKeyVersions[1]": ""})
	kms.Get(rings + "/r/cryptoKeys/k").Has(want{"primary.state": `"DESTROY_SCHEDULED"`})
	kms.Get(rings + "/r/cryptoKeys").Has(want{"cryptoKeys[0].primary.state": `"DESTROY_SCHEDULED"`})
	kms.Get(rings).Has(want{"keyRings[1]": ""})
}

func TestSecrets(t *testing.T) {
	secrets := client(t, "secretmanager")
	const secret = "/v1/projects/p/secrets/s"
	secrets.Do("POST", "/v1/projects/p/secrets?secretId=s", "{}")
	secrets.Do("POST", secret+":addVersion", `{"payload": {"data": "b2xk"}}`)
	newest := secrets.Do("POST", secret+":addVersion", `{"payload": {"data": "bmV3"}}`).Get("name").Text
	if newest != "projects/"+mint.ProjectNumber("p")+"/secrets/s/versions/2" {
		t.Errorf("the second version is %s", newest)
	}
	secrets.Get(secret + "/versions/latest:access").Has(want{"payload.data": `"bmV3"`})
	secrets.Do("POST", "/v1/"+newest+":disable", "{}")
	secrets.Try("GET", "/v1/"+newest+":access", "").Refused(400, "DISABLED state")
	secrets.Do("DELETE", secret, "")
	secrets.Try("GET", secret+"/versions/1:access", "").Refused(404, "not found")
}

func TestAChangeToTheLatestVersionReachesTheNewest(t *testing.T) {
	secrets := client(t, "secretmanager")
	const secret = "/v1/projects/p/secrets/s"
	secrets.Do("POST", "/v1/projects/p/secrets?secretId=s", "{}")
	secrets.Do("POST", secret+":addVersion", `{"payload": {"data": "b2xk"}}`)
	secrets.Do("POST", secret+"/versions/latest:disable", "{}")
	secrets.Get(secret + "/versions").Has(want{"versions[0].state": `"DISABLED"`, "versions[1]": ""})
	secrets.Do("POST", secret+":addVersion", `{"payload": {"data": "bmV3"}}`)
	secrets.Get(secret + "/versions/2:access").Has(want{"payload.data": `"bmV3"`})
	secrets.Get(secret + "/versions/latest:access").Has(want{"payload.data": `"bmV3"`})
}

func TestProjects(t *testing.T) {
	manager := client(t, "cloudresourcemanager")
	number := manager.Get("/v1/projects/p").Has(want{"lifecycleState": `"ACTIVE"`}).Get("projectNumber").Text
	manager.Do("POST", "/v1/projects/p:setIamPolicy", `{"policy": {"bindings": [{"role": "roles/viewer", "members": ["allUsers"]}]}}`)
	manager.Do("POST", "/v1/projects/"+number+":getIamPolicy", "{}").Has(want{"bindings[0].members": `["allUsers"]`})
	manager.API("cloudbilling").Get("/v1/projects/p/billingInfo").Has(want{"billingEnabled": "true"})

	usage, service := manager.API("serviceusage"), "/v1/projects/p/services/dataproc.googleapis.com"
	usage.Get(service).Has(want{"state": `"ENABLED"`})
	usage.Get("/v1/" + usage.Do("POST", service+":disable", "{}").Get("name").Text).Has(want{"done": "true"})
	usage.Get(service).Has(want{"state": `"DISABLED"`})
	usage.Try("GET", "/v1/operations/unknown", "").Refused(404, "Operation operations/unknown not found")
}

func TestTags(t *testing.T) {
	manager := client(t, "cloudresourcemanager")
	const env = `{"parent": "projects/p", "shortName": "env"}`
	key := manager.Do("POST", "/v3/tagKeys", env).At("response.name")
	manager.Try("POST", "/v3/tagKeys", env).Refused(409, "already exists")
	manager.Do("POST", "/v3/tagValues", `{"parent": `+key.String()+`, "shortName": "prod"}`)
	manager.Get("/v3/tagValues/namespaced?name=p/env/prod").Has(want{"parent": key.String()})
	manager.Try("GET", "/v3/tagKeys/namespaced?name=p/other", "").Refused(403, "may not exist")
	manager.Get("/v3/tagKeys?parent=projects/p").Has(want{"tagKeys[0].name": key.String()})
	manager.Get("/v3/tagKeys?parent=projects/q").Has(want{"tagKeys": ""})
}
