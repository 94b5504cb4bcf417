package page

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"testing"
)

func TestPagesCoverWhatIsKept(t *testing.T) {
	for size, want := range map[int]string{0: "[[a b] [d e]]", 1: "[[a] [b] [d] [e]]", 99: "[[a b d] [e]]"} {
		var pages [][]string
		for r, more := (Request{Prefix: "x/", Size: size, Default: 2, Max: 3}), true; more; more = r.Token != "" {
			after, err := r.After()
			if err != nil {
				t.Fatal(err)
			}
			var values []string
			values, r.Token = Cut(nothingRead, r, func(yield func(string, string) bool) {
				for _, id := range []string{"a", "b", "c", "d", "e", "f"} {
					if r.Prefix+id > after && !yield(r.Prefix+id, id) {
						return
					}
				}
			}, func(_, id string) bool { return id != "c" && id != "f" })
			pages = append(pages, values)
		}
		if got := fmt.Sprint(pages); got != want {
			t.Errorf("size %d gives %s, want %s", size, got, want)
		}
	}
}

func TestBadRequests(t *testing.T) {
	for name, r := range map[string]Request{
		"negative size": {Size: -1}, "not a token": {Token: "!"},
		"another collection's token": {Prefix: "x/", Token: base64.RawURLEncoding.EncodeToString([]byte("y/a"))},
	} {
		if _, err := r.After(); err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}

func TestAFilterThatMatchesLittleGivesShortPagesAndMissesNothing(t *testing.T) {
	request, pages := Request{Default: 5}, [][]int{}
	for more := true; more; more = request.Token != "" {
		after, err := request.After()
		if err != nil {
			t.Fatal(err)
		}
		from, _ := strconv.Atoi(after)
		var found []int
		found, request.Token = Cut(nothingRead, request, func(yield func(string, int) bool) {
			for i := from + 1; i <= 25_000 && yield(strconv.Itoa(i), i); {
				i++
			}
		}, func(_ string, i int) bool { return i == 10_001 || i == 25_000 })
		pages = append(pages, found)
	}
	if got := fmt.Sprint(pages); got != "[[] [10001] [25000]]" {
		t.Errorf("the pages are %s", got)
	}
}

func nothingRead() int { return 0 }
