variable "workers" {
  default = 2
}

resource "google_dataproc_cluster" "example" {
  name   = "example"
  region = "us-central1"

  cluster_config {
    worker_config {
      num_instances = var.workers + 1
    }
  }
}
