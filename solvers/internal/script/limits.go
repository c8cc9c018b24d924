package script

import (
	"cmp"
	"fmt"
	"slices"
)

// The limits on a file, which may come from anyone. docs/method-files.md states them.
const (
	maxSource  = 64 << 10
	maxNesting = 200
	maxCalls   = 50
	maxText    = 4096
	maxOptions = 50

	mostWeights = 1e7 // of a problem file

	// In one iteration. An operation is one name, number, operator or call of the text.
	baseOperations, operationsPerRow = 5e6, 1000
	baseRows, rowsPerRow             = 2e7, 100
	baseArithmetic, passes           = 1e10, 2000

	// At the top level, which runs whenever a race is opened and cannot be cancelled.
	topArithmetic = 2e8

	// In an automatic option or a hint, which the engine asks for often and cannot cancel.
	ruleOperations, ruleArithmetic = 1e5, 1e6

	// At any time.
	baseMemory, bytesPerRow = 64 << 20, 256
	baseVectors, tables     = 100, 3
	mostHinted              = 1 << 30 // that the file's own hint can add
)

// What values count for against the limit on memory.
const valueBytes, objectBytes = 32, 96

// slowFunction is the multiply-adds that a logarithm, a sine or a power counts for.
const slowFunction = 50

// How much is done between two looks at the context.
const operationsPerPause, arithmeticPerPause = 1 << 14, 1 << 22

// usage counts what a step does. It counts the same on every computer, so a run stops at the same place.
type usage struct {
	operations, arithmetic           int
	pauseOperations, pauseArithmetic int
	draws                            int // of batches
	rowsDrawn                        int // which the host keeps until the step ends
	allocated                        int // since memory was last counted
	operationLimit, arithmeticLimit  int
	memoryLimit                      int
	loops                            []activeLoop
}

type activeLoop struct {
	line  int32
	turns int
}

func (m *Machine) setLimits(vectors int) {
	m.operationLimit = baseOperations + operationsPerRow*m.problem.Samples
	m.arithmeticLimit = baseArithmetic + passes*m.problem.Samples*m.problem.RowCost
	m.memoryLimit = baseMemory + bytesPerRow*m.problem.Samples + baseVectors*8*m.dim + min(vectors*8*m.dim, mostHinted)
	if m.program.KeepsTable {
		m.memoryLimit += tables * m.tableBytes()
	}
}

func (m *usage) reset() {
	m.operations, m.arithmetic, m.draws, m.rowsDrawn, m.loops = 0, 0, 0, 0, m.loops[:0]
	m.pauseOperations, m.pauseArithmetic = operationsPerPause, arithmeticPerPause
}

func (m *Machine) operate(count int) {
	m.operations += count
	if m.operations > m.pauseOperations {
		m.pause()
	}
}

// work counts multiply-adds, or bytes moved.
func (m *Machine) work(count int) {
	m.arithmetic += count
	if m.arithmetic > m.pauseArithmetic {
		m.pause()
	}
}

func (m *Machine) pause() {
	m.pauseOperations, m.pauseArithmetic = m.operations+operationsPerPause, m.arithmetic+arithmeticPerPause
	if m.host != nil {
		check(m.host.Context().Err())
		if (m.operations > baseOperations || m.arithmetic > baseArithmetic) && m.cancellation.Err() != nil {
			m.exceed(m.line, "this long iteration was cancelled, "+
				"and cannot be taken back since it has refreshed a table")
		}
	}
	if m.operations > m.operationLimit {
		m.overwork(m.operationLimit, "operations")
	}
	if m.arithmetic > m.arithmeticLimit {
		m.overwork(m.arithmeticLimit, "multiply-adds")
	}
}

// overwork blames the running loop that has turned most often.
func (m *Machine) overwork(limit int, unit string) {
	stated := fmt.Sprintf("the limit is %g million %s at a time", float64(limit/1e5)/10, unit)
	if !slices.ContainsFunc(m.loops, func(l activeLoop) bool { return l.turns > 0 }) {
		m.exceed(m.line, "this takes too long: %s", stated)
	}
	worst := slices.MaxFunc(m.loops, func(a, b activeLoop) int { return cmp.Compare(a.turns, b.turns) })
	m.exceed(worst.line, "this loop has not ended after %d turns: %s", worst.turns, stated)
}

func (m *Machine) reserveArray(size int) {
	m.allot(objectBytes + 8*size)
	m.work(size)
}

// reserve must precede an allocation of anything but an array.
func (m *Machine) reserve(bytes int) {
	m.allot(bytes)
	m.work(bytes)
}

func (m *Machine) allot(bytes int) {
	m.allocated += bytes
	if m.allocated > m.memoryLimit {
		m.audit(bytes)
	}
}

// audit runs each time that as much as the limit has been allocated, so a run never holds twice
// that. It adds up what the file can still reach, and stops it if that and more would pass the limit.
func (m *Machine) audit(more int) {
	m.allocated = 0
	if m.ownedBytes() > m.memoryLimit/2 { // nothing has swept up for a while
		m.disown()
		m.pools = nil
	}
	total, longest := more, &list{}
	walk(slices.Concat(m.state, m.stack, m.program.globals), func(v value) {
		total += m.bytes(v)
		if l := contents(v); l != nil && len(l.items) > len(longest.items) {
			longest = l
		}
	})
	const limit = ": a file may hold %d MB on this problem"
	switch {
	case total <= m.memoryLimit:
	case more > m.memoryLimit/2:
		m.exceed(m.line, "this would take %d MB"+limit, more>>20, m.memoryLimit>>20)
	case len(longest.items) > baseVectors/2:
		m.exceed(longest.grownAt, "%s has grown to %d items"+limit, m.nameOfList(longest), len(longest.items),
			m.memoryLimit>>20)
	default:
		m.exceed(m.line, "the method's state keeps growing"+limit, m.memoryLimit>>20)
	}
}

func (m *Machine) nameOfList(l *list) string {
	if slot := slices.IndexFunc(m.state, func(v value) bool { return contents(v) == l }); slot >= 0 {
		return "s." + m.program.attributes.all[slot].name
	}
	return "a list"
}

// bytes is the memory of the value itself, without that of its items.
func (m *Machine) bytes(v value) int {
	switch v.kind {
	case kindArray:
		return objectBytes + 8*v.array().size
	case kindString:
		return len(v.text())
	case kindBatch:
		return objectBytes + 4*len(v.ref.(*batch).rows)
	case kindTable:
		return m.tableBytes()
	case kindDict:
		return objectBytes + len(v.list().items)*(valueBytes+objectBytes/2)
	}
	if l := contents(v); l != nil {
		return objectBytes + len(l.items)*valueBytes
	}
	return valueBytes
}

// contents is the list of the values that v holds, or nil.
func contents(v value) *list {
	switch held := v.ref.(type) {
	case *list:
		return held
	case *function:
		return held.captured
	case *builtin:
		return held.receiver
	case *Option:
		return contents(held.rule.function)
	}
	return nil
}

// walk visits once each value with a reference that can be reached from the roots.
func walk(roots []value, visit func(value)) {
	seen, queue := map[any]bool{}, [][]value{roots}
	for len(queue) > 0 {
		items := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		for _, v := range items {
			if v.ref == nil || v.kind != kindString && seen[v.ref] {
				continue
			}
			if v.kind != kindString { // equal strings need not share their memory
				seen[v.ref] = true
			}
			visit(v)
			if l := contents(v); l != nil {
				queue = append(queue, l.items)
			}
		}
	}
}
