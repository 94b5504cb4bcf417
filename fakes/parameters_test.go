package fakes_test

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/emulator/emulator/fakes"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/testkit/discovery"
)

var honoured = strings.Fields(`pageSize maxResults pageToken filter updateMask paths requestId etag name parent project
	keyRingId cryptoKeyId secretId serviceId skipInitialVersionCreation initialNodeCount
	membershipId featureId scopeId rbacrolebindingId backupPlanId spokeId showDeleted network sourceInstanceTemplate
	prefix delimiter startOffset endOffset generation enableObjectRetention contentEncoding kmsKeyName
	matchGlob includeTrailingDelimiter sourceGeneration destinationKmsKeyName rewriteToken
	ifSourceGenerationMatch ifSourceGenerationNotMatch ifSourceMetagenerationMatch ifSourceMetagenerationNotMatch
	ifGenerationMatch ifGenerationNotMatch ifMetagenerationMatch ifMetagenerationNotMatch`)

// moot says why a parameter can change nothing here.
var moot = map[string]string{
	"userProject":                    "nothing is billed",
	"returnPartialSuccess":           "no location is ever out of reach",
	"drainTimeoutSeconds":            "there are no connections",
	"projection":                     "there are no access control lists",
	"includeFoldersAsPrefixes":       "no folder can be made",
	"versions":                       "only an object's newest generation is kept",
	"maxBytesRewrittenPerCall":       "it bounds only the work of a call, and a copy here shares its bytes",
	"overrideUnlockedRetention":      "retention is not enforced",
	"view":                           "no key has an attestation; a list of roles honours it",
	"versionView":                    "no key has an attestation",
	"force":                          "nothing here holds a fleet's resource or a reserved range in use",
	"noGracefulShutdown":             "no machine runs",
	"all":                            "no dataset is hidden",
	"deleteContents":                 "no table can be made",
	"datasetView":                    "it lowers the permissions needed, and none are checked",
	"accessPolicyVersion":            "a policy is always returned whole",
	"options.requestedPolicyVersion": "a policy is always returned whole",
	"optionsRequestedPolicyVersion":  "a policy is always returned whole",
}

func TestEveryDocumentedParameterOfANeighbourIsAccountedFor(t *testing.T) {
	versions := map[string]string{"bigquery": "v2", "cloudresourcemanager": "v3", "oauth2": "v2"}
	anyID, served := regexp.MustCompile(`\{[^}]*\}`), 0
	for _, a := range fakes.APIs(inside.Key{}) {
		if a.Services != nil || a.Name == "openidconnect" { // which has no document
			continue
		}
		document, err := discovery.Load(a.Name, cmp.Or(versions[a.Name], "v1"))
		if err != nil {
			t.Fatal(err)
		}
		neighbour := client(t, a.Name)
		for _, method := range document.AllMethods() {
			path := "/" + document.ServicePath + anyID.ReplaceAllString(cmp.Or(method.FlatPath, method.Path), "x")
			if method.ID == "storage.objects.insert" {
				path = "/upload" + path
			}
			if neighbour.Try(method.HTTPMethod, path, "").Status == 501 {
				continue
			}
			served++
			for name, parameter := range method.Parameters {
				if _, refused := a.Unbuilt[name]; refused {
					neighbour.Try(method.HTTPMethod, path+"?"+name+"=other", "").Refused(501, name+"=other")
				} else if parameter.Location == "query" && !slices.Contains(honoured, name) && moot[name] == "" {
					t.Errorf("%s ignores %s", method.ID, name)
				}
			}
		}
	}
	if served < 150 {
		t.Errorf("only %d methods were tried", served)
	}
}

func TestStorageConditions(t *testing.T) {
	storage := withBucket(t)
	storage.Try("PATCH", bucket+"?ifMetagenerationMatch=7", `{"labels": {"a": "b"}}`).Refused(412, "pre-conditions")
	storage.Do("PATCH", bucket+"?ifMetagenerationMatch=1&softDeleted=False", `{}`).Has(want{"metageneration": `"2"`, "labels": ""})
	storage.Try("DELETE", bucket+"?ifMetagenerationMatch=1", "").Refused(412, "pre-conditions")
	for _, name := range []string{"a", "b", "c"} {
		storage.Do("POST", upload+"media&contentEncoding=br&name="+name, "x").Has(want{"contentEncoding": `"br"`})
	}
	if got := storage.Try("GET", bucket+"/o/a?ifMetagenerationNotMatch=1", "").Status; got != 304 {
		t.Errorf("an unchanged object gets %d", got)
	}
	storage.Get(bucket + "/o/a?ifMetagenerationMatch=1") // the object's, not the bucket's
	storage.Get(bucket + "/o?startOffset=b&endOffset=c").Has(want{"items[0].name": `"b"`, "items[1]": ""})
	storage.Do("POST", "/storage/v1/b?project=p&enableObjectRetention=true", `{"name": "kept"}`).Has(want{"objectRetention.mode": `"Enabled"`})
}

func TestParametersOfWrites(t *testing.T) {
	kms := client(t, "cloudkms")
	const rings = "/v1/projects/p/locations/global/keyRings"
	kms.Do("POST", rings+"?keyRingId=r", "{}")
	kms.Do("POST", rings+"/r/cryptoKeys?cryptoKeyId=k&skipInitialVersionCreation=true", `{"purpose": "ENCRYPT_DECRYPT"}`).Has(want{"primary": ""})
	kms.Get(rings + "/r/cryptoKeys/k/cryptoKeyVersions").Has(want{"cryptoKeyVersions": ""})

	compute, groups := kms.API("compute"), computeProject+"/zones/us-central1-a/nodeGroups"
	first := compute.Do("POST", groups+"?initialNodeCount=3&requestId=one", `{"name": "g"}`)
	compute.Do("POST", groups+"?initialNodeCount=4&requestId=one", `{"name": "g"}`).Has(want{"name": first.Get("name").String()})
	compute.Try("POST", groups+"?requestId=two", `{"name": "g"}`).Refused(409, "already exists")
	compute.Get(groups + "/g").Has(want{"size": "3"})

	secrets := kms.API("secretmanager")
	secrets.Do("POST", "/v1/projects/p/secrets?secretId=s", "{}")
	secrets.Try("DELETE", "/v1/projects/p/secrets/s?etag=stale", "").Refused(409, "etag")
}
