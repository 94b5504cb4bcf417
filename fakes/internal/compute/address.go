package compute

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

func addresses(scope string) *plain.Collection {
	c := collection(scope+"/addresses", "address", `{"addressType": "EXTERNAL", "networkTier": "PREMIUM", "status": "RESERVED"}`)
	c.Prepare = prepareAddress
	c.Actions = map[string]plain.Action{"POST /setLabels": func(tx *state.Tx, name string, doc, body plain.Doc) (plain.Doc, error) {
		doc, err := c.Save(tx, name, doc.With("labels", body.Get("labels")))
		return c.Done(tx, "setLabels", name, doc), err
	}}
	return c
}

func prepareAddress(tx *state.Tx, name string, doc plain.Doc) (plain.Doc, error) {
	doc = withLinks(doc, "network", "subnetwork").
		With("labelFingerprint", jsontree.Text(mint.Source(doc.Get("labels").String()).Letters("fingerprint", 10)+"A="))
	if doc.Get("addressType").Text == "INTERNAL" && doc.Get("purpose").Text == "" {
		doc = doc.With("purpose", jsontree.Text("GCE_ENDPOINT"))
	}
	if doc.Get("address").Text != "" {
		return doc, nil
	}
	pool := poolOf(tx, doc)
	address, found := firstFree(pool, int(cmp.Or(doc.Get("prefixLength").Int64(), int64(pool.Addr().BitLen()))), blocksInUse(tx))
	if !found {
		return doc, apierror.Invalidf("There is no room for '%s' in %s.", name, pool)
	}
	return doc.With("address", jsontree.Text(address.String())), nil
}

// poolOf returns the range that an address is picked from. External ones are from ranges that the internet does not route.
func poolOf(tx *state.Tx, address plain.Doc) netip.Prefix {
	if address.Get("ipVersion").Text == "IPV6" {
		return netip.MustParsePrefix("2001:db8::/32")
	}
	if address.Get("addressType").Text != "INTERNAL" {
		return netip.MustParsePrefix("198.18.0.0/15")
	}
	if subnetwork := Subnetwork(tx, names.Relative(address.Get("subnetwork").Text)); subnetwork != nil {
		if own, err := netip.ParsePrefix(subnetwork.Range); err == nil {
			return own
		}
	}
	return netip.MustParsePrefix("10.0.0.0/8")
}

// blocksInUse returns the project's reserved addresses, its machines' and its subnetworks' ranges, in order.
func blocksInUse(tx *state.Tx) (blocks []netip.Prefix) {
	for _, doc := range service.Table.All(tx, "projects/") {
		if address, err := netip.ParseAddr(doc.Get("address").Text); err == nil {
			blocks = append(blocks, netip.PrefixFrom(address, int(cmp.Or(doc.Get("prefixLength").Int64(), int64(address.BitLen())))).Masked())
		} else if ranges, err := rangesOf(doc); err == nil {
			blocks = append(blocks, ranges...)
		}
		for _, nic := range doc.Get("networkInterfaces").Items {
			if address, err := netip.ParseAddr(nic.Get("networkIP").Text); err == nil {
				blocks = append(blocks, netip.PrefixFrom(address, address.BitLen()))
			}
		}
	}
	slices.SortFunc(blocks, byStart)
	return blocks
}

func byStart(a, b netip.Prefix) int { return a.Addr().Compare(b.Addr()) }

// firstFree returns the start of the lowest free block of a size, past the pool's own address and its gateway.
func firstFree(pool netip.Prefix, bits int, taken []netip.Prefix) (netip.Addr, bool) {
	block := netip.PrefixFrom(pool.Addr().Next(), bits).Masked()
	if !block.IsValid() || bits < pool.Bits() {
		return netip.Addr{}, false
	}
	block = netip.PrefixFrom(past(block), bits)
	for _, other := range taken {
		if other.Bits() > pool.Bits() && other.Overlaps(block) { // a range as wide as the pool is the pool, or another network's
			block = netip.PrefixFrom(past(netip.PrefixFrom(other.Addr(), min(bits, other.Bits()))), bits)
		}
	}
	return block.Addr(), pool.Contains(block.Addr())
}

// past returns the first address after a block.
func past(block netip.Prefix) netip.Addr {
	bytes := block.Addr().AsSlice()
	for bit := block.Bits(); bit < 8*len(bytes); bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(bytes)
	return last.Next()
}
