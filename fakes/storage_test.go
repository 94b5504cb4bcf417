package fakes_test

import (
	"net/url"
	"testing"

	"github.com/emulator/emulator/internal/testkit/apitest"
)

const bucket, upload = "/storage/v1/b/mine", "/upload/storage/v1/b/mine/o?uploadType="

func withBucket(t *testing.T) apitest.Client {
	t.Helper()
	storage := client(t, "storage")
	storage.Do("POST", "/storage/v1/b?project=p", `{"name": "mine", "location": "us-central1"}`)
	return storage
}

func TestBuckets(t *testing.T) {
	storage := withBucket(t)
	storage.Try("POST", "/storage/v1/b?project=p", `{"name": "mine"}`).Refused(409, "you already own it")
	storage.Try("POST", "/storage/v1/b?project=p", `{"name": "Mine"}`).Refused(400, "Invalid bucket name")
	storage.Do("PATCH", bucket, `{"labels": {"a": "b"}}`).Has(want{"location": `"US-CENTRAL1"`, "metageneration": `"2"`})
	storage.Get("/storage/v1/b?project=p").Has(want{"items[0].labels.a": `"b"`})
	storage.Get("/storage/v1/b?project=q").Has(want{"items": ""})
	storage.Do("POST", upload+"media&name=a", "text")
	storage.Try("DELETE", bucket, "").Refused(409, "not empty")
	storage.Do("DELETE", bucket+"/o/a", "")
	storage.Do("DELETE", bucket, "")
	storage.Try("GET", bucket, "").Refused(404, "does not exist")
}

func TestObjects(t *testing.T) {
	storage := withBucket(t)
	for _, name := range []string{"a/1", "a/2", "b"} {
		storage.Do("POST", upload+"media&ifGenerationMatch=0&name="+name, "123456789").
			Has(want{"size": `"9"`, "crc32c": `"4waSgw=="`, "md5Hash": `"JfnnlDI7RTiF9RgfG2JNCw=="`})
	}
	storage.Try("POST", upload+"media&ifGenerationMatch=0&name=b", "x").Refused(412, "pre-conditions")
	storage.Get(bucket + "/o?delimiter=/").Has(want{"prefixes": `["a/"]`, "items[0].name": `"b"`, "items[1]": ""})
	for span, part := range map[string]string{"2-4": "345", "7-": "89", "-1": "9", "8-99": "9"} {
		if got := storage.With("Range", "bytes="+span).Get(bucket + "/o/a%2F1?alt=media"); got.Body != part || got.Status != 206 {
			t.Errorf("bytes %s: %d %q, want 206 %q", span, got.Status, got.Body, part)
		}
	}
	storage.With("Range", "bytes=9-").Try("GET", bucket+"/o/b?alt=media", "").Refused(416, "range")
}

func TestMultipartUpload(t *testing.T) {
	// gcloud's spelling: single quotes, and bare line feeds.
	storage := withBucket(t).With("Content-Type", "multipart/related; boundary='==b=='")
	storage.Do("POST", upload+"multipart", "--==b==\nContent-Type: application/json\n\n{\"name\": \"job.py\"}\n"+
		"--==b==\nContent-Type: text/x-python\n\nprint(1)\n--==b==--\n").Has(want{"size": `"8"`, "contentType": `"text/x-python"`})
	storage.Try("POST", upload+"multipart", "no parts").Refused(400, "a part of metadata and one of media")
}

func TestResumableUpload(t *testing.T) {
	storage := withBucket(t)
	location, err := url.Parse(storage.Do("POST", upload+"resumable", `{"name": "big"}`).Header.Get("Location"))
	if err != nil {
		t.Fatal(err)
	}
	send := func(span, chunk string) apitest.Answer {
		return storage.With("Content-Range", "bytes "+span).Try("PUT", location.RequestURI(), chunk)
	}
	for _, chunk := range [][2]string{{"0-2/*", "abc"}, {"0-2/*", "abc"}, {"*/*", ""}} {
		if got := send(chunk[0], chunk[1]); got.Status != 308 || got.Header.Get("Range") != "bytes=0-2" {
			t.Errorf("bytes %s: %d, range %q", chunk[0], got.Status, got.Header.Get("Range"))
		}
	}
	send("4-5/6", "ef").Refused(400, "3 have arrived")
	send("3-5/6", "def").Has(want{"size": `"6"`})
	wantContent(t, storage, bucket+"/o/big", "abcdef")
}

func TestAResumableUploadLosesToAnEarlierWriter(t *testing.T) {
	storage := withBucket(t)
	location, err := url.Parse(storage.Do("POST", upload+"resumable&ifGenerationMatch=0", `{"name": "lock"}`).Header.Get("Location"))
	if err != nil {
		t.Fatal(err)
	}
	storage.Do("POST", upload+"media&ifGenerationMatch=0&name=lock", "first")
	storage.Try("PUT", location.RequestURI(), "second").Refused(412, "pre-conditions")
}

func TestStorageLayout(t *testing.T) {
	storage := withBucket(t)
	storage.Get(bucket + "/storageLayout").Has(want{"location": `"US-CENTRAL1"`, "locationType": `"region"`, "hierarchicalNamespace": ""})
	storage.Do("POST", "/storage/v1/b?project=p", `{"name": "tree", "hierarchicalNamespace": {"enabled": true}}`)
	storage.Get("/storage/v1/b/tree/storageLayout").Has(want{"hierarchicalNamespace.enabled": "true"})
	storage.Try("GET", "/storage/v1/b/absent/storageLayout", "").Refused(404, "does not exist")
}
