package finding

// Refusal returns the message of the noted refusal; "" if there is none. Of a request
// that was accepted, it is what the operation or the job ends in.
func (n *Notes) Refusal() string {
	if n == nil || n.refusal == nil {
		return ""
	}
	return n.refusal.Message
}
