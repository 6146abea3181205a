// Package list holds what the standard slices package lacks.
package list

import "slices"

// Filter returns the items to keep, in a new slice.
func Filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Every reports whether something holds for all items. It does for none.
func Every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// Map returns what convert makes of each item.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Distinct keeps the first of equal items.
func Distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	return Filter(items, func(item T) bool {
		isNew := !seen[item]
		seen[item] = true
		return isNew
	})
}

// Group splits items by a key, and keeps their order.
func Group[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	position := map[K]int{}
	for _, item := range items {
		i, known := position[key(item)]
		if !known {
			i, groups = len(groups), append(groups, nil)
			position[key(item)] = i
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// Remembered returns the value of a key, and computes it the first time. It makes the map if there is none.
func Remembered[K comparable, V any](known *map[K]V, key K, compute func() V) V {
	if *known == nil {
		*known = map[K]V{}
	}
	value, ok := (*known)[key]
	if !ok {
		value = compute()
		(*known)[key] = value
	}
	return value
}
