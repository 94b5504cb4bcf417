package e2e

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestReportsAreReproduced(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ provider, symptom, attribute, rule, says string }{
		"scopes":             {"2.18.1", "replacement", "gce_cluster_config.service_account_scopes", "dataproc.cluster.required-scopes", `"asOf": "2019-10"`},
		"autoscaling-policy": {"3.25.0", "silent-no-op", "autoscaling_config.policy_uri", "", "the update sent no request"},
		"empty-log-levels":   {"3.51.0", "crash", "google_dataproc_job.ingest", "", "panic: interface conversion"},
		"empty-label":        {"6.8.0", "permanent-diff", "apps.resource_labels", "", "Pulumi's own layer was not tried"},
		"additive-dns":       {"6.16.0", "silent-no-op", "dns_config.additive_vpc_scope_dns_domain", "", "the value was left out of the request"},
		"policy-rename":      {"7.33.0", "api-error", "scale.policy_id", "", `"message": "404: Not found`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMaintainer(t, "2.18.1", "3.25.0", "3.51.0", "6.8.0", "6.16.0", "7.33.0")
			v := m.repro(report(name))
			m.want(v, c.symptom, 0, c.says)
			if v.Provider != c.provider || len(v.Attributes) != 1 || !strings.Contains(v.Attributes[0], c.attribute) || strings.Join(v.Rules, " ") != c.rule {
				t.Errorf("want %s, only %s and the rule %q:\n%s", c.provider, c.attribute, c.rule, v.text)
			}
		})
	}
}

func TestTheGuideShowsRealOutput(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t, "6.8.0")
	o := m.run(report("shielded"), "repro", "-", "--providers", m.mirror)
	if o.stdout != examplesIn("docs/reproduce.md")[0].output || !strings.Contains(o.stderr, "google 6.8.0: apply") {
		t.Errorf("it prints:\n%s\nand as progress:\n%s", o.stdout, o.stderr)
	}
}

func TestTheVerdictComesFromTheRun(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t, "3.51.0", latestProvider)
	m.want(m.repro(report("made-up-values")), "not-reproduced", 0, "each.value.machine")
	m.want(m.repro(report("autoscaling-policy"), "--provider-version", "3.51.0"), "not-reproduced", 0, "both steps apply")
	m.want(m.verdict(report("shielded"), "repro", "-", "--provider-binary", providerProgram(t, "6.16.0")), "not-reproduced", 0, `"provider": "dev"`)
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t, "6.8.0")
	lacking := strings.Replace(report("shielded"), "shielded_instance_config", "block_of_the_future", 1)
	m.want(m.repro(lacking), "cannot-tell", 2, "has no cluster_config.gce_cluster_config.block_of_the_future in this release")
	m.want(m.repro(strings.Replace(report("scopes"), `["sql-admin"]`, "var.scopes", 1)+"It is service_account_scopes."), "cannot-tell", 2, "does not give its value")

	m.env = append(m.env, "PATH=")
	if o := m.run(report("shielded"), "repro", "-"); o.status != 2 || !strings.Contains(o.stderr, "Install OpenTofu") {
		t.Errorf("without tofu: status %d, %s", o.status, o.stderr)
	}
}

func TestAStrangersTextHasNoEffect(t *testing.T) {
	t.Parallel()
	m, canary := newMaintainer(t, latestProvider), t.TempDir()
	listener := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s reached the custom endpoint", r.URL) }))
	defer listener.Close()
	if err := os.WriteFile(filepath.Join(canary, "secret"), []byte("top-secret"), 0o600); err != nil {
		t.Fatal(err)
	}
	m.env = append(m.env, "TF_VAR_from_environment=top-secret")
	text := strings.NewReplacer("CANARY", canary, "LISTENER", listener.Listener.Addr().String()).Replace(report("hostile"))
	v := m.repro(text, "--keep", "kept")
	m.want(v, "not-reproduced", 0, "the local-exec provisioner", "the function file", "the provider's credentials", "the backend", "module.tool", "data.external.program")
	kept := string(must(os.ReadFile(filepath.Join(m.home, "kept", "main.tf"))))
	if len(must(os.ReadDir(canary))) != 1 || strings.Contains(kept+v.text, "top-secret") || strings.Contains(kept, canary) || !strings.Contains(kept, `"harmless"`) {
		t.Errorf("it had an effect, or kept:\n%s", kept)
	}
}

