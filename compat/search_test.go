package compat

import "slices"

// searching uses the routes and parameters that find things. They come after steering's two API calls, so that they find some.
var searching = []call{
	{path: "/overview"},
	{path: "/overview?project=p"},
	{path: "/journal?search=scopes&outcome=succeeded&kind=changed&before=2&brief=true"},
	{path: "/resources?search=cluster&pools=true&brief=true"},
	{path: "/resources?name=projects/p/regions/us-central1/clusters/c"},
	{path: "/rules?search=scopes"},
	{verb: "POST", path: "/replay?verdict=true", body: pasted},
}

func init() { steering = slices.Insert(steering, 2, searching...) }
