package dataproc

import (
	"cmp"
	"slices"
	"strings"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// PutTemplate returns the template that a create or an update stores. For an
// update f.ID is the path's id, and stored is the current version.
func (rulebook) PutTemplate(f facts, stored, sent *pb.WorkflowTemplate) (*pb.WorkflowTemplate, error) {
	result, err := templateRules.Result(templateFacts{f, stored}, sent, joinFaults)
	if err != nil {
		return nil, err
	}
	return result, excusePlaceholders(sent, checkRows(f, sent))
}

type templateFacts struct {
	facts
	stored *pb.WorkflowTemplate
}

// CheckTemplateVersion refuses a request that names a version other than the current one.
func (rulebook) CheckTemplateVersion(stored *pb.WorkflowTemplate, version int32) error {
	if version != stored.GetVersion() {
		return templateVersions.Refuse(apierror.Newf(codes.Aborted,
			"Workflow template version %d does not match the current version %d.", version, stored.GetVersion()))
	}
	return nil
}

var templateVersions = rule.Info{
	ID: "dataproc.template.version", Fields: []string{"version"},
	Does:   "Starts a template at version 1 and counts each update. An update must send the current version.",
	Advice: "Read the template, change it, and send it back with its version.",
	Evidence: rule.Recorded(connector+"73ff5731").Documented("the count and the refusal", reference).
		Inferred("the refusal's code", "it is that of a stale etag").OurWording(),
}

// The reference gives a template's id no least length, unlike a step's.
var templateIDSyntax = lazy.Regexp(`^[a-zA-Z0-9]([\w-]{0,48}[a-zA-Z0-9])?$`)

type templateList = rule.List[templateFacts, *pb.WorkflowTemplate]

var templateRules = slices.Concat(templateIdentityRules, graphRules, parameterRules)

var templateIdentityRules = templateList{
	{
		Info: rule.Info{
			ID: "dataproc.template.name", Fields: []string{"id"},
			Does:     "Requires an id of at most 50 characters, and names the template under regions/.",
			Advice:   "Treat locations/ and regions/ as equal.",
			Evidence: inReference.Recorded("the name", connector+"73ff5731"),
		},
		Check: func(f templateFacts, t *pb.WorkflowTemplate) error {
			if id := t.GetId(); id != "" && f.stored == nil && !templateIDSyntax().MatchString(id) {
				return apierror.Invalidf("Template id '%s' must be at most 50 letters, digits, '_' and '-', with a letter or digit at each end.", id)
			}
			return checkID("Template", t.GetId(), f.ID)
		},
		Apply: func(f templateFacts, t *pb.WorkflowTemplate) {
			field.Fill(&t.Id, f.ID)
			t.Name = f.Parent() + "/workflowTemplates/" + t.GetId()
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.template.lower-case", Fields: []string{"id"}, Since: 2023_03,
			Does:     "Refuses upper case in a new template's id.",
			Advice:   "Lower-case the id.",
			Evidence: rule.Documented(releaseNotes + " 2023-03-06").OurWording(),
		},
		Check: func(f templateFacts, t *pb.WorkflowTemplate) error {
			if id := t.GetId(); f.stored == nil && id != strings.ToLower(id) {
				return apierror.Invalidf("Template id '%s' must not contain upper-case letters.", id)
			}
			return nil
		},
	},
	{
		Info: templateVersions,
		Check: func(f templateFacts, t *pb.WorkflowTemplate) error {
			if f.stored == nil {
				return nil
			}
			return book.CheckTemplateVersion(f.stored, t.GetVersion())
		},
		Apply: func(f templateFacts, t *pb.WorkflowTemplate) {
			t.Version, t.UpdateTime = f.stored.GetVersion()+1, timestamppb.New(f.Now)
			t.CreateTime = cmp.Or(f.stored.GetCreateTime(), t.GetUpdateTime())
		},
	},
}
