package standin

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"sync"
)

// overflow takes over from a range that is full. It is reserved, so it is in nobody's way.
var overflow = netip.MustParsePrefix("240.0.0.0/4")

// addressBook hands out the IPv4 addresses and ranges of one cluster.
type addressBook struct {
	mu    sync.Mutex
	taken map[netip.Prefix]bool // by their parts
	owned map[string]netip.Prefix
}

func newAddressBook(reserved netip.Addr) *addressBook {
	return &addressBook{taken: map[netip.Prefix]bool{netip.PrefixFrom(reserved, 32): true}, owned: map[string]netip.Prefix{}}
}

// address returns the owner's address.
func (b *addressBook) address(owner string, space netip.Prefix) string {
	return b.block(owner, space, 32).Addr().String()
}

// block returns the owner's range of a size. The first two addresses of a space are the network's and the gateway's.
func (b *addressBook) block(owner string, space netip.Prefix, bits int) netip.Prefix {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i := uint32(0); !b.owned[owner].IsValid(); i++ {
		if bits < space.Bits() || uint64(i)>>(bits-space.Bits()) > 0 {
			space, i = overflow, 0
		}
		block := netip.PrefixFrom(addressAt(space, i<<(32-bits)), bits)
		if parts := partsOf(block); (bits < 32 || i >= 2) && !slices.ContainsFunc(parts, func(part netip.Prefix) bool { return b.taken[part] }) {
			b.owned[owner] = block
			for _, part := range parts {
				b.taken[part] = true
			}
		}
	}
	return b.owned[owner]
}

func (b *addressBook) release(owners ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, owner := range owners {
		for _, part := range partsOf(b.owned[owner]) {
			delete(b.taken, part)
		}
		delete(b.owned, owner)
	}
}

// partsOf cuts a range into the smallest that a node gets, so that ranges of different sizes do not overlap.
func partsOf(block netip.Prefix) (parts []netip.Prefix) {
	const smallest = 28
	if !block.IsValid() || block.Bits() >= smallest {
		return []netip.Prefix{block}
	}
	for i := range uint32(1) << (smallest - block.Bits()) {
		parts = append(parts, netip.PrefixFrom(addressAt(block, i<<(32-smallest)), smallest))
	}
	return parts
}

func addressAt(space netip.Prefix, offset uint32) netip.Addr {
	first := binary.BigEndian.Uint32(space.Addr().AsSlice())
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, first+offset)))
}
