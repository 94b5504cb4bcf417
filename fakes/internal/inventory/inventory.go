// Package inventory says what exists of the things that Dataproc's and GKE's requests name, in whichever project.
package inventory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emulator/emulator/fakes/internal/compute"
	"github.com/emulator/emulator/fakes/internal/iam"
	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/fakes/internal/storage"
	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/machine"
	"github.com/emulator/emulator/internal/cloud/names"
	ref "github.com/emulator/emulator/internal/explain/reference"
	"github.com/emulator/emulator/internal/store/state"
)

// Check returns the first refusal that Google makes at once. Failing that, late is the first that fails the operation or the job.
func Check(tx *state.Tx, references []ref.Reference) (late, err error) {
	for _, r := range references {
		refusal := r.Check(find(tx, r), tx.Strict())
		if refusal != nil && r.Moment == ref.AtOnce {
			return nil, refusal
		}
		late = cmp.Or(late, refusal)
	}
	return late, nil
}

// Require is Check for a request that starts an operation, which a late refusal fails.
func Require(tx *state.Tx, references []ref.Reference) error {
	late, err := Check(tx, references)
	if late != nil {
		tx.FailOperation(late)
	}
	return err
}

// find does not look for what is either usable or unmade, unless the emulator is strict.
func find(tx *state.Tx, r ref.Reference) ref.Found {
	var s ref.State
	switch r.Kind {
	case ref.Network:
		s = network(tx, byID(tx, r.Name))
	case ref.Subnetwork:
		s = subnetwork(tx, r)
	case ref.Range:
		if holder := compute.Subnetwork(tx, byID(tx, r.Within)); holder != nil && !holder.Given {
			_, has := holder.Secondary[r.Name]
			s = unless(has, ref.Missing)
		}
	case ref.Account:
		s = iam.AccountState(tx, r.Name)
	case ref.Bucket:
		s = unless(!tx.Strict() || storage.WasMade(tx, r.Name), ref.Unmade)
	case ref.Object:
		s = unless(!tx.Strict() || isPublic(r.Name) || storage.HasFile(tx, r.Name), ref.Unmade)
	case ref.Key:
		return key(tx, r)
	case ref.MachineType:
		s = unless(!tx.Strict() || machine.Parse(r.Name).IsKnown(), ref.Unmade)
	}
	return ref.Found{State: s}
}

func unless(usable bool, otherwise ref.State) ref.State {
	if usable {
		return ref.Usable
	}
	return otherwise
}

// byID returns a name with its project's id, where it has the number.
func byID(tx *state.Tx, name string) string {
	project := names.Segment(name, "projects")
	return strings.Replace(name, "projects/"+project, "projects/"+tx.ProjectID(project), 1)
}

func network(tx *state.Tx, name string) ref.State {
	switch {
	case compute.Network(tx, name) != nil:
		return ref.Usable
	case names.Last(name) == "default":
		return ref.Missing
	default:
		return ref.Unmade
	}
}

func subnetwork(tx *state.Tx, r ref.Reference) ref.State {
	name, within := byID(tx, r.Name), byID(tx, r.Within)
	if s := compute.Subnetwork(tx, name); s != nil {
		inNetwork := s.Network == within || compute.Network(tx, within) == nil
		return unless(inNetwork && (r.Region == "" || names.Segment(name, "regions") == r.Region), ref.Elsewhere)
	}
	for _, s := range compute.Namesakes(tx, name) {
		if within == "" || s.Network == within {
			return ref.Elsewhere
		}
	}
	return ref.Unmade
}

// publicBuckets are those of Google's from which its guides take scripts and jars. A last hyphen stands for any ending.
var publicBuckets = strings.Fields(`goog-dataproc-initialization-actions- dataproc-initialization-actions dataproc-examples
	dataproc-examples-2f10d78d114f6aaec76462e3c310f31f dataproc-templates-binaries spark-lib hadoop-lib cloud-samples-data gcp-public-data- pub`)

func isPublic(uri string) bool {
	bucket, _ := storage.SplitURI(uri)
	return slices.ContainsFunc(publicBuckets, func(public string) bool {
		return bucket == public || (strings.HasSuffix(public, "-") && strings.HasPrefix(bucket, public))
	})
}

// Keys is the table of Cloud KMS. Keys are often kept in a project of their own.
var Keys = state.Records[plain.Doc]("cloudkms.resource").Shared()

func key(tx *state.Tx, r ref.Reference) ref.Found {
	name, version, isVersion := strings.Cut(byID(tx, r.Name), "/cryptoKeyVersions/")
	doc, made := Keys.Everywhere().Get(tx, name)
	location := names.Segment(name, "locations")
	switch misplaced := r.Place == ref.InRegion || (r.Place == ref.InNoOtherRegion && geography.IsRegion(location)); {
	case !made:
		return ref.Found{State: ref.Unmade}
	case misplaced && r.Region != "" && location != r.Region:
		return ref.Found{State: ref.Elsewhere}
	}
	used := doc.Get("primary") // a copy, which is all that a loaded key has
	if isVersion {
		used = plain.Texts("name", name+"/cryptoKeyVersions/"+version)
	}
	if stored, found := Keys.Everywhere().Get(tx, used.Get("name").Text); found {
		used = stored
	}
	if current := cmp.Or(used.Get("state").Text, "ENABLED"); current != "ENABLED" {
		return ref.Found{State: ref.Disabled, Version: used.Get("name").Text, VersionState: current}
	}
	return ref.Found{}
}
