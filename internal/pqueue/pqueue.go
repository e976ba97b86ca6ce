// Package pqueue is a priority queue with integer keys. Unlike container/heap,
// it neither boxes its values nor calls a function to compare them.
package pqueue

// Queue gives its values back by rising key. The zero Queue is empty.
type Queue[V any] struct{ heap []entry[V] }

type entry[V any] struct {
	key   int64
	value V
}

// Len returns the number of values.
func (q *Queue[V]) Len() int { return len(q.heap) }

// Clear drops every value.
func (q *Queue[V]) Clear() { q.heap = q.heap[:0] }

// Push adds a value.
func (q *Queue[V]) Push(key int64, value V) {
	q.heap = append(q.heap, entry[V]{})
	i := len(q.heap) - 1
	for ; i > 0 && q.heap[(i-1)/2].key > key; i = (i - 1) / 2 {
		q.heap[i] = q.heap[(i-1)/2]
	}
	q.heap[i] = entry[V]{key, value}
}

// Pop removes a value with the least key.
func (q *Queue[V]) Pop() (key int64, value V) {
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
