// Package pqueue is a priority queue with numbers for keys. Unlike container/heap,
// it neither boxes its values nor calls a function to compare them.
package pqueue

// Queue gives its values back by rising key. The zero Queue is empty.
type Queue[K int64 | float64, V any] struct{ heap []entry[K, V] }

type entry[K, V any] struct {
	key   K
	value V
}

// Len returns the number of values.
func (q *Queue[K, V]) Len() int { return len(q.heap) }

// Clear drops every value.
func (q *Queue[K, V]) Clear() { q.heap = q.heap[:0] }

// Push adds a value.
func (q *Queue[K, V]) Push(key K, value V) {
	q.heap = append(q.heap, entry[K, V]{})
	i := len(q.heap) - 1
	for ; i > 0 && q.heap[(i-1)/2].key > key; i = (i - 1) / 2 {
		q.heap[i] = q.heap[(i-1)/2]
	}
	q.heap[i] = entry[K, V]{key, value}
}

// Pop removes a value with the least key.
func (q *Queue[K, V]) Pop() (key K, value V) {
	n := len(q.heap) - 1
	least, last, i := q.heap[0], q.heap[n], 0
	for child := 1; child < n; child = 2*i + 1 {
		if q.heap[child+1].key < q.heap[child].key {
			child++
		}
		if q.heap[child].key >= last.key {
			break
		}
		q.heap[i], i = q.heap[child], child
	}
	q.heap[i] = last
	q.heap = q.heap[:n]
	return least.key, least.value
}
