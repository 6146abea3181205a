//go:build go1.21 && race

package guard

const raceEnabled = true
