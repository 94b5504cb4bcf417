package state

// Work names an operation or a job. After a reset or a load, other work may take the same name, but not the same epoch.
type Work struct {
	Project, Name string
	Epoch         uint64
}

type failedWork struct {
	Work
	message string
}

func (tx *Tx) work(name string) Work { return Work{tx.project.id, name, tx.Epoch()} }

// NoteStart notes that an operation or a job starts. The first one of a request stands for the request.
func (tx *Tx) NoteStart(name string) {
	if tx.batch.started.Name == "" {
		tx.batch.started = tx.work(name)
	}
}

// Started returns the work that the request has started, if any.
func (tx *Tx) Started() (work Work, found bool) { return tx.batch.started, tx.batch.started.Name != "" }

// NoteFailure notes that an operation or a job is stored as failed. Config.OnFailure hears of it on commit.
func (tx *Tx) NoteFailure(name, message string) {
	tx.batch.failed = append(tx.batch.failed, failedWork{tx.work(name), message})
}
