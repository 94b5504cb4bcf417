package paste_test

import (
	"encoding/json"
	"testing"
)

// fuzz checks that whatever grows from a reader's forms gives requests that print as JSON, or an error.
func fuzz(f *testing.F, patterns ...string) {
	for _, pattern := range patterns {
		for _, text := range forms(f, pattern) {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		found, err := read(text)
		if err != nil {
			return
		}
		if _, err := json.Marshal(found.Requests); err != nil || len(found.Requests) == 0 {
			t.Errorf("%d requests, error %v", len(found.Requests), err)
		}
	})
}

func FuzzHTTP(f *testing.F)          { fuzz(f, "tf-*", "console-*", "prose-*") }
func FuzzWrappers(f *testing.F)      { fuzz(f, "ci-*", "quoted-*", "markdown-*", "pulumi-verbose") }
func FuzzGcloud(f *testing.F)        { fuzz(f, "gcloud-*") }
func FuzzCurl(f *testing.F)          { fuzz(f, "curl-*") }
func FuzzGoMap(f *testing.F)         { fuzz(f, "pulumi-native-*") }
func FuzzLiteral(f *testing.F)       { fuzz(f, "python-*", "node-*", "*-json", "several-*") }
func FuzzProtoText(f *testing.F)     { fuzz(f, "proto-*") }
func FuzzConfiguration(f *testing.F) { fuzz(f, "*-only") }
func FuzzYAML(f *testing.F)          { fuzz(f, "*-yaml") }
