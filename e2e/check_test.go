package e2e

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func filesIn(folder string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path) // a folder has none
		files[path] = string(content)
		return err
	})
	return files
}

func TestCheckOfARootModule(t *testing.T) {
	t.Parallel()
	m, repository := newMaintainer(t, "6.8.0", latestProvider), t.TempDir()
	err := os.CopyFS(repository, fstest.MapFS{
		"modules/cluster/main.tf": {Data: []byte(`
variable "scopes" {}
resource "google_dataproc_cluster" "this" {
  name   = "checked"
  region = "us-central1"
  cluster_config {
    gce_cluster_config {
      zone                   = "us-central1-a"
      service_account_scopes = var.scopes
    }
  }
}`)},
		"live/prod/main.tf": {Data: []byte(`
terraform {
  backend "gcs" { bucket = "real-state" }
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google" }
  }
}
variable "scopes" { type = list(string) }
module "cluster" {
  source = "../../modules/cluster"
  scopes = var.scopes
}`)},
		"live/prod/.terraform.lock.hcl": {Data: []byte(`provider "registry.opentofu.org/hashicorp/google" {
  version = "6.8.0"
  hashes  = ["h1:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="]
}`)},
		"live/prod/terraform.tfstate": {Data: []byte("the real state")},
		"live/prod/one.tfvars":        {Data: []byte(`scopes = ["sql-admin"]`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	folder, before := filepath.Join(repository, "live", "prod"), filesIn(repository)
	m.want(m.check(folder, "-var-file=one.tfvars"), "replacement", 1,
		`"module.cluster.google_dataproc_cluster.this.cluster_config.gce_cluster_config.service_account_scopes"`, "dataproc.cluster.required-scopes", `"sql-admin"`)
	m.want(m.check(folder, "-var", "scopes=null"), "not-reproduced", 0)
	m.want(m.check(folder), "cannot-tell", 2, "No value for required variable")
	if !maps.Equal(before, filesIn(repository)) {
		t.Error("the folder was changed")
	}
}

func TestCorrectConfigurationsPassTheCheck(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"dataproc-templates", "gke-private", "gke-autopilot"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMaintainer(t, latestProvider)
			m.want(m.check(must(filepath.Abs("../testdata/terraform/"+name))), "not-reproduced", 0)
		})
	}
}
