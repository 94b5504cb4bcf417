package clientenv

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/emulator/emulator/internal/cloud/keyfile"
	"github.com/emulator/emulator/internal/support/atomicfile"
)

// What the variables name, inside a Target's folder.
const (
	caFile     = "ca.pem"
	bundleFile = "ca-bundle.pem"
)

// Each project has its own of these, so that jobs which share an emulator can share the folder.
const (
	keyFile      = "credentials.json"
	gcloudFolder = "gcloud"
	kubeconfig   = "kubeconfig"
	kubectlCache = "kubectl-cache"
)

// Where Debian, Red Hat, and Alpine or macOS keep the system's roots.
var systemBundles = []string{"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"}

// WriteFiles fills the target's folder with the files that its variables name.
func (t Target) WriteFiles(current Environment, ca []byte, key keyfile.Key) error {
	if err := os.MkdirAll(t.projectPath(current, gcloudFolder), 0o700); err != nil {
		return fmt.Errorf("making the folder for the clients' files: %w", err)
	}
	keyText, err := json.MarshalIndent(key, "", "  ")
	if err != nil {
		return err
	}
	keyText = append(keyText, '\n')
	return errors.Join(
		atomicfile.Write(t.path(caFile), ca, 0o644),
		atomicfile.Write(t.path(bundleFile), slices.Concat(ca, t.trustedSoFar(current)), 0o644),
		atomicfile.Write(t.projectPath(current, keyFile), keyText, 0o600),
		atomicfile.Write(t.path(keyFile), keyText, 0o600), // for scripts that know this name
		// gcloud asks the metadata server whatever its settings say, unless it has the answer on file.
		atomicfile.Write(filepath.Join(t.projectPath(current, gcloudFolder), "gce"), []byte("False"), 0o600),
	)
}

// trustedSoFar returns the roots that hosts in NO_PROXY still need, since most
// CA variables replace a client's roots.
func (t Target) trustedSoFar(current Environment) []byte {
	for _, path := range slices.Concat([]string{current["SSL_CERT_FILE"]}, systemBundles) {
		if roots, err := os.ReadFile(path); err == nil && path != t.path(bundleFile) {
			return roots
		}
	}
	return nil
}

func (t Target) path(name string) string { return filepath.Join(t.Folder, name) }

func (t Target) projectPath(current Environment, name string) string {
	return filepath.Join(t.Folder, "project-"+url.QueryEscape(current.Project()), name)
}
