package values

import "slices"

// ledger keeps track of which rows hold which tuples while cells change. It
// knows at all times what changing a cell would lose, so that judging a move
// costs far less than making it.
type ledger struct {
	*tupleIndex
	rows    [][]int
	entries []entry // by tuple
	// stake is, by row and factor, the number of tuples that a change of that cell would lose.
	stake []int
	// missing lists the tuples that were lost, and settings spells them out, end to end.
	missing  []int
	settings []Setting
	work     int // tuples and rows visited so far
}

type entry struct {
	holders int32 // how many rows hold the tuple
	holder  int32 // their indices xored: the row itself, when there is one
	place   int32 // in missing, plus one; zero if it is not there
}

func newLedger(x *tupleIndex, rows [][]int) *ledger {
	l := &ledger{tupleIndex: x, entries: make([]entry, x.total), stake: make([]int, len(rows)*len(x.sizes))}
	l.rows = cloneRows(rows)
	for r := range rows {
		l.enter(r)
	}
	return l
}

func cloneRows(rows [][]int) [][]int {
	cells := slices.Concat(rows...)
	clone := make([][]int, len(rows))
	for r, row := range rows {
		clone[r], cells = cells[:len(row):len(row)], cells[len(row):]
	}
	return clone
}

func (l *ledger) stakes(r int) []int { return l.stake[r*len(l.sizes):][:len(l.sizes)] }

func (l *ledger) missingTuple(i int) Tuple { return l.settings[i*l.strength:][:l.strength] }

// set changes one cell.
func (l *ledger) set(r, f, value int) {
	row := l.rows[r]
	change := value - row[f]
	for _, m := range l.groupsOf[f] {
		g := &l.groups[m.group]
		id := g.idIn(row)
		l.release(r, g, id)
		l.hold(r, g, id+change*int(m.stride))
	}
	row[f] = value
	l.work += 8 * len(l.groupsOf[f])
}

// drop removes a row. The last one takes its index.
func (l *ledger) drop(r int) {
	last := len(l.rows) - 1
	l.leave(last)
	if r != last {
		l.leave(r)
		l.rows[r] = l.rows[last]
		l.enter(r)
	}
	l.rows = l.rows[:last]
	l.work += 12*len(l.groups) + len(l.rows)*len(l.sizes)
}

func (l *ledger) enter(r int) {
	for i := range l.groups {
		g := &l.groups[i]
		l.hold(r, g, g.idIn(l.rows[r]))
	}
}

func (l *ledger) leave(r int) {
	for i := range l.groups {
		g := &l.groups[i]
		l.release(r, g, g.idIn(l.rows[r]))
	}
}

func (l *ledger) hold(r int, g *group, id int) {
	e := &l.entries[id]
	switch e.holders {
	case 0:
		l.addStake(r, g, 1)
		l.unlist(e)
	case 1:
		l.addStake(int(e.holder), g, -1)
	}
	e.holders++
	e.holder ^= int32(r)
}

// release must be called while the row still holds the tuple.
func (l *ledger) release(r int, g *group, id int) {
	e := &l.entries[id]
	e.holders--
	e.holder ^= int32(r)
	switch e.holders {
	case 0:
		l.addStake(r, g, -1)
		l.missing = append(l.missing, id)
		e.place = int32(len(l.missing))
		for _, d := range g.digits {
			l.settings = append(l.settings, Setting{int(d.factor), l.rows[r][d.factor]})
		}
	case 1:
		l.addStake(int(e.holder), g, 1)
	}
}

func (l *ledger) addStake(r int, g *group, change int) {
	stakes := l.stakes(r)
	for _, d := range g.digits {
		stakes[d.factor] += change
	}
}

func (l *ledger) unlist(e *entry) {
	if e.place == 0 {
		return
	}
	i, last := int(e.place)-1, len(l.missing)-1
	l.missing[i] = l.missing[last]
	copy(l.missingTuple(i), l.missingTuple(last))
	l.entries[l.missing[i]].place = e.place
	e.place = 0
	l.missing, l.settings = l.missing[:last], l.settings[:last*l.strength]
}
