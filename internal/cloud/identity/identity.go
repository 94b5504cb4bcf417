// Package identity names the one caller that the emulator knows.
package identity

// Whatever credentials a client sends, it is this made-up service account.
const (
	Email = "emulator@emulator-project.iam.gserviceaccount.com"
	Token = "emulator-access-token"
)
