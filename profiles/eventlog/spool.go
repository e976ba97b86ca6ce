package eventlog

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
)

// record is an event with numbers in place of its texts.
type record struct {
	time        int64
	owner, kind uint32
	doubt       doubt
	phase       phase
}

const (
	recordBytes = 19
	blockSize   = 1 << 17 // records
	chunkSize   = 512     // records read at once from each block in a merge
)

// spool is an external merge sort, by owner, time and position. It holds one
// block in memory, so that no order of a log's rows needs more than another.
type spool struct {
	size    int      // of a block
	records []record // the last block, which stays in memory if it is the only one
	file    *os.File
	blocks  []block
	bytes   []byte
}

// block is a stretch of the file, in records.
type block struct{ first, length int }

func (s *spool) add(r record) error {
	if len(s.records) == s.size {
		if err := s.spill(); err != nil {
			return err
		}
	}
	s.records = append(s.records, r)
	return nil
}

func (s *spool) spill() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "sojourn-log-"); err != nil {
			return noRoom(err)
		}
		_ = os.Remove(s.file.Name()) // Where an open file can go, not even a kill leaves it behind.
	}
	b := block{len(s.blocks) * s.size, len(s.records)}
	err = s.store(b, s.records)
	s.blocks, s.records = append(s.blocks, b), s.records[:0]
	return err
}

func noRoom(err error) error {
	return fmt.Errorf("a long log is sorted in a temporary file; set TMPDIR to a folder with room: %w", err)
}

func (s *spool) close() error {
	if s.file == nil {
		return nil
	}
	defer os.Remove(s.file.Name())
	return s.file.Close()
}

func (s *spool) buffer(records int) []byte {
	s.bytes = slices.Grow(s.bytes[:0], records*recordBytes)
	return s.bytes[:records*recordBytes]
}

func (s *spool) store(b block, records []record) error {
	bytes, le := s.buffer(len(records)), binary.LittleEndian
	for i, r := range records {
		at := bytes[i*recordBytes:][:recordBytes]
		le.PutUint64(at, uint64(r.time))
		le.PutUint32(at[8:], r.owner)
		le.PutUint32(at[12:], r.kind)
		le.PutUint16(at[16:], uint16(r.doubt))
		at[18] = byte(r.phase)
	}
	if _, err := s.file.WriteAt(bytes, int64(b.first)*recordBytes); err != nil {
		return noRoom(err)
	}
	return nil
}

func (s *spool) load(dst []record, b block) ([]record, error) {
	bytes, le := s.buffer(b.length), binary.LittleEndian
	_, err := s.file.ReadAt(bytes, int64(b.first)*recordBytes)
	dst = slices.Grow(dst[:0], b.length)[:b.length]
	for i := range dst {
		at := bytes[i*recordBytes:][:recordBytes]
		dst[i] = record{int64(le.Uint64(at)), le.Uint32(at[8:]), le.Uint32(at[12:]), doubt(le.Uint16(at[16:])), phase(at[18])}
	}
	return dst, err
}

// sort sorts each block, once settle has mended each record and said whether to keep it.
func (s *spool) sort(ctx context.Context, reverse bool, settle func(*record) bool) error {
	var spare []record
	sortBlock := func() {
		kept := s.records[:0]
		for i := range s.records {
			if settle(&s.records[i]) {
				kept = append(kept, s.records[i])
			}
		}
		if reverse {
			slices.Reverse(kept)
		}
		s.records, spare = sortRecords(kept, spare)
	}
	if s.file == nil {
		sortBlock()
		return nil
	}
	err := s.spill()
	for i := 0; i < len(s.blocks) && err == nil; i++ {
		if s.records, err = s.load(s.records, s.blocks[i]); err == nil {
			sortBlock()
			s.blocks[i].length = len(s.records)
			err = cmp.Or(s.store(s.blocks[i], s.records), ctx.Err())
		}
	}
	if s.records, s.bytes = nil, nil; reverse {
		slices.Reverse(s.blocks)
	}
	return err
}

// sortRecords sorts stably: by radix on the owner, then each owner's records by
// time, which a log in order leaves nothing to do for.
func sortRecords(records, spare []record) (sorted, free []record) {
	const bits, digits = 11, 1 << 11
	spare = slices.Grow(spare[:0], len(records))[:len(records)]
	var differ uint32
	for i := range records {
		differ |= records[i].owner ^ records[0].owner
	}
	for shift := 0; differ>>shift > 0; shift += bits {
		var next [digits + 1]int
		for i := range records {
			next[records[i].owner>>shift%digits+1]++
		}
		for d := range digits {
			next[d+1] += next[d]
		}
		for _, r := range records {
			d := r.owner >> shift % digits
			spare[next[d]] = r
			next[d]++
		}
		records, spare = spare, records
	}
	for first, last := 0, 0; first < len(records); first = last {
		inOrder := true
		for last++; last < len(records) && records[last].owner == records[first].owner; last++ {
			inOrder = inOrder && records[last-1].time <= records[last].time
		}
		if !inOrder {
			slices.SortStableFunc(records[first:last], func(a, b record) int { return cmp.Compare(a.time, b.time) })
		}
	}
	return records, spare
}

// run is what a merge has yet to take from a block.
type run struct {
	number       int
	head, buffer []record
	rest         block
}

func (a *run) before(b *run) bool {
	x, y := &a.head[0], &b.head[0]
	if x.owner != y.owner {
		return x.owner < y.owner
	}
	return x.time < y.time || x.time == y.time && a.number < b.number
}

func (s *spool) refill(r *run) (err error) {
	n := min(r.rest.length, chunkSize)
	if n > 0 {
		r.buffer, err = s.load(r.buffer, block{r.rest.first, n})
		r.head, r.rest = r.buffer, block{r.rest.first + n, r.rest.length - n}
	}
	return err
}

// merge calls use with all the records of the sorted blocks, in order.
func (s *spool) merge(ctx context.Context, use func(record) error) error {
	var heap []*run
	if len(s.records) > 0 {
		heap = append(heap, &run{head: s.records})
	}
	for i, b := range s.blocks {
		r := &run{number: i, rest: b}
		if err := s.refill(r); err != nil {
			return err
		} else if len(r.head) > 0 {
			heap = append(heap, r)
		}
	}
	for i := len(heap) / 2; i >= 0; i-- {
		sink(heap, i)
	}
	for len(heap) > 0 {
		r := heap[0]
		if err := use(r.head[0]); err != nil {
			return err
		}
		if r.head = r.head[1:]; len(r.head) == 0 {
			if err := cmp.Or(s.refill(r), ctx.Err()); err != nil {
				return err
			} else if last := len(heap) - 1; len(r.head) == 0 {
				heap[0], heap = heap[last], heap[:last]
			}
		}
		sink(heap, 0)
	}
	return nil
}

// sink is container/heap's Fix without the calls through an interface, as it runs for every event.
func sink(heap []*run, i int) {
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].before(heap[child]) {
			child++
		}
		if !heap[child].before(heap[i]) {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}
