package standin

import (
	"net/netip"
	"testing"
)

func TestAnAddressHasOneOwner(t *testing.T) {
	book, space := newAddressBook(netip.MustParseAddr("10.0.0.2")), netip.MustParsePrefix("10.0.0.0/30")
	want := func(owner, address string) {
		t.Helper()
		if got := book.address(owner, space); got != address {
			t.Errorf("%s has %s, want %s", owner, got, address)
		}
	}
	want("first", "10.0.0.3")
	want("first", "10.0.0.3")
	want("second", "240.0.0.2")
	book.release("first", "nobody")
	want("third", "10.0.0.3")
}

func TestRangesOfDifferentSizesDoNotOverlap(t *testing.T) {
	book, space := newAddressBook(netip.Addr{}), netip.MustParsePrefix("10.4.0.0/23")
	for _, text := range []string{"10.4.0.0/26", "10.4.1.0/24", "10.4.0.64/26", "240.0.0.0/24", "240.0.4.0/22"} {
		if want := netip.MustParsePrefix(text); book.block(text, space, want.Bits()) != want {
			t.Errorf("got %s, want %s", book.owned[text], want)
		}
	}
}
