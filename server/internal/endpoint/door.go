package endpoint

import (
	"crypto/subtle"
	"crypto/x509"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/emulator/emulator/fakes"
	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/support/inside"
)

// door serves the requests of one connection.
type door struct {
	host  string
	roots *x509.CertPool // of client certificates
	run   *run
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	endpoints, err := d.run.follow()
	if errors.Is(err, errBehind) { // the cause may be a policy, which only a request can remove
		w.Header().Add("Warning", "299 - "+strconv.Quote(controlplane.OwnRefusal+err.Error()))
		err = nil
	}
	i := slices.IndexFunc(endpoints, func(e controlplane.Endpoint) bool { return e.Host == d.host && e.Users })
	if errors.Is(err, errGone) || (err == nil && i < 0) {
		// Kubernetes' clients try again, and a new connection finds whoever has the host now.
		w.Header().Set("Connection", "close")
		w.Header().Set("Retry-After", "1")
		controlplane.Refuse(w, http.StatusServiceUnavailable, d.run.cluster.Name+" no longer answers at "+d.host)
		return
	}
	if err != nil {
		controlplane.Refuse(w, http.StatusInternalServerError, err.Error())
		return
	}
	user, known := d.identify(r, endpoints[i])
	if !known {
		controlplane.Unauthorized(w)
		return
	}
	d.run.plane.Serve(w, r, user)
}

// administrators is the group that may do anything. IAM is never checked, so every Google account is in it.
var administrators = []string{"system:masters"}

// identify returns no user for a request that Kubernetes is to judge: by its own token, or as anonymous.
func (d *door) identify(r *http.Request, e controlplane.Endpoint) (user *controlplane.User, known bool) {
	presented := r.TLS.PeerCertificates
	if len(presented) > 0 && d.verifies(presented[0]) {
		user = &controlplane.User{Name: presented[0].Subject.CommonName, Groups: presented[0].Subject.Organization}
		if e.LegacyABAC && user.Name == "client" {
			user.Groups = administrators
		}
		return user, true
	}
	if name, password, isBasic := r.BasicAuth(); isBasic {
		matches := name == e.Username && name != "" && subtle.ConstantTimeCompare([]byte(password), []byte(e.Password)) == 1
		return &controlplane.User{Name: name, Groups: administrators}, matches
	}
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if account := fakes.TokenHolder(inside.Key{}, token); account != "" {
		return &controlplane.User{Name: account, Groups: administrators}, true
	}
	return nil, e.KubernetesTokens && (token != "" || len(presented) == 0)
}

func (d *door) verifies(certificate *x509.Certificate) bool {
	_, err := certificate.Verify(x509.VerifyOptions{Roots: d.roots, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}})
	return err == nil
}
