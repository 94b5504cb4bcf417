# What a sweep cannot work out: valid values, and attributes that need others. A hint never says where a bug is.
#
# A key is the end of a resource's type and an attribute's path; * stands for any part of one name. In a value,
# PROJECT, REGION and ZONE stand for the resource's own, and DAY_0 to DAY_9 for today's date and later ones.

# Values to try, in order. The first two that are taken are used. A list attribute takes its items.
values = {
  # By the form of a name, where nothing else is known.
  "*_duration"   = ["600s", "1200s"]
  "*_ttl"        = ["3600s", "7200s"]
  "*_timeout"    = ["30s", "60s"]
  "*_period"     = ["300s", "600s"]
  "*_interval"   = ["600s", "1200s"]
  "*_time"       = ["DAY_2T03:00:00Z", "DAY_3T03:00:00Z"]
  "*_percent"    = [50, 60]
  "*_percentage" = [0.5, 0.25]
  "*_factor"     = [0.5, 0.25]
  "*_fraction"   = [0.5, 0.25]
  "*_bucket"     = ["example-bucket", "other-bucket"]
  "*_secret_uri" = ["projects/PROJECT/secrets/example/versions/1", "projects/PROJECT/secrets/other/versions/1"]
  "*_uri"        = ["gs://example/one", "gs://example/two"]
  "*_uris"       = ["gs://example/one", "gs://example/two"]
  "*encryption_key" = [
    "projects/PROJECT/locations/REGION/keyRings/example/cryptoKeys/example",
    "projects/PROJECT/locations/REGION/keyRings/example/cryptoKeys/other",
  ]

  # Machines and disks.
  machine_type     = ["n2-standard-4", "n2-standard-8"]
  machine_types    = ["n2-standard-4", "n2-standard-8"]
  min_cpu_platform = ["Intel Cascade Lake", "Intel Ice Lake"]
  zone             = ["ZONE", "REGION-b"]
  region           = ["REGION", "europe-west1"]
  location         = ["REGION", "europe-west1"]
  labels           = [{ a = "b" }, { a = "c", d = "e" }]
  resource_labels  = [{ a = "b" }, { a = "c", d = "e" }]
  tags             = [["a"], ["a", "b"]]
  "*disk_type"     = ["pd-ssd", "pd-balanced"]
  "*size_gb"       = [120, 150]
  "*iops"          = [3500, 4000]
  "*throughput"    = [150, 200]

  accelerator_type         = ["nvidia-tesla-t4", "nvidia-tesla-p4"]
  consume_reservation_type = ["NO_RESERVATION", "ANY_RESERVATION"]
  resource_manager_tags    = [{ "tagKeys/123" = "tagValues/456" }, { "tagKeys/123" = "tagValues/457", "tagKeys/124" = "tagValues/458" }]
  "*_scopes"               = ["https://www.googleapis.com/auth/monitoring", "https://www.googleapis.com/auth/cloud-platform"]

  "reservation_affinity.key" = ["compute.googleapis.com/reservation-name"]

  # Dataproc.
  image_version       = ["2.2-debian12", "2.1-debian11"]
  image_uri           = ["projects/PROJECT/global/images/example", "projects/PROJECT/global/images/other"]
  optional_components = ["JUPYTER", "DOCKER"]
  local_ssd_interface = ["nvme", "scsi"]
  node_group_uri      = ["projects/PROJECT/zones/ZONE/nodeGroups/example", "projects/PROJECT/zones/ZONE/nodeGroups/other"]
  node_group_id       = ["example-group", "other-group"]
  metric_source       = ["HDFS", "YARN"]
  metric_overrides    = ["hdfs:NameNode:FSNamesystem:CapacityTotalGB", "hdfs:NameNode:FSNamesystem:FilesTotal"]
  dataproc_cluster    = ["projects/PROJECT/regions/REGION/clusters/history", "projects/PROJECT/regions/REGION/clusters/other"]
  component_version   = [{ SPARK = "3.1-dataproc-14" }, { SPARK = "3.5-dataproc-17" }]
  driver_log_levels   = [{ root = "INFO" }, { root = "DEBUG", "org.apache" = "WARN" }]
  "*properties"       = [{ "spark:spark.task.cpus" = "2" }, { "spark:spark.task.cpus" = "1", "spark:spark.speculation" = "true" }]

  user_service_account_mapping = [
    { "a@example.com" = "example@PROJECT.iam.gserviceaccount.com" },
    { "a@example.com" = "other@PROJECT.iam.gserviceaccount.com", "b@example.com" = "example@PROJECT.iam.gserviceaccount.com" },
  ]
  ttl                                     = ["3600s", "7200s"]
  metastore_service                       = ["projects/PROJECT/locations/REGION/services/example", "projects/PROJECT/locations/REGION/services/other"]
  "runtime_config.version"                = ["2.2", "2.3"]
  "parameters.name"                       = ["MAIN", "OTHER"]
  "parameters.fields"                     = ["jobs['example'].sparkJob.mainClass"]
  "regex.regexes"                         = [".*", ".+"]
  "google_dataproc_session_template.name" = ["projects/PROJECT/locations/REGION/sessionTemplates/other"]
  "master_config.num_instances"           = [3, 1]
  "worker_config.num_instances"           = [3, 4]
  min_num_instances                       = [2, 3]
  "node_group.roles"                      = ["DRIVER"]
  "node_pool_target.roles"                = ["DEFAULT"]
  "node_pool_target.node_pool"            = ["example-pool", "other-pool"]
  "node_pool_config.locations"            = ["ZONE", "REGION-b"]
  "kerberos_config.realm"                 = ["EXAMPLE.COM", "OTHER.COM"]

  # GKE.
  node_locations              = ["REGION-b", "REGION-c"]
  auto_provisioning_locations = ["ZONE", "REGION-b"]
  min_master_version          = ["latest"]
  name_prefix                 = ["example-", "other-"]
  image_type                  = ["UBUNTU_CONTAINERD", "COS_CONTAINERD"]
  disk_size                   = [120, 150]
  "*max_pods_per_node"        = [32, 64]
  max_run_duration            = ["3600s", "7200s"]
  storage_pools               = ["projects/PROJECT/zones/ZONE/storagePools/example", "projects/PROJECT/zones/ZONE/storagePools/other"]
  disk_image                  = ["global/images/example", "global/images/other"]
  secret_uri                  = ["projects/PROJECT/secrets/example/versions/1", "projects/PROJECT/secrets/other/versions/1"]
  fqdns                       = ["registry.example.com", "other.example.com"]
  server                      = ["registry.example.com", "other.example.com"]
  host                        = ["mirror.example.com", "other.example.com"]
  gpu_partition_size          = ["1g.5gb", "2g.10gb"]
  max_shared_clients_per_gpu  = [2, 3]
  local_ssd_count             = [1, 2]
  threads_per_core            = [1, 2]
  sysctls                     = [{ "net.core.somaxconn" = "2048" }, { "net.core.somaxconn" = "4096", "net.core.rmem_max" = "10000" }]
  allowed_unsafe_sysctls      = ["kernel.shm*", "net.*"]
  container_log_max_files     = [3, 4]
  container_log_max_size      = ["20Mi", "30Mi"]
  cpu_cfs_quota_period        = ["50ms", "80ms"]
  image_maximum_gc_age        = ["5m", "10m"]
  image_minimum_gc_age        = ["1m", "90s"]
  max_parallel_image_pulls    = [3, 4]
  pod_pids_limit              = [2048, 4096]
  tpu_topology                = ["2x2x1", "2x2x2"]
  recurrence                  = ["FREQ=DAILY", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"]
  dataset_id                  = ["example", "other"]
  "*_domain"                  = ["example.test", "other.test"]
  "*cluster_ipv4_cidr*"       = ["10.96.0.0/14", "10.100.0.0/14"]
  services_ipv4_cidr_block    = ["10.94.0.0/20", "10.95.0.0/20"]
  pod_ipv4_cidr_block         = ["10.120.0.0/16", "10.121.0.0/16"]
  master_ipv4_cidr_block      = ["172.16.0.0/28", "172.16.1.0/28"]
  cidr_block                  = ["203.0.113.0/24", "198.51.100.0/24"]
  logging_service             = ["none", "logging.googleapis.com/kubernetes"]
  monitoring_service          = ["none", "monitoring.googleapis.com/kubernetes"]
  enable_components           = [["SYSTEM_COMPONENTS"], ["SYSTEM_COMPONENTS", "APISERVER"]]
  enabled_apis                = ["resource.k8s.io/v1beta1/deviceclasses", "resource.k8s.io/v1beta1/resourceclaims"]
  resource_type               = ["cpu"]
  "*_disruption_interval"     = ["86400s", "172800s"]
  "*_ca"                      = ["projects/PROJECT/locations/REGION/caPools/example", "projects/PROJECT/locations/REGION/caPools/other"]
  "service_account_*_keys"    = ["projects/PROJECT/locations/REGION/keyRings/example/cryptoKeys/example/cryptoKeyVersions/1"]

  image_gc_high_threshold_percent = [84, 83]
  autopilot_privileged_admission  = ["gke://*", "gs://example/*"]

  "guest_accelerator.type"              = ["nvidia-tesla-t4", "nvidia-tesla-p4"]
  "eviction_soft.memory_available"      = ["200Mi", "300Mi"]
  "eviction_soft.*"                     = ["20%", "25%"]
  "eviction_soft_grace_period.*"        = ["1m", "2m"]
  "eviction_minimum_reclaim.*"          = ["5%", "8%"]
  "daily_maintenance_window.start_time" = ["03:00", "05:00"]
  "recurring_window.start_time"         = ["DAY_1T03:00:00Z", "DAY_1T04:00:00Z"]
  "recurring_window.end_time"           = ["DAY_1T15:00:00Z", "DAY_1T16:00:00Z"]
  "maintenance_exclusion.start_time"    = ["DAY_1T03:00:00Z", "DAY_2T03:00:00Z"]
  "maintenance_exclusion.end_time"      = ["DAY_4T03:00:00Z", "DAY_5T03:00:00Z"]
}

# What a resource, a block or an attribute needs beside it. Each goes into the nearest block around it that has such a field,
# else into the resource that stands in for its cluster; one that starts with a type goes there. {} makes a block, and null takes something out.
needs = {
  min_cpu_platform = { machine_type = "n2-standard-4" }
  accelerators     = { machine_type = "n1-standard-4" }

  "reservation_affinity.key"    = { consume_reservation_type = "SPECIFIC_RESERVATION", values = ["example"] }
  "reservation_affinity.values" = { consume_reservation_type = "SPECIFIC_RESERVATION", key = "compute.googleapis.com/reservation-name" }

  # Dataproc.
  "boot_disk_provisioned_*"               = { boot_disk_type = "hyperdisk-balanced", "master_config.machine_type" = "n4-standard-4", "worker_config.machine_type" = "n4-standard-4", machine_type = "n4-standard-4" }
  local_ssd_interface                     = { num_local_ssds = 1 }
  confidential_instance_config            = { "master_config.machine_type" = "n2d-standard-4", "worker_config.machine_type" = "n2d-standard-4", "software_config.image_version" = "2.2-ubuntu22" }
  min_num_instances                       = { num_instances = 4 }
  node_group_affinity                     = { zone = "ZONE" }
  auxiliary_node_groups                   = { "node_group.roles" = ["DRIVER"], "node_group.node_group_config.num_instances" = 2 }
  kerberos_config                         = { enable_kerberos = true }
  "secondary_worker_config.min_instances" = { max_instances = 8 }
  presto_config                           = { "cluster_config.software_config.optional_components" = ["TRINO"] }
  spark_r_batch                           = { main_r_file_uri = "gs://example/main.R" }
  spark_sql_batch                         = { query_file_uri = "gs://example/query.sql" }
  query_list                              = { query_file_uri = null }
  hadoop_job                              = { main_class = "Main" }
  initialization_actions                  = { executable_file = "gs://example/start.sh" }
  "*_job"                                 = { query_file_uri = "gs://example/query.sql" }

  google_dataproc_session_template = { name = "projects/PROJECT/locations/REGION/sessionTemplates/example" }
  google_dataproc_workflow_template = {
    "placement.managed_cluster.cluster_name"                   = "example"
    "placement.managed_cluster.config.gce_cluster_config.zone" = "ZONE"
  }
  virtual_cluster_config = {
    "kubernetes_cluster_config.gke_cluster_config.gke_cluster_target"         = "projects/PROJECT/locations/REGION/clusters/example"
    "kubernetes_cluster_config.gke_cluster_config.node_pool_target.node_pool" = "example-pool"
    "kubernetes_cluster_config.kubernetes_software_config.component_version"  = { SPARK = "3.1-dataproc-14" }
  }

  # GKE. A zonal cluster has a third of the instance groups to read.
  google_container_cluster                        = { location = "ZONE" }
  google_container_node_pool                      = { location = "ZONE", name = "example" }
  enable_autopilot                                = { location = "REGION", initial_node_count = null }
  name_prefix                                     = { name = null }
  autoscaling                                     = { node_count = null, max_node_count = 3 }
  "total_*_node_count"                            = { max_node_count = null, total_max_node_count = 3 }
  "node_pool.initial_node_count"                  = { node_count = null }
  "google_container_node_pool.initial_node_count" = { node_count = null }
  "google_container_cluster.node_pool"            = { "google_container_cluster.initial_node_count" = null, name = "example", node_count = 1 }

  confidential_nodes                      = { "node_config.machine_type" = "n2d-standard-4" }
  enable_confidential_storage             = { machine_type = "n2d-standard-4", disk_type = "hyperdisk-balanced", "confidential_nodes.enabled" = true, boot_disk_kms_key = "projects/PROJECT/locations/REGION/keyRings/example/cryptoKeys/example" }
  "provisioned_*"                         = { machine_type = "n4-standard-4", disk_type = "hyperdisk-balanced" }
  storage_pools                           = { machine_type = "c3-standard-4", disk_type = "hyperdisk-balanced" }
  "node_config.local_ssd_*"               = { machine_type = "n1-standard-4" }
  "*local*ssd*_config"                    = { machine_type = "n1-standard-4" }
  advanced_machine_features               = { machine_type = "n2-standard-4" }
  performance_monitoring_unit             = { machine_type = "c4-standard-4" }
  guest_accelerator                       = { machine_type = "n1-standard-4" }
  gpu_partition_size                      = { machine_type = "a2-highgpu-1g", type = "nvidia-tesla-a100" }
  eviction_soft                           = { "eviction_soft_grace_period.memory_available" = "1m" }
  "eviction_soft.imagefs_available"       = { "eviction_soft_grace_period.imagefs_available" = "1m" }
  "eviction_soft.imagefs_inodes_free"     = { "eviction_soft_grace_period.imagefs_inodes_free" = "1m" }
  "eviction_soft.nodefs_available"        = { "eviction_soft_grace_period.nodefs_available" = "1m" }
  "eviction_soft.nodefs_inodes_free"      = { "eviction_soft_grace_period.nodefs_inodes_free" = "1m" }
  "eviction_soft.pid_available"           = { "eviction_soft_grace_period.pid_available" = "1m" }
  hugepage_size_1g                        = { machine_type = "c3-standard-4" }
  swap_config                             = { enabled = true }
  dedicated_local_ssd_profile             = { machine_type = "n1-standard-4" }
  fast_socket                             = { "gvnic.enabled" = true }
  secondary_boot_disks                    = { "gcfs_config.enabled" = true }
  sandbox_config                          = { machine_type = "n2-standard-4" }
  placement_policy                        = { "node_config.machine_type" = "c2-standard-4" }
  pod_ipv4_cidr_block                     = { create_pod_range = true }
  blue_green_settings                     = { strategy = "BLUE_GREEN" }
  "additional_*_network_configs"          = { enable_multi_networking = true, datapath_provider = "ADVANCED_DATAPATH" }
  enable_multi_networking                 = { datapath_provider = "ADVANCED_DATAPATH" }
  enable_fqdn_network_policy              = { datapath_provider = "ADVANCED_DATAPATH" }
  in_transit_encryption_config            = { datapath_provider = "ADVANCED_DATAPATH" }
  network_policy                          = { "addons_config.network_policy_config.disabled" = false }
  database_encryption                     = { state = "ENCRYPTED", key_name = "projects/PROJECT/locations/REGION/keyRings/example/cryptoKeys/example" }
  fleet                                   = { project = "PROJECT" }
  "auto_provisioning_defaults.management" = { auto_upgrade = true }
  additive_vpc_scope_dns_domain           = { cluster_dns = "CLOUD_DNS", cluster_dns_scope = "CLUSTER_SCOPE" }
  cluster_dns_domain                      = { cluster_dns = "CLOUD_DNS", cluster_dns_scope = "VPC_SCOPE" }
  cluster_dns_scope                       = { cluster_dns = "CLOUD_DNS" }
  "*_secondary_range_name"                = { network = "example", subnetwork = "example" }
  pubsub                                  = { topic = "projects/PROJECT/topics/example" }
  auto_provisioning_defaults              = { enabled = true }
  node_pool_auto_config                   = { enable_autopilot = true, location = "REGION", initial_node_count = null }
  "autopilot_*"                           = { enable_autopilot = true, location = "REGION", initial_node_count = null }
  allow_net_admin                         = { enable_autopilot = true, location = "REGION", initial_node_count = null }
}
