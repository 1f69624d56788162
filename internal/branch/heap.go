package branch

// cellHeap orders cells by decreasing bound. Ties go to the deepest, which is closest to closing.
type cellHeap[T any] []Cell[T]

func (q cellHeap[T]) Len() int      { return len(q) }
func (q cellHeap[T]) Swap(i, j int) { q[i], q[j] = q[j], q[i] }

func (q cellHeap[T]) Less(i, j int) bool {
	if q[i].upper != q[j].upper {
		return q[i].upper > q[j].upper
	}
	return q[i].depth > q[j].depth
}

func (q *cellHeap[T]) Push(cell any) { *q = append(*q, cell.(Cell[T])) }

// Pop drops the last cell. Callers read the top before they pop it.
func (q *cellHeap[T]) Pop() any {
	last := len(*q) - 1
	(*q)[last] = Cell[T]{}
	*q = (*q)[:last]
	return nil
}
