//go:build extended

package e2e

import (
	"strconv"
	"strings"
	"testing"
)

func podManifest(name, spec string) string {
	return `{apiVersion: v1, kind: Pod, metadata: {name: ` + name + `}, spec: {containers: [{name: c, image: i}], ` + spec + `}}`
}

func withGPU(manifest string) string {
	return strings.Replace(manifest, "image: i", "image: i, resources: {limits: {nvidia.com/gpu: 1}}", 1)
}

func yaml(documents ...string) string { return "---\n" + strings.Join(documents, "\n---\n") }

const scheduling = " -o jsonpath={.status.phase}{.status.conditions[*].message}"

func TestKubernetesNodesFollowThePools(t *testing.T) {
	t.Parallel()
	p := newGKEProject(t)
	k := p.create("c", "")
	const pool = regionalClusters + "/c/nodePools/batch"
	const zones = `get nodes -l team=batch --sort-by .spec.providerID -o jsonpath={..topology\.kubernetes\.io/zone}`
	k.apply(yaml(
		podManifest("wrong", `nodeSelector: {team: bach}, tolerations: [{operator: Exists}]`),
		podManifest("right", `nodeSelector: {team: batch}, tolerations: [{key: only, value: batch}]`),
	))
	p.call("POST", regionalClusters+"/c/nodePools", `{"nodePool": {"name": "batch", "initialNodeCount": 1,
		"config": {"labels": {"team": "batch"}, "taints": [{"key": "only", "value": "batch", "effect": "NO_SCHEDULE"}]}}}`)
	k.wantOutput(zones, "us-central1-a us-central1-b")
	k.await("get pod right"+scheduling, "Running")
	k.apply(podManifest("intolerant", `nodeSelector: {team: batch}`))
	k.await("get pod intolerant"+scheduling, "untolerated taint")
	k.await("get pod wrong"+scheduling, "didn't match Pod's node affinity/selector")
	k.do("run large --image i --override-type strategic --overrides " + `{"spec":{"containers":[{"name":"large","resources":{"requests":{"cpu":"1"}}}]}}`)
	k.await("get pod large"+scheduling, "Insufficient cpu")

	p.call("POST", pool+":setSize", `{"nodeCount": 2}`)
	k.wantOutput(zones, "us-central1-a us-central1-a us-central1-b us-central1-b")
	k.do("label nodes -l team=batch own=kept")
	p.call("PUT", pool, `{"taints": {}, "labels": {"labels": {"team": "batch", "stage": "two"}}}`)
	k.await("get pod intolerant"+scheduling, "Running")
	k.do("delete nodes -l cloud.google.com/gke-nodepool=default-pool --wait=false")
	k.await("get nodes -l cloud.google.com/gke-nodepool=default-pool -o jsonpath={..nodeInfo.architecture}", "amd64 amd64")
	p.call("POST", pool+":setSize", `{"nodeCount": 1}`)
	k.wantOutput(zones+" -l own=kept,stage=two", "us-central1-a us-central1-b")

	p.call("DELETE", pool, "")
	k.wantOutput(zones, "")
	k.wantOutput("get pods -o name", "pod/large pod/wrong")
}

func TestKubernetesRegistersADeletedNodeOnceItMay(t *testing.T) {
	t.Parallel()
	k := newGKEProject(t).create("c", "")
	const header = "apiVersion: admissionregistration.k8s.io/v1, metadata: {name: closed}, kind: ValidatingAdmissionPolicy"
	k.apply(yaml(
		`{`+header+`, spec: {validations: [{expression: "false", message: no nodes}],
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [nodes]}]}}}`,
		`{`+header+`Binding, spec: {policyName: closed, validationActions: [Deny]}}`,
	))
	k.write("node.yaml", yaml(`{apiVersion: v1, kind: Node, metadata: {name: probe}}`))
	k.await("create --dry-run=server -f node.yaml", "no nodes")
	k.do("delete nodes --all --wait=false")
	k.await("get nodes", "the nodes do not follow the pools")
	k.do("delete validatingadmissionpolicybinding closed")
	k.await("get nodes -o jsonpath={..nodeInfo.architecture}", "amd64 amd64")
}

