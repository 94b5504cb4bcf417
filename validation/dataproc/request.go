package dataproc

import (
	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// These refusals are about where and how a request is sent, not about its resource.
var (
	validRegion = rule.Info{
		ID: "dataproc.request.region", Fields: []string{"region"},
		Does:     "Refuses an empty or malformed region.",
		Advice:   "Send a region such as us-central1, not a zone.",
		Evidence: rule.Reported("GoogleCloudPlatform/terraformer#281, for an empty region; other malformed ones are inferred"),
	}
	regionalEndpoint = rule.Info{
		ID: "dataproc.request.endpoint", Fields: []string{"region"},
		Does:     "Refuses a region that is not the endpoint's. Over REST the plain host serves every region.",
		Advice:   "Point gRPC clients at REGION-dataproc.googleapis.com:443.",
		Evidence: rule.Reported("apache/airflow#12804, for the global endpoint; regional endpoints are inferred"),
	}
	requestIDs = rule.Info{
		ID: "dataproc.request.id", Fields: []string{"requestId"},
		Does:     "Answers a repeated requestId with the first result, and refuses one that is not up to 40 letters, digits, _ and -.",
		Advice:   "Send a fresh UUID for each change, and the same one when retrying it.",
		Evidence: rule.Documented(reference + ourWording),
	}
)

var requestRules = []rule.Info{validRegion, regionalEndpoint, requestIDs}

// CheckRegion refuses what cannot be a region.
func (rulebook) CheckRegion(region string) error {
	if region == globalRegion || geography.IsRegion(region) {
		return nil
	}
	return validRegion.Refuse(apierror.Invalidf("Region '%s' is invalid. Please see "+
		"https://cloud.google.com/dataproc/docs/concepts/regional-endpoints for additional information on regional endpoints", region))
}

// CheckEndpoint refuses a region that an endpoint does not serve.
func (rulebook) CheckEndpoint(endpointRegion, region string) error {
	if endpointRegion == region {
		return nil
	}
	return regionalEndpoint.Refuse(apierror.Invalidf("Region '%[1]s' specified in request does not match endpoint region '%[2]s'. "+
		"To use '%[1]s' region, specify '%[1]s' region in request and configure client to use "+
		"'%[1]s-dataproc.googleapis.com:443' endpoint.", region, endpointRegion))
}

var requestIDSyntax = lazy.Regexp(`^[\w-]{1,40}$`)

// CheckRequestID refuses a malformed request id.
func (rulebook) CheckRequestID(id string) error {
	if requestIDSyntax().MatchString(id) {
		return nil
	}
	return requestIDs.Refuse(apierror.Invalidf("Request id '%s' must be at most 40 letters, digits, '_' and '-'.", id))
}
