package replay

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/paste"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// compareAnswer sets Google's answer beside ours.
func (s *session) compareAnswer(r *paste.Request, ours reply, failure string) *Comparison {
	google := r.Answer
	theirs, _ := jsontree.Parse(google.Body)
	c := &Comparison{Line: google.Line, Status: google.Status}
	differ := func(field string, a, b jsontree.Value) {
		c.Differences = append(c.Differences, Difference{field, a, b})
	}
	message := cmp.Or(ours.message(), failure)
	switch isOperation := operationName(r, theirs) != "" || operationName(r, ours.body) != ""; {
	case google.Status >= http.StatusBadRequest || !ours.ok():
		// A client prints the failure of an operation as it prints a refusal.
		if google.Status != ours.status && (failure == "" || google.Body != nil) {
			differ("status", jsontree.Int(int64(google.Status)), jsontree.Int(int64(ours.status)))
		}
		if !s.sameMessage(google.Message, message) && (google.Message != "" || google.Status < http.StatusBadRequest) {
			differ("error.message", optional(google.Message), optional(message))
		}
	case isOperation: // ours end at once, so only the kind and the outcome compare
		for _, path := range []string{"operationType", "metadata.operationType", "error.message"} {
			if a, b := theirs.At(path), ours.body.At(path); a.Exists() && !s.sameMessage(a.Text, b.Text) {
				differ(path, a, b)
			}
		}
	case theirs.Exists():
		c.Differences = s.differences(theirs, ours.body)
	}
	c.Agrees = len(c.Differences) == 0
	return c
}

// sameMessage compares up to where the reporter cut Google's message short.
func (s *session) sameMessage(google, ours string) bool {
	google = strings.Join(strings.Fields(s.standIns.writeInto(google)), " ")
	ours = strings.Join(strings.Fields(ours), " ")
	for _, ellipsis := range []string{"[...]", "...", "…"} {
		if start, _, cut := strings.Cut(google, ellipsis); cut && start != "" {
			return strings.HasPrefix(ours, strings.TrimRight(start, " ;,."))
		}
	}
	return strings.TrimRight(google, ".") == strings.TrimRight(ours, ".")
}

// differences lists where two descriptions of a resource differ. What only
// ours has counts where Google's is whole, for reporters trim.
func (s *session) differences(google, ours jsontree.Value) (differences []Difference) {
	isWhole := countLeaves(google)*3 >= countLeaves(ours)*2
	walkDifferences(nil, google, ours, func(path jsontree.Path, a, b jsontree.Value) {
		if a.Exists() && (a.Kind != jsontree.String || s.standIns.writeInto(a.Text) != b.Text) || !a.Exists() && isWhole {
			differences = append(differences, Difference{path.String(), a, b})
		}
	})
	return differences
}

func countLeaves(value jsontree.Value) int {
	count := 0
	for _, m := range value.Members {
		count += countLeaves(m.Value)
	}
	for _, item := range value.Items {
		count += countLeaves(item)
	}
	return max(count, 1)
}

// minted matches the fields that differ from one resource to the next, whatever the request.
var minted = lazy.Regexp(`^(?:id|uuid|etag|status|statusHistory|stateHistory|stateTime|metrics|selfLink|creator|operation|` +
	`configBucket|tempBucket|(?:create|update|idleStart)Time|\w+Uuid|goog-dataproc-[\w-]+-(?:uuid|timestamp)|labelFingerprint|` +
	`(?:public|private)?[eE]ndpoint|clusterCaCertificate|client(?:Certificate|Key)|instance(?:Names|References|GroupUrls)|` +
	`resourceVersion|managedGroupConfig|httpPorts|peeringName|` +
	`driver\w+Uri|outputUri|currentNodeCount|\w*Ipv4Cidr|(?:pod|cluster|services)Ipv4CidrBlock|\w+Utilization|nextPageToken)$`)

func walkDifferences(path jsontree.Path, a, b jsontree.Value, differ func(path jsontree.Path, a, b jsontree.Value)) {
	walk(path, a, b, func(path jsontree.Path, a, b jsontree.Value) bool {
		switch {
		case len(path) > 0 && minted().MatchString(path[len(path)-1].Key):
		case a.Kind == jsontree.Object && b.Kind == jsontree.Object, holdsObjects(a) && len(a.Items) == len(b.Items):
			return true
		case !a.Equal(b):
			differ(path, a, b)
		}
		return false
	})
}

func holdsObjects(list jsontree.Value) bool {
	return len(list.Items) > 0 && list.Items[0].Kind == jsontree.Object
}
