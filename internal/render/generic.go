package render

import (
	"cmp"
	"slices"
)

// choose is a conditional expression. Both alternatives are evaluated.
func choose[T any](condition bool, ifTrue, ifFalse T) T {
	if condition {
		return ifTrue
	}
	return ifFalse
}

func mapSlice[T, U any](items []T, transform func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = transform(item)
	}
	return results
}

func filterSlice[S ~[]T, T any](items S, isKept func(T) bool) S {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !isKept(item) })
}

// cutEqualPrefix splits items after the longest prefix whose keys are equal.
func cutEqualPrefix[S ~[]T, T any, K comparable](items S, getKey func(T) K) (prefix, rest S) {
	if n := slices.IndexFunc(items, func(item T) bool { return getKey(item) != getKey(items[0]) }); n >= 0 {
		return items[:n], items[n:]
	}
	return items, nil
}

// sortIndexes returns the indexes of items, stably sorted by compare.
func sortIndexes[T any](items []T, compare func(x, y T) int) []int {
	indexes := make([]int, len(items))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortFunc(indexes, func(a, b int) int { return cmp.Or(compare(items[a], items[b]), a-b) })
	return indexes
}
