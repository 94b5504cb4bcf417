package standin

import (
	"cmp"
	"net/netip"
	"strings"

	"github.com/emulator/emulator/internal/launch/kubernetes/kubeapi"
)

const networking = "/apis/networking.k8s.io/v1"

// externalAddresses are reserved for documentation, so nothing answers there.
var externalAddresses = netip.MustParsePrefix("198.51.100.0/24")

// balanced is a Service or an Ingress.
type balanced struct {
	Metadata kubeapi.Meta
	Spec     struct{ Type, LoadBalancerIP, LoadBalancerClass, IngressClassName string }
	Status   balancerStatus
}

type balancerStatus struct {
	LoadBalancer struct {
		Ingress []balancerAddress `json:"ingress"`
	} `json:"loadBalancer"`
}

type balancerAddress struct {
	IP string `json:"ip"`
}

func (c *Cloud) onService(s balanced, gone bool) error {
	class, notes := s.Spec.LoadBalancerClass, s.Metadata.Annotations
	isGKEs := s.Spec.Type == "LoadBalancer" && (class == "" || strings.HasPrefix(class, "networking.gke.io/"))
	scheme := cmp.Or(class, notes["networking.gke.io/load-balancer-type"], notes["cloud.google.com/load-balancer-type"])
	return c.balance(s, s.Metadata.Path(core, "services"), isGKEs && !gone, scheme)
}

// onIngress leaves one of another class to its own controller.
func (c *Cloud) onIngress(i balanced, gone bool) error {
	class := cmp.Or(i.Metadata.Annotations["kubernetes.io/ingress.class"], i.Spec.IngressClassName, "gce")
	isGKEs := c.cluster.Ingress && (class == "gce" || strings.HasPrefix(class, "gce-"))
	return c.balance(i, i.Metadata.Path(networking, "ingresses"), isGKEs && !gone, class)
}

func (c *Cloud) balance(b balanced, path string, isWanted bool, scheme string) error {
	if !isWanted {
		c.addresses.release(b.Metadata.UID)
		return nil
	}
	space, address := externalAddresses, b.Spec.LoadBalancerIP
	if strings.Contains(strings.ToLower(scheme), "internal") {
		space = c.cluster.NodeRange
	}
	if address == "" {
		address = c.addresses.address(b.Metadata.UID, space)
	}
	if has := b.Status.LoadBalancer.Ingress; len(has) > 0 && has[0].IP == address {
		return nil
	}
	b.Status.LoadBalancer.Ingress = []balancerAddress{{address}}
	return kubeapi.SetStatus(c.ctx, c.api, path, b.Metadata, b.Status)
}
