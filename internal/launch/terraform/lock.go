package terraform

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

const lockFile = ".terraform.lock.hcl"

// locked returns the lock file, and each provider's version by its address. A file that is missing or damaged has none.
func (w Workspace) locked() (*hclwrite.File, map[*hclwrite.Block]string) {
	text, _ := os.ReadFile(filepath.Join(w.Dir, lockFile))
	file, diagnostics := hclwrite.ParseConfig(text, lockFile, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return hclwrite.NewEmptyFile(), nil
	}
	versions := map[*hclwrite.Block]string{}
	for _, block := range file.Body().Blocks() {
		if version := block.Body().GetAttribute("version"); version != nil && len(block.Labels()) == 1 {
			versions[block] = strings.Trim(string(version.Expr().BuildTokens(nil).Bytes()), `" `)
		}
	}
	return file, versions
}

// LockedVersion returns the release that init chose of one of Google's providers; "" if the configuration does not use it.
func (w Workspace) LockedVersion(name string) string {
	_, versions := w.locked()
	for block, version := range versions {
		if strings.HasSuffix(block.Labels()[0], "/hashicorp/"+name) {
			return version
		}
	}
	return ""
}

// Unlock makes the lock file fit a mirror. A version that the mirror has stays chosen; the checksums are the registry's, and go.
func (w Workspace) Unlock(mirror string) error {
	file, versions := w.locked()
	for block, version := range versions {
		_, source, _ := strings.Cut(block.Labels()[0], "/")
		block.Body().RemoveAttribute("hashes")
		if _, err := os.Stat(filepath.Join(mirror, terraformRegistry, source, version)); err != nil && programIn(mirror, filepath.Base(source), version) == "" {
			file.Body().RemoveBlock(block)
		}
	}
	return os.WriteFile(filepath.Join(w.Dir, lockFile), file.Bytes(), 0o600)
}