func TestKubernetesWorkloadsGetWhatTheyWaitFor(t *testing.T) {
	t.Parallel()
	k := newGKEProject(t).create("c", `"ipAllocationPolicy": {"useIpAliases": true, "stackType": "IPV4_IPV6"},
		"networkConfig": {"datapathProvider": "ADVANCED_DATAPATH"}`)
	const template = `selector: {matchLabels: {app: NAME}}, template: {metadata: {labels: {app: NAME}},
  spec: {initContainers: [{name: first, image: i}, {name: side, image: i, restartPolicy: Always}], containers: [{name: c, image: i}]}}`
	k.do("create namespace team")
	k.do("config set-context c --namespace team")
	k.apply(yaml(
		`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: hook}, webhooks: [{name: a.example.com,
  clientConfig: {service: {namespace: team, name: none}}, admissionReviewVersions: [v1], sideEffects: None,
  rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*"]}]}]}`,
		`{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {`+strings.ReplaceAll(template, "NAME", "agent")+`}}`,
		`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 2, `+strings.ReplaceAll(template, "NAME", "db")+`,
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}`,
		`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: old},
  spec: {storageClassName: standard, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`,
		`{apiVersion: v1, kind: Service, metadata: {name: inner, annotations: {networking.gke.io/load-balancer-type: Internal}},
  spec: {type: LoadBalancer, selector: {app: db}, ports: [{port: 80}]}}`,
		`{apiVersion: v1, kind: Service, metadata: {name: fixed}, spec: {type: LoadBalancer, loadBalancerIP: 192.0.2.9, ipFamilyPolicy: RequireDualStack,
  ports: [{port: 80}]}}`,
		`{apiVersion: cloud.google.com/v1, kind: BackendConfig, metadata: {name: slow}, spec: {timeoutSec: 40}}`,
	))
	k.do("create ingress web --default-backend inner:80")
	k.do("create job once --image i")
	k.do("rollout status statefulset/db")
	k.do("set image daemonset/agent c=newer")
	k.do("rollout status daemonset/agent")
	k.do("wait job/once --for condition=complete")
	k.await("get pvc -o jsonpath={..phase}", "Bound Bound Bound")
	const address = " -o jsonpath={.status.loadBalancer.ingress[0].ip}"
	k.await("get service inner"+address, "10.128.0.")
	k.await("get service fixed"+address, "192.0.2.9")
	k.await("get ingress web"+address, "198.51.100.")
	k.wantOutput("get endpointslices -l kubernetes.io/service-name=inner -o jsonpath={..ready}", "true true")
	k.wantRefusal("logs db-0", "no container runs")
	k.wantRefusal("exec db-0 -- true", "no container runs")

	k.do("delete namespace team")
	k.await("get pv", "No resources found")
}

func TestKubernetesOnAutopilotMakesNodesForPods(t *testing.T) {
	t.Parallel()
	k := newGKEProject(t).create("c", `"autopilot": {"enabled": true}, "initialNodeCount": null`)
	k.wantOutput("get nodes -o name", "")
	k.do("create deployment web --image i --replicas 5")
	k.apply(yaml(
		podManifest("wrong", `nodeSelector: {team: none}`),
		withGPU(podManifest("gpu", `nodeSelector: {cloud.google.com/gke-accelerator: nvidia-l4}`)),
	))
	k.do("rollout status deployment/web")
	k.await("get pod gpu"+scheduling, "Running")
	k.await("get pod wrong"+scheduling, "didn't match Pod's node affinity/selector")
}

// A pod may change again before its toleration arrives, and is then seen twice without one.
func TestKubernetesGivesAnArmPodOneToleration(t *testing.T) {
	t.Parallel()
	k := newGKEProject(t).create("c", "")
	k.apply(podManifest("first", ""))
	k.await("get pod first"+scheduling, "Running") // so the scheduler is at work
	const count = 200                              // enough for the stand-in to fall behind
	k.apply(`{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: arm}, spec: {replicas: ` + strconv.Itoa(count) + `, selector: {matchLabels: {app: arm}},
  template: {metadata: {labels: {app: arm}}, spec: {containers: [{name: c, image: i}], nodeSelector: {kubernetes.io/arch: arm64}}}}}`)
	const tolerations = `get pods -o jsonpath={.items[*].spec.tolerations[?(@.value=="arm64")].value}`
	all := strings.TrimSpace(strings.Repeat("arm64 ", count))
	k.await(tolerations, all)
	k.wantOutput(tolerations, all)
}

func TestKubernetesScalesAPoolUpForAPodThatSuitsIt(t *testing.T) {
	t.Parallel()
	p := newGKEProject(t)
	k := p.create("c", "")
	for name, config := range map[string]string{
		"arm": `"machineType": "t2a-standard-4"`,
		"gpu": `"machineType": "n1-standard-4", "accelerators": [{"acceleratorType": "nvidia-tesla-t4", "acceleratorCount": 1}]`,
	} {
		p.call("POST", regionalClusters+"/c/nodePools", `{"nodePool": {"name": "`+name+`", "locations": ["us-central1-a"],
			"autoscaling": {"enabled": true, "maxNodeCount": 1}, "config": {`+config+`}}}`)
	}
	const pools = `get nodes -o jsonpath={..cloud\.google\.com/gke-nodepool}`
	k.apply(podManifest("wrong", `nodeSelector: {team: none}`))
	k.await("get pod wrong"+scheduling, "didn't match Pod's node affinity/selector")
	k.wantOutput(pools, "default-pool default-pool")

	// Neither names the taint of its pool.
	k.apply(yaml(podManifest("arm", `nodeSelector: {kubernetes.io/arch: arm64}`), withGPU(podManifest("gpu", ""))))
	k.do("wait --for condition=ready pod/arm pod/gpu")
	k.apply(withGPU(podManifest("past-the-maximum", "")))
	k.await("get pod past-the-maximum"+scheduling, "Insufficient nvidia.com/gpu")
	p.call("DELETE", regionalClusters+"/c/nodePools/arm", "")
	k.wantOutput(pools, "default-pool default-pool gpu")
}
