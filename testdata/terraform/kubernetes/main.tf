resource "google_container_cluster" "this" {
  name                = "app"
  location            = "us-central1-a"
  initial_node_count  = 1
  deletion_protection = false
}

data "google_client_config" "caller" {}

locals {
  host = "https://${google_container_cluster.this.endpoint}"
  ca   = base64decode(google_container_cluster.this.master_auth[0].cluster_ca_certificate)
}

provider "kubernetes" {
  host                   = local.host
  token                  = data.google_client_config.caller.access_token
  cluster_ca_certificate = local.ca
}

provider "helm" {
  kubernetes = { host = local.host, token = data.google_client_config.caller.access_token, cluster_ca_certificate = local.ca }
}

# It waits for its pods and its load balancer.
resource "helm_release" "web" {
  name    = "web"
  chart   = "./chart"
  timeout = 120
}

resource "kubernetes_config_map_v1_data" "dns" {
  metadata {
    name      = "kube-dns"
    namespace = "kube-system"
  }
  data = { upstreamNameservers = jsonencode(["192.0.2.53"]) }
}

data "kubernetes_service_v1" "web" {
  metadata { name = helm_release.web.name }
  depends_on = [helm_release.web]
}

output "address" { value = data.kubernetes_service_v1.web.status[0].load_balancer[0].ingress[0].ip }
