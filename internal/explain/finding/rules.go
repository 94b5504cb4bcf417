package finding

import (
	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/explain/rule"
)

var (
	// notImplemented is the rule behind every 501.
	notImplemented = rule.Info{
		ID:       "emulator.not-implemented",
		Does:     "The emulator has not built this call. Google would answer it.",
		Advice:   "Leave the call out of the test, or add it to the emulator.",
		Evidence: rule.Inferred("a limit of the emulator, not a behaviour of Google's"),
	}
	// InjectedFault is the rule behind a refusal that a test asked for.
	InjectedFault = rule.Info{
		ID:       "emulator.injected-fault",
		Does:     "A fault that was set under /_emulator/faults picked this request.",
		Advice:   "Remove the fault to get the ordinary answer.",
		Evidence: rule.Inferred("a feature of the emulator, not a behaviour of Google's"),
	}
	tooLarge = rule.Info{
		ID:       "emulator.too-large-to-trace",
		Does:     "Stands for whichever rule changed a resource that is too large to be traced rule by rule.",
		Advice:   "Send the request without its largest list or map to learn the rule.",
		Evidence: rule.Inferred("a limit of the emulator, not a behaviour of Google's"),
	}
	notFound = rule.Info{
		ID:       "api.not-found",
		Does:     "Refuses to act on a resource that does not exist.",
		Advice:   "Create it first, or take the 404 to mean that it is gone.",
		Evidence: rule.Recorded("GoogleCloudPlatform/k8s-config-connector, HTTP logs of 2025 and 2026"),
	}
	alreadyExists = rule.Info{
		ID:       "api.already-exists",
		Does:     "Refuses to create a resource whose name is taken.",
		Advice:   "Read or import the existing resource, or send a requestId when retrying.",
		Evidence: rule.Reported("pulumi/pulumi-google-native#232; cilium/cilium#25918"),
	}
	refused = rule.Info{
		ID:       "api.bad-request",
		Does:     "Refuses a request that is incomplete, malformed or past a limit.",
		Advice:   "The message names the cause.",
		Evidence: rule.Inferred("the refusal follows from the API's reference; the wording is mostly ours"),
	}
	utcTimes = rule.Info{
		ID:       "wire.utc-times",
		Does:     "Prints every time in UTC, with 0, 3, 6 or 9 decimals.",
		Advice:   "Compare times as instants, not as text.",
		Evidence: rule.Reported("GoogleCloudPlatform/magic-modules#2959"),
	}
)

// Rules describes the rules that belong to no one API.
func Rules() []rule.Info {
	return []rule.Info{notImplemented, InjectedFault, tooLarge, notFound, alreadyExists, refused, utcTimes}
}

func generalRule(code codes.Code) rule.Info {
	switch code {
	case codes.NotFound:
		return notFound
	case codes.AlreadyExists:
		return alreadyExists
	case codes.Unimplemented:
		return notImplemented
	default:
		return refused
	}
}
