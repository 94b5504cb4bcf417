// Package placeholder recognises what people write in place of a name that they do not want to show.
package placeholder

import "github.com/emulator/emulator/internal/support/lazy"

var (
	// Marked is a placeholder by its punctuation, and may be a part of a name.
	Marked = lazy.Regexp(`<[^<>]*>|\$?\{\{?[^{}]*\}\}?|\$\([^()]*\)|\$\w+|%\w+%|\[[\w -]+\]|\*{2,}|\.{3,}|…|█+|#{3,}|X{3,}|REDACTED|HIDDEN`)
	// Markup has angle brackets that are meant: a closing tag, an empty one, or one with an attribute.
	Markup = lazy.Regexp(`</\w+>|<\w+ ?/>|<\w+ [\w -]+=[^<>]*>`)
	// Worded is one by its words. A name such as Etl_1 or PROD_ETL is none, and gets Google's refusal.
	Worded = lazy.Regexp(`^(?:[A-Z0-9]+[-_ ])*(?:MY|YOUR|OUR|SOME|EXAMPLE|PROJECT|CLUSTER|NAME|ID|REGION|ZONE|LOCATION|BUCKET|POOL|` +
		`NETWORK|SUBNET|SUBNETWORK|VPC|ACCOUNT|EMAIL|POLICY|VERSION|TYPE|CIDR|RANGE|KEY|REMOVED|MASKED|OMITTED|XX)(?:[-_ ][A-Z0-9]+)*$|` +
		`^(?:MY|YOUR)[A-Z]+$|^(?i:(?:your|my)_project\w*|your_\w+|project_id|project_name|cluster_name)$`)
	// CrossedOut is a value overwritten with x, which may still be a valid name.
	CrossedOut = lazy.Regexp(`^(?:[x.:/-]*xx[x.:/-]*|redacted|x\.x\.x\.x.*)$`)
)
