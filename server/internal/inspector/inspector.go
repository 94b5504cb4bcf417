// Package inspector is the web page that shows an emulator's journal, resources and rules.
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
	for _, pattern := range []string{"GET /{$}", "GET /inspector.js", "GET /inspector.css", "GET /icon.svg"} {
		mux.Handle(pattern, http.FileServerFS(page))
	}
}
