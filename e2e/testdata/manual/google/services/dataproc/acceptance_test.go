// Package dataproc stands in for the provider's acceptance tests.
package dataproc

import (
	"net/http"
	"os"
	"testing"
)

func TestAccSharedNetwork(t *testing.T) {
	if os.Getenv("TF_ACC") == "" {
		t.Skip("TF_ACC is not set")
	}
	response, err := http.Get("https://compute.googleapis.com/compute/v1/projects/" + os.Getenv("GOOGLE_PROJECT") + "/global/networks/tf-bootstrap-net-dataproc-cluster")
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatal(response, err)
	}
}
