// Package names looks up the names of up to millions of states. A Go map follows
// three pointers to compare a key, each a miss of the cache; here a short name
// is in its slot, which halves the time to load a large table.
package names

import (
	"hash/maphash"
	"math/bits"

	"github.com/sojourn/sojourn/internal/hugepage"
)

// Index maps names to numbers.
type Index struct {
	seed  maphash.Seed
	slots []slot // a power of two, at most half of them used
	used  int
	long  map[string]int32 // the names that fit no slot
}

type slot struct {
	number int32
	size   uint8 // one more than the name's length; 0 if the slot is free
	name   [27]byte
}

// New returns an index with room for so many names. It grows as needed.
func New(room int) *Index {
	return &Index{seed: maphash.MakeSeed(), slots: hugepage.Make[slot](2 << bits.Len(uint(room))), long: map[string]int32{}}
}

func (x *Index) find(name string) *slot { return x.findFrom(maphash.String(x.seed, name), name) }

func (x *Index) findFrom(hash uint64, name string) *slot {
	for i := hash; ; i++ {
		if s := &x.slots[i&uint64(len(x.slots)-1)]; s.size == 0 || string(s.name[:s.size-1]) == name {
			return s
		}
	}
}

// Get returns a name's number, if it has one.
func (x *Index) Get(name string) (number int32, ok bool) {
	if len(name) > len(slot{}.name) {
		number, ok = x.long[name]
		return number, ok
	}
	s := x.find(name)
	return s.number, s.size > 0
}

// Batch is how many names [Index.GetAll] takes at once.
const Batch = 64

// GetAll gives each name its number, or -1. It asks for all their slots before it
// looks at any, so that the waits for memory overlap.
func (x *Index) GetAll(names *[Batch]string, numbers *[Batch]int32) {
	var hashes [Batch]uint64
	for i, name := range names {
		if name != "" {
			numbers[i] = int32(name[0])
		}
	}
	for i, name := range names {
		hashes[i] = maphash.String(x.seed, name)
	}
	for i, hash := range hashes {
		numbers[i] = x.slots[hash&uint64(len(x.slots)-1)].number
	}
	for i, name := range names {
		if s := x.findFrom(hashes[i], name); s.size > 0 {
			numbers[i] = s.number
		} else if number, ok := x.long[name]; ok {
			numbers[i] = number
		} else {
			numbers[i] = -1
		}
	}
}

// Add gives a name a number, and reports whether it was without one. If not, it keeps the first.
func (x *Index) Add(name string, number int32) bool {
	if _, known := x.Get(name); known {
		return false
	} else if len(name) > len(slot{}.name) {
		x.long[name] = number
		return true
	}
	if x.used++; 2*x.used > len(x.slots) {
		old := x.slots
		x.slots = hugepage.Make[slot](2 * len(old))
		for i := range old {
			if s := &old[i]; s.size > 0 {
				*x.find(string(s.name[:s.size-1])) = *s
			}
		}
	}
	s := x.find(name)
	s.number, s.size = number, uint8(copy(s.name[:], name)+1)
	return true
}
