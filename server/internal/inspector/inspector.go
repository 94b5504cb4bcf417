// Package inspector is the web page that shows an emulator's journal, resources and rules, and replays reports.
// Its scripts are ES modules, served as they are written; inspector.js is the entry.
package inspector

import (
	"embed"
	"io/fs"
	"net/http"
)

//go:embed page
var files embed.FS

// Register adds the page's files to a mux that also has the control routes.
func Register(mux *http.ServeMux) {
	page, _ := fs.Sub(files, "page")
	server := http.FileServerFS(page)
	mux.Handle("GET /{$}", server)
	entries, _ := fs.ReadDir(page, ".")
	for _, entry := range entries {
		mux.Handle("GET /"+entry.Name(), server)
	}
}