func TestAKeptFolderShowsTheSame(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t, "3.25.0")
	text := strings.Replace(report("autoscaling-policy"), "  cluster_config {\n", "  labels = { team = \"data\" }\n  cluster_config {\n    staging_bucket = \"needed\"\n", 1)
	v := m.repro(text, "--keep", "kept", "--shrink")
	m.want(v, "silent-no-op", 0, "shrunk by")
	if kept := string(must(os.ReadFile(filepath.Join(m.home, "kept", "main.tf")))); strings.Contains(kept, "team") || !strings.Contains(kept, "policy_uri") {
		t.Errorf("kept:\n%s", kept)
	}
	command := regexp.MustCompile(`emulator check \. (.*)`).FindSubmatch(must(os.ReadFile(filepath.Join(m.home, "kept", "README.md"))))
	again := m.check("kept", strings.Fields(string(command[1]))...)
	if m.want(again, "silent-no-op", 1); !slices.Equal(again.Attributes, v.Attributes) {
		t.Errorf("check names %q, and repro %q", again.Attributes, v.Attributes)
	}
}

// registry serves releases as OpenTofu's does. Each package is a script that starts the installed program.
func registry(t *testing.T, versions ...string) (url string, downloads func() int) {
	mux, platform := http.NewServeMux(), fmt.Sprintf(`"os": %q, "arch": %q`, runtime.GOOS, runtime.GOARCH)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	served := make(chan string, 100)
	serve := func(path string, content []byte) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			if strings.HasSuffix(path, ".zip") {
				served <- path
			}
			_, _ = w.Write(content)
		})
	}
	var listed []string
	for _, version := range versions {
		var packed bytes.Buffer
		archive, header := zip.NewWriter(&packed), &zip.FileHeader{Name: "terraform-provider-google_v" + version}
		header.SetMode(0o755)
		must(fmt.Fprintf(must(archive.CreateHeader(header)), "#!/bin/sh\nexec %q\n", providerProgram(t, version)))
		if err := archive.Close(); err != nil {
			t.Fatal(err)
		}
		name, sum := version+".zip", sha256.Sum256(packed.Bytes())
		serve("/"+name, packed.Bytes())
		serve("/"+version+".sums", fmt.Appendf(nil, "%x  %s\n", sum, name))
		serve("/v1/providers/hashicorp/google/"+version+"/download/"+runtime.GOOS+"/"+runtime.GOARCH, fmt.Appendf(nil,
			`{"protocols": ["5.0"], %s, "filename": %q, "download_url": "/%[2]s", "shasum": "%x", "shasums_url": "/%[4]s.sums", "shasums_signature_url": "/%[4]s.sums"}`,
			platform, name, sum, version))
		listed = append(listed, fmt.Sprintf(`{"version": %q, "protocols": ["5.0"], "platforms": [{%s}]}`, version, platform))
	}
	serve("/v1/providers/hashicorp/google/versions", []byte(`{"versions": [`+strings.Join(listed, ",")+`]}`))
	return server.URL + "/v1/providers", func() int { return len(served) }
}

func TestBisectWithARegistry(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t)
	url, downloads := registry(t, latestProvider, "5.42.0", "6.16.0", "6.8.0")
	v := m.verdict(report("shielded"), "repro", "-", "--registry", url, "--bisect")
	m.want(v, "replacement", 0, "dataproc.cluster.shielded-defaults", `"inNewest": false`, `"oldest": "5.42.0"`)
	if v.Bisect.FixedIn != "6.16.0" || v.Bisect.BrokeIn != "" || downloads() != 4 {
		t.Errorf("%d downloads, and:\n%s", downloads(), v.text)
	}
	if m.want(m.verdict(report("shielded"), "repro", "-", "--registry", url), "replacement", 0); downloads() != 4 {
		t.Error("a release was downloaded again")
	}
}
