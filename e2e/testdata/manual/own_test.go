package own

import (
	"net/http"
	"testing"

	"github.com/emulator/emulator/server/servertest"
)

func TestAnEmulatorStarts(t *testing.T) {
	response, err := http.Get(servertest.Start(t).URL() + "/v1/projects/p/regions/us-central1/clusters")
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatal(response, err)
	}
}
