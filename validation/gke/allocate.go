package gke

import (
	"cmp"
	"encoding/binary"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/emulator/emulator/internal/wire/apierror"
)

// addressSpaces are where ranges are allocated. Google uses the first and fails
// when it is full, at about 31 clusters; the emulator goes on to the others.
var addressSpaces = []netip.Prefix{
	netip.MustParsePrefix("10.0.0.0/9"), netip.MustParsePrefix("10.128.0.0/9"), netip.MustParsePrefix("100.64.0.0/10"),
}

// autoSubnetworks is where an auto-mode network keeps its subnetworks. Nothing
// is allocated there, though most of it is free for a block that is asked for.
var autoSubnetworks = addressSpaces[1]

func addressAt(space netip.Prefix, offset uint32) netip.Addr {
	first := space.Masked().Addr().As4()
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, binary.BigEndian.Uint32(first[:])+offset)))
}

// allocate returns a free range of a size, the first from a place that purpose
// picks. When none is left it returns one that is in use.
func allocate(f facts, purpose string, bits int, alsoTaken ...string) string {
	taken := slices.Concat(f.Taken, prefixes(alsoTaken...))
	if f.Network == nil || !f.Network.Custom {
		taken = append(taken, autoSubnetworks)
	}
	for i, block := range taken {
		taken[i] = block.Masked()
	}
	slices.SortFunc(taken, func(a, b netip.Prefix) int { return a.Addr().Compare(b.Addr()) })
	for _, space := range addressSpaces {
		if bits < space.Bits() {
			continue
		}
		picked := uint32(f.Mint.Int(purpose, 1<<(bits-space.Bits()))) << (32 - bits)
		for _, offset := range []uint32{picked, 0} {
			if free := firstFree(netip.PrefixFrom(addressAt(space, offset), bits), taken); space.Contains(free.Addr()) {
				return free.String()
			}
		}
	}
	return netip.PrefixFrom(addressSpaces[0].Addr(), bits).String()
}

// firstFree moves a range up until it is clear of those that are taken, which are sorted.
func firstFree(candidate netip.Prefix, taken []netip.Prefix) netip.Prefix {
	for _, block := range taken {
		if block.Overlaps(candidate) {
			wider := netip.PrefixFrom(candidate.Addr(), min(block.Bits(), candidate.Bits()))
			candidate = netip.PrefixFrom(addressAt(wider, 1<<(32-wider.Bits())), candidate.Bits())
		}
	}
	return candidate
}

// prefixes returns those of the texts that are IPv4 ranges.
func prefixes(texts ...string) (all []netip.Prefix) {
	for _, text := range texts {
		if text == "" {
			continue // the usual case, and an error costs an allocation
		}
		if prefix, err := netip.ParsePrefix(text); err == nil && prefix.Addr().Is4() {
			all = append(all, prefix)
		}
	}
	return all
}

// sizeOnly reads a block that gives only its size, such as /20.
func sizeOnly(block string) (bits int, ok bool) {
	digits, ok := strings.CutPrefix(block, "/")
	bits, err := strconv.Atoi(digits)
	return bits, ok && err == nil && bits >= 8 && bits <= 29
}

func malformedBlock(path, block string) *apierror.Error {
	return apierror.Invalidf("Unable to parse %s %q into a valid IP address and mask.", path, block)
}

// blockBits checks a block in either form, and returns its size; 0 for no block.
func blockBits(block, path string) (int, error) {
	if bits, ok := sizeOnly(block); ok || block == "" {
		return bits, nil
	}
	prefix, err := netip.ParsePrefix(block)
	if err != nil || !prefix.Addr().Is4() {
		return 0, malformedBlock(path, block)
	}
	return prefix.Bits(), nil
}

// concrete returns a block as it is, or allocates one of its size or else of the usual size.
func concrete(f facts, purpose, block string, usual int, alsoTaken ...string) string {
	if bits, ok := sizeOnly(block); ok || block == "" {
		return allocate(f, purpose, cmp.Or(bits, usual), alsoTaken...)
	}
	return block
}
