// Package inside keeps the top-level fakes and rules out of other modules' reach. What another
// program can call is promised for good, and these must be free to follow the evidence.
package inside

// Key is the argument of each function that they export. Only this module can name it, and
// its field keeps a plain struct{}{} from passing for one.
type Key struct{ _ struct{} }
